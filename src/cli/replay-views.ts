import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import { InvalidInput } from "../domain/problem.ts";
import { rowOf } from "../replay/describe.ts";
import { freshnessLanes } from "../replay/freshness.ts";
import { projectionLines, projectionsOf } from "../replay/projections.ts";
import type { EventRow } from "../replay/row.ts";
import { timeline } from "../replay/timeline.ts";
import { recordedVerdict, verdictOf } from "../replay/outcome.ts";
import { walk, type Replay } from "../replay/walk.ts";
import { plural, unicodeEscape } from "../domain/text.ts";
import type { ReadEvent } from "../ledger/fold.ts";
import type { ChosenSession } from "../sessions/find.ts";
import { printLines } from "./output.ts";
import { otherSessionLines, saySession } from "./session.ts";
import { verdictLines } from "./verdict-text.ts";

export interface View {
  readonly path: string;
  /** Absent for a file that was named by its path. */
  readonly session: ChosenSession | undefined;
  readonly until: number | undefined;
  readonly filter: ((row: EventRow) => boolean) | undefined;
  /** Show bookkeeping, and fold no reads. */
  readonly all: boolean;
}

const checkReached = ({ position, damage }: Replay, until: number | undefined) =>
  until === undefined || until <= position.head.seq || damage
    ? Effect.void
    : Effect.fail(
        new InvalidInput({
          message: `The ledger has no event ${until}.`,
          next: `Give --at a number up to ${position.head.seq}.`,
        }),
      );

const headerLines = (walked: Replay, found: ChosenSession | undefined): Array<string> => {
  const { state, position, chain, isReceipt } = walked;
  const { session = found?.id ?? "unknown", host } = state.activity;
  const verdict = verdictOf(walked);
  const recorded =
    verdict.verdict === "verified"
      ? `verified: every criterion passed on the files as they were at event ${recordedVerdict(state)?.seq}.`
      : undefined;
  const [headline = "", ...rest] = verdictLines(verdict);
  const about = `${isReceipt ? "Receipt of session" : "Session"} ${session}${host ? ` on ${host}` : ""}`;
  return [
    recorded ?? headline,
    ...rest,
    `${about}: ${plural(position.head.seq + 1, "event")}, chain ${chain}.`,
    ...(found ? otherSessionLines(found) : []),
  ];
};

const breakLines = ({ damage }: Replay) =>
  damage ? ["", `The chain breaks here: ${damage.detail}. Nothing after it is shown.`] : [];

const timelineOf = ({ filter, all }: View) => {
  const lines = timeline(!all && filter === undefined);
  const visit = (step: ReadEvent) => {
    const row = rowOf(step);
    lines.add(row, filter?.(row) ?? true);
  };
  return { visit, take: lines.take };
};

export const showText = Effect.fnUntraced(function* (view: View) {
  const [lines, freshness] = [timelineOf(view), freshnessLanes()];
  const visit = (step: ReadEvent) => {
    lines.visit(step);
    freshness.visit(step);
  };
  const walked = yield* walk(view.path, { until: view.until, visit });
  yield* checkReached(walked, view.until);
  const at =
    view.until === undefined
      ? []
      : [
          "",
          `After event ${view.until}:`,
          ...projectionLines(projectionsOf(walked.state, freshness.lanesAfter(walked, view.until))),
        ];
  yield* printLines([...headerLines(walked, view.session), ...at, ...lines.take(), ...breakLines(walked)]);
  return walked;
});

const OUTPUT_BYTES = 1024 * 1024;
/** JSON may hold these as they are, and a terminal would obey them. */
const RAW_CONTROLS = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

const write = (text: string) => process.stdout.write(text.replace(RAW_CONTROLS, unicodeEscape));

/** JSON gives a line as it is, so one that nothing vouches for is left out: it would read as evidence. */
const isListed = (step: ReadEvent, filter: View["filter"]): boolean =>
  step.discounted !== "unvouched" && (filter?.(rowOf(step)) ?? true);

/** The events are streamed as the ledger has them, so the summary follows them. Nothing in it depends on this machine. */
export const showJson = Effect.fnUntraced(function* ({ path, session, until, filter }: View) {
  if (session) yield* saySession(session, true);
  const freshness = freshnessLanes();
  let pending = '{"events":[\n';
  let separator = "";
  const visit = (step: ReadEvent) => {
    freshness.visit(step);
    if (!isListed(step, filter)) return;
    pending += separator + step.text;
    separator = ",\n";
    if (pending.length < OUTPUT_BYTES) return;
    write(pending);
    pending = "";
  };
  const walked = yield* walk(path, { until, visit });
  yield* checkReached(walked, until);
  const { state, damage, position, rejected } = walked;
  const summary = {
    session: state.activity.session ?? session?.id ?? null,
    ...verdictOf(walked),
    recordedAt: recordedVerdict(state)?.seq ?? null,
    chain: { intact: damage === undefined, events: position.head.seq + 1, head: position.head.hash, damage, rejected },
    projections: projectionsOf(state, freshness.lanesAfter(walked, until)),
  };
  write(`${pending}\n],${JSON.stringify(summary, undefined, 2).slice(1)}\n`);
  return walked;
});

const POLL_MS = 250;

/** Runs until it is interrupted or the chain breaks. With `json`, each event is one line. */
export const follow = Effect.fnUntraced(function* (view: View, json: boolean) {
  const lines = timelineOf(view);
  let lastShown = -1;
  const visit = (step: ReadEvent) => {
    // Lines past the anchor are read again at each poll. A last pass waits there for the line that vouches for it.
    const isAwaited = step.discounted === "unvouched" && step.event.type === "ValidatorRan";
    if (step.event.seq <= lastShown || isAwaited) return;
    lastShown = step.event.seq;
    if (!json) return lines.visit(step);
    if (isListed(step, view.filter)) write(`${step.text}\n`);
  };
  let walked = yield* walk(view.path, { visit });
  if (!json) yield* printLines(headerLines(walked, view.session));
  while (true) {
    const taken = lines.take();
    if (taken.length > 0) yield* printLines(taken);
    if (walked.damage || walked.isReceipt) break;
    yield* Effect.sleep(POLL_MS);
    walked = yield* walk(view.path, { visit, from: walked.settled });
  }
  if (walked.damage) yield* Console.error(breakLines(walked).join("\n"));
  return walked;
});
