import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import { plural } from "../domain/text.ts";
import { ledgerPath } from "../ledger/layout.ts";
import { Files, stampOf } from "../platform/files.ts";
import { compare, type Comparison } from "./compare.ts";
import { faultOf, type Finding } from "./finding.ts";
import { chosenFrom, localSessions, readLocalCopy } from "./local-copy.ts";
import { AT_ONCE, Mirror } from "./mirror.ts";
import { piecesOf, resumeAfter } from "./pieces.ts";

/** Lets a rival pusher get ahead, so that the two do not take turns losing. */
const PAUSE_AFTER_LOSING = "100 millis";

/** Gives `undefined` if the mirror moved under it: by another pusher, or by a piece whose receipt was lost. */
const tryPush = Effect.fnUntraced(function* (session: string) {
  const mirror = yield* Mirror;
  // The tip is read first: a ledger only grows, so it then holds whatever another pusher has taken from it.
  const tip = yield* mirror.tip(session);
  const local = yield* readLocalCopy({ root: mirror.root, id: session });
  const resumeAt = tip.piece && resumeAfter(tip.piece, local.bytes);
  const comparison: Comparison = resumeAt
    ? { kind: "extends", chain: local.bytes, from: resumeAt }
    : compare(local.bytes, (yield* mirror.read(session, tip)).chains);
  const fault = faultOf(session, local, comparison);
  if (fault || comparison.kind !== "extends") return fault;

  let { position } = tip;
  for (const piece of piecesOf(comparison.chain, comparison.from, mirror.pieceBytes, local.summary)) {
    const appended = yield* mirror.append(session, position, piece);
    if (appended === undefined) return undefined;
    position = appended;
  }
  const state = position === tip.position ? "mirrored" : "pushed";
  const restarted = state === "pushed" && tip.position > 0 && comparison.from === 0;
  const detail = `${plural(local.summary.events, "event")}${restarted ? ", as a new chain after a repair" : ""}`;
  return { session, state, ok: true, detail } satisfies Finding;
});

const pushSession = Effect.fnUntraced(function* (session: string) {
  while (true) {
    const finding: Finding | undefined = yield* tryPush(session);
    if (finding) return finding;
    yield* Effect.sleep(PAUSE_AFTER_LOSING);
  }
});

const sessionsToPush = Effect.fnUntraced(function* (named: string | undefined) {
  return yield* chosenFrom(yield* localSessions((yield* Mirror).root), named);
});

export const push = Effect.fnUntraced(function* (named: string | undefined) {
  const sessions = yield* sessionsToPush(named);
  yield* (yield* Mirror).prepare;
  return yield* Effect.forEach(sessions, pushSession, AT_ONCE);
});

/** Pushes each ledger whenever it changes, until interrupted or the mirror fails. */
export const watch = Effect.fnUntraced(function* (
  named: string | undefined,
  intervalSeconds: number,
  report: (finding: Finding) => Effect.Effect<void>,
) {
  const { root, prepare } = yield* Mirror;
  const files = yield* Files;
  const settled = new Map<string, { readonly stamp: string; readonly detail: string }>();

  const pushIfChanged = Effect.fnUntraced(function* (id: string) {
    const stamp = stampOf(yield* files.stat(ledgerPath({ root, id })));
    const before = settled.get(id);
    if (before?.stamp === stamp) return;
    const finding = yield* pushSession(id);
    settled.set(id, { stamp, detail: finding.detail });
    if (finding.detail !== before?.detail) yield* report(finding);
  });

  yield* prepare;
  const pass = Effect.flatMap(sessionsToPush(named), (sessions) => Effect.forEach(sessions, pushIfChanged, AT_ONCE));
  yield* Effect.repeat(pass, Schedule.spaced(intervalSeconds * 1000));
});
