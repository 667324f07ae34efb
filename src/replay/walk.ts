import * as Effect from "effect/Effect";
import type { Event } from "../domain/event.ts";
import { InvalidInput } from "../domain/problem.ts";
import { type Anchor, anchorOfLedger } from "../ledger/anchor.ts";
import { type Damage, MISSING, type Position, scanFile, type Scanned, START } from "../ledger/scan.ts";
import { attempt, Files } from "../platform/files.ts";
import { admits } from "../projections/adoption.ts";
import { evolve, initialState, type State } from "../projections/state.ts";
import { lookAhead } from "./look-ahead.ts";
import * as Outcome from "./outcome.ts";
import { claimsSuccess, standsAlone } from "./unvouched.ts";

/** One event as a replay meets it. */
export interface Step {
  readonly event: Event;
  /** Why the line does not count: it was not Gravitas's own, or nothing vouches for it. No projection sees such a line. */
  readonly discounted: "forged" | "unvouched" | undefined;
  readonly before: State;
  /** The line without its line end. */
  readonly text: string;
}

/** How far a replay has got. */
export interface Walked {
  readonly position: Position;
  readonly state: State;
  readonly outcome: Outcome.Outcome;
  readonly rejected: ReadonlyArray<number>;
  readonly damage: Damage | undefined;
  readonly chain: "intact" | "unanchored" | "broken";
  readonly isReceipt: boolean;
  readonly firstAt: string | undefined;
  readonly lastAt: string | undefined;
}

interface WalkOptions {
  /** Go on from an earlier walk of the same file. */
  readonly from?: Walked | undefined;
  /** The last event to visit and fold. The chain is still checked to its end. */
  readonly until?: number | undefined;
  /** More lines are expected, so a pass in the last one may only be waiting for its verdict. */
  readonly live?: boolean | undefined;
  readonly visit?: ((step: Step) => void) | undefined;
}

const NOT_WALKED: Walked = {
  position: START,
  state: initialState,
  outcome: Outcome.initial,
  rejected: [],
  damage: undefined,
  chain: "unanchored",
  isReceipt: false,
  firstAt: undefined,
  lastAt: undefined,
};

const walkFile = (
  path: string,
  anchor: Anchor | undefined,
  { from = NOT_WALKED, until = Infinity, live = false, visit }: WalkOptions,
): Walked => {
  let { state, outcome, firstAt, lastAt } = from;
  const rejected = [...from.rejected];
  const ahead = lookAhead(path, anchor, from.position);
  const ownUpTo = anchor?.hooked ? (ahead.anchored ?? anchor).seq : Infinity;

  const discount = (event: Event, vouched: boolean): Step["discounted"] => {
    if (ahead.rejected.has(event.seq) || (event.seq > ownUpTo && !admits(state, event))) return "forged";
    if (ahead.isRewritten && claimsSuccess(event)) return "unvouched";
    const isAnchored = event.seq === ahead.anchored?.seq;
    const isAwaited = live && event.type === "ValidatorRan";
    return vouched || isAnchored || isAwaited || standsAlone(state, event) ? undefined : "unvouched";
  };

  const onEvent = (event: Event, { text, vouched }: Scanned) => {
    if (event.seq > until) return;
    const discounted = discount(event, vouched);
    visit?.({ event, discounted, before: state, text });
    firstAt ??= event.at;
    lastAt = event.at;
    if (discounted === "unvouched") outcome = Outcome.doubt(outcome, event);
    if (discounted) return void rejected.push(event.seq);
    state = evolve(state, event);
    outcome = Outcome.evolve(outcome, event);
  };
  const { position, damage, isReceipt = false } = scanFile(path, { from: from.position, anchor, onEvent });
  const whole = anchor || isReceipt ? "intact" : "unanchored";
  return { position, state, outcome, rejected, damage, chain: damage ? "broken" : whole, isReceipt, firstAt, lastAt };
};

/** Verifies and folds a ledger or a receipt up to its first damage, in constant memory. It needs no workspace. */
export const walk = Effect.fnUntraced(function* (path: string, options: WalkOptions = {}) {
  const anchor = yield* anchorOfLedger(path);
  if (yield* (yield* Files).stat(path)) return yield* attempt("read", path, () => walkFile(path, anchor, options));
  if (anchor === undefined) {
    return yield* new InvalidInput({
      message: `There is no ledger at ${path}.`,
      next: "List this workspace's with: gravitas replay --list",
    });
  }
  const walked: Walked = { ...NOT_WALKED, chain: "broken", damage: MISSING };
  return walked;
});

export const verdictOf = ({ outcome, state, damage }: Walked) => Outcome.verdictOf(outcome, state, damage);
