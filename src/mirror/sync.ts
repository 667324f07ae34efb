import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import { join } from "node:path";
import { InvalidInput } from "../domain/problem.ts";
import { plural } from "../domain/text.ts";
import { ledgerPath, PRIVATE_FILE, sessionKey } from "../ledger/layout.ts";
import { bytesOf, linesOf } from "../ledger/lines.ts";
import { type Damage, scanLines } from "../ledger/scan.ts";
import { attempt, Files, stampOf } from "../platform/files.ts";
import { localSessions, originOf, readLocalCopy } from "./local-copy.ts";
import { AT_ONCE, Mirror } from "./mirror.ts";
import { compare, type MirrorComparison, piecesOf, resumeAfter, startsWith, wholeLines } from "./pieces.ts";

const SOUND_STATES = ["pushed", "pulled", "mirrored", "ahead", "unmirrored"] as const;
type SyncState = (typeof SOUND_STATES)[number] | "behind" | "fork" | "broken" | "gone";

/** What `push`, `pull` or `verify` has to say about one session. */
const resultOf = (session: string, state: SyncState, detail: string) => ({
  session,
  state,
  ok: SOUND_STATES.some((sound) => sound === state),
  detail,
});
export type SyncResult = ReturnType<typeof resultOf>;

const damagedMirror = (session: string) =>
  resultOf(session, "broken", "the mirror's newest piece does not continue the ones before it");

/** What keeps a ledger from extending its mirror, if anything does. */
const faultOf = (session: string, damage: Damage | undefined, comparison: MirrorComparison) => {
  if (comparison.kind === "fork") {
    return resultOf(session, "fork", `line ${comparison.line} does not extend the mirrored chain`);
  }
  // A copy that stops short at a line which cannot be read is damaged, not old.
  if (comparison.kind === "behind" && damage?.kind !== "unreadable") {
    const detail = `the mirror goes on at line ${comparison.line}, so this is an older copy or its tail was cut`;
    return resultOf(session, "behind", detail);
  }
  const state = comparison.kind === "behind" || comparison.from > 0 ? "fork" : "broken";
  return damage && resultOf(session, state, `${damage.detail}; \`gravitas repair\` starts a new chain`);
};

/** Narrows a list of keys to the session that the person named, if they named one. */
const chosenFrom = Effect.fnUntraced(function* (keys: ReadonlyArray<string>, named: string | undefined) {
  if (named === undefined) return keys;
  if (keys.includes(sessionKey(named))) return [sessionKey(named)];
  return yield* new InvalidInput({ message: `There is no session ${named}.`, next: "Leave out --session to see all." });
});

/** Lets a rival pusher get ahead, so that the two do not take turns losing. */
const PAUSE_AFTER_LOSING = "100 millis";

/** Gives `undefined` if the mirror moved under it: by another pusher, or by a piece whose acknowledgement was lost. */
const tryPush = Effect.fnUntraced(function* (session: string) {
  const mirror = yield* Mirror;
  // The tip is read first: a ledger only grows, so it then holds whatever another pusher has taken from it.
  const tip = yield* mirror.tip(session);
  const local = yield* readLocalCopy({ root: mirror.root, id: session });
  const resumeAt = tip.piece && resumeAfter(tip.piece, local.bytes);
  const comparison: MirrorComparison = resumeAt
    ? { kind: "extends", chain: local.bytes, from: resumeAt }
    : compare(local.bytes, (yield* mirror.read(session, tip)).chains);
  const fault = faultOf(session, local.damage, comparison);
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
  return resultOf(session, state, detail);
});

const pushSession = Effect.fnUntraced(function* (session: string) {
  while (true) {
    const result = yield* tryPush(session);
    if (result) return result;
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
  report: (result: SyncResult) => Effect.Effect<void>,
) {
  const { root, prepare } = yield* Mirror;
  const files = yield* Files;
  const settled = new Map<string, { readonly stamp: string; readonly detail: string }>();

  const pushIfChanged = Effect.fnUntraced(function* (id: string) {
    const stamp = stampOf(yield* files.stat(ledgerPath({ root, id })));
    const before = settled.get(id);
    if (before?.stamp === stamp) return;
    const result = yield* pushSession(id);
    settled.set(id, { stamp, detail: result.detail });
    if (result.detail !== before?.detail) yield* report(result);
  });

  yield* prepare;
  const pass = Effect.flatMap(sessionsToPush(named), (sessions) => Effect.forEach(sessions, pushIfChanged, AT_ONCE));
  yield* Effect.repeat(pass, Schedule.spaced(intervalSeconds * 1000));
});

/** `chains` are all that this pull restores. A file is replaced only if one of them holds every byte of it. */
const restore = Effect.fnUntraced(function* (
  session: string,
  path: string,
  chain: Buffer,
  chains: ReadonlyArray<Buffer>,
) {
  const files = yield* Files;
  // One byte more than any chain has is enough to tell that the file is none of them.
  const enough = Math.max(...chains.map(({ length }) => length)) + 1;
  const existing = (yield* files.stat(path)) && (yield* attempt("read", path, () => bytesOf(path, 0, enough)));
  if (existing && !chains.some((kept) => startsWith(kept, existing))) {
    return startsWith(existing, chain)
      ? resultOf(session, "ahead", `${path} extends the mirror, and was left alone`)
      : resultOf(session, "fork", `${path} differs from the mirror, and was left alone`);
  }
  if (!existing?.equals(chain)) yield* files.write(path, chain, { mode: PRIVATE_FILE });

  const { damage, position } = yield* attempt("check", path, () => scanLines(linesOf([chain], 0)));
  if (damage) return resultOf(session, "broken", `${path}: ${damage.detail}`);
  return resultOf(session, "pulled", `${plural(position.head.seq + 1, "event")} in ${path}`);
});

const pullSession = Effect.fnUntraced(function* (session: string, out: string) {
  const mirror = yield* Mirror;
  const { chains: stored, isWhole } = yield* mirror.read(session, yield* mirror.tip(session));
  const chains = stored.map(wholeLines).filter((chain) => chain.length > 0);
  const restored = yield* Effect.forEach(chains, (chain, index) => {
    const name = index === chains.length - 1 ? "events.jsonl" : `before-repair-${index + 1}.jsonl`;
    return restore(session, join(out, session, name), chain, chains);
  });
  return isWhole ? restored : [...restored, damagedMirror(session)];
});

export const pull = Effect.fnUntraced(function* (named: string | undefined, out: string) {
  const sessions = yield* chosenFrom(yield* (yield* Mirror).sessions, named);
  return (yield* Effect.forEach(sessions, (session) => pullSession(session, out), AT_ONCE)).flat();
});

/** Compares a ledger with the mirror's stored bytes, trusting no digest that a pusher wrote. */
const verifySession = Effect.fnUntraced(function* (session: string) {
  const mirror = yield* Mirror;
  const { chains, isWhole } = yield* mirror.read(session, yield* mirror.tip(session));
  if (!isWhole) return damagedMirror(session);
  const local = yield* readLocalCopy({ root: mirror.root, id: session });
  const comparison = compare(local.bytes, chains);
  if (comparison.kind !== "extends" || local.damage) return faultOf(session, local.damage, comparison);

  const isNew = comparison.from === 0;
  const replaced = chains.length - (isNew ? 0 : 1);
  const history = replaced > 0 ? `; repaired, and the mirror keeps ${plural(replaced, "earlier chain")}` : "";
  if (isNew) return resultOf(session, "unmirrored", `not pushed yet${history}`);
  return comparison.from < comparison.chain.length
    ? resultOf(session, "ahead", `it extends the mirror with lines not pushed yet${history}`)
    : resultOf(session, "mirrored", `${plural(local.summary.events, "event")}${history}`);
});

/** A session that has no ledger here is another workspace's, unless it was pushed from this one. */
const checkAbsent = Effect.fnUntraced(function* (session: string) {
  const mirror = yield* Mirror;
  const label = (yield* mirror.tip(session)).piece?.label;
  const { machine, workspace } = originOf(mirror.root);
  if (label?.machine !== machine || label.workspace !== workspace) return undefined;
  return resultOf(session, "gone", "it was pushed from this workspace, and its ledger is not here now");
});

export const verify = Effect.fnUntraced(function* (named: string | undefined, ignoreGone: boolean) {
  const mirror = yield* Mirror;
  const here = new Set(yield* localSessions(mirror.root));
  const sessions = yield* chosenFrom([...new Set([...here, ...(ignoreGone ? [] : yield* mirror.sessions)])], named);
  const check = (session: string) => (here.has(session) ? verifySession(session) : checkAbsent(session));
  const results = yield* Effect.forEach(sessions, check, AT_ONCE);
  return results.filter((result) => result !== undefined);
});
