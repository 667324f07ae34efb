// The session that a command means when nothing names one. Readers and writers share this one rule.
import * as Effect from "effect/Effect";
import { isMissed, type LostSession, lostSessions } from "../ledger/anchor.ts";
import { listSessions, type SessionRef } from "../ledger/layout.ts";
import { readLedger } from "../ledger/read.ts";
import { orIfUnreadable } from "../platform/files.ts";
import { gravitasSubcommands } from "../projections/open-calls.ts";
import { initialState, type State } from "../projections/state.ts";
import { mayBeUnverified, mayHaveChangedFiles } from "../projections/unverified-work.ts";

/** A session that has been silent for longer is no longer taken to be in the middle of a turn. */
const AT_WORK_FOR_MS = 60 * 60 * 1000;
/** A subagent's session, or one that is at work, is among the newest few. */
export const MOST_SEARCHED = 20;

type Listed = SessionRef & { readonly writtenAt: number };

interface Candidate {
  readonly id: string;
  readonly state: State;
  /** Its last hook or the start of its task. Other commands write to a ledger too, and must not change the choice. */
  readonly activeAt: number;
  readonly startedAt: number;
  /** Its turn has not ended, and it was heard from lately. It may still have crashed. */
  readonly isInTurn: boolean;
  /** There is, or is about to be, something in it to verify. */
  readonly hasWork: boolean;
}

const candidateOf = Effect.fnUntraced(function* (session: Listed, now: number) {
  const ledger = yield* readLedger(session).pipe(orIfUnreadable(undefined));
  const state = ledger?.state ?? initialState;
  const { task, stops, deliveries, activity } = state;
  const isReadable = ledger !== undefined && ledger.damage === undefined;
  const lastHook = deliveries.at(-1);
  const recordedAt = Math.max(lastHook ? Date.parse(lastHook.at) : 0, task?.since ?? 0);
  // A repair keeps the host's name and none of its hooks.
  const hasLostItsHooks = activity.host !== undefined && lastHook === undefined;
  const activeAt = isReadable && !hasLostItsHooks ? Math.min(recordedAt, session.writtenAt) : session.writtenAt;
  const isInTurn = isReadable && !stops.resting && now - activeAt < AT_WORK_FOR_MS;
  const awaitsWork =
    stops.engaged && (task?.contract.setBy === "person" || (isInTurn && task?.hasWritingMode === true));
  return {
    id: session.id,
    state,
    activeAt,
    startedAt: activity.firstCallAt ?? activeAt,
    isInTurn,
    hasWork: !isReadable || awaitsWork || mayHaveChangedFiles(state),
  } satisfies Candidate;
});

/** The most recently active first. Ledgers are read only until no older one could be chosen or be at work. */
const candidatesAmong = Effect.fnUntraced(function* (sessions: ReadonlyArray<Listed>) {
  const now = Date.now();
  const candidates: Array<Candidate> = [];
  let newestWork = -Infinity;
  for (const session of sessions.slice(0, MOST_SEARCHED)) {
    const mayBeAtWork = now - session.writtenAt < AT_WORK_FOR_MS;
    if (newestWork >= Math.floor(session.writtenAt) && !mayBeAtWork) break;
    const candidate = yield* candidateOf(session, now);
    candidates.push(candidate);
    if (candidate.hasWork) newestWork = Math.max(newestWork, candidate.activeAt);
  }
  return candidates.sort((one, other) => other.activeAt - one.activeAt);
});

interface LatestSession {
  readonly id: string;
  /** Two or more sessions that are at work, if nothing tells which of them is meant. */
  readonly rivals: ReadonlyArray<string>;
  /** Other recent sessions that are at work or may have unverified work. */
  readonly others: ReadonlyArray<string>;
}

const idsOf = (candidates: ReadonlyArray<Candidate>) => candidates.map(({ id }) => id);

const chooseAmong = (candidates: ReadonlyArray<Candidate>, purpose: SessionPurpose): LatestSession | undefined => {
  const startedAfter = ({ activeAt }: Candidate) => candidates.filter(({ startedAt }) => startedAt > activeAt);
  // A session has crashed or was closed if it stayed silent while a later one began, did its work and ended.
  const isLeftBehind = (one: Candidate) =>
    startedAfter(one).some(({ hasWork, state }) => hasWork && state.stops.resting);
  const isCalling = (one: Candidate) =>
    gravitasSubcommands(one.state.openCalls).length > 0 && startedAfter(one).length === 0;

  const atWork = candidates.filter((one) => one.isInTurn && !isLeftBehind(one));
  const calling = atWork.filter(isCalling);
  const caller = calling.length === 1 ? calling[0] : undefined;
  // A new task is for the conversation that is going on, which may have done nothing yet.
  const preferred = purpose === "open" ? atWork[0] : candidates.find(({ hasWork }) => hasWork);
  const chosen = caller ?? preferred ?? candidates[0];
  if (chosen === undefined) return undefined;
  const others = candidates.filter((one) => one !== chosen && (atWork.includes(one) || mayBeUnverified(one.state)));
  return { id: chosen.id, rivals: caller || atWork.length < 2 ? [] : idsOf(atWork), others: idsOf(others) };
};

/** `open`: to start a task. `repair`: to mend the ledger. `use`: all else. */
export type SessionPurpose = "open" | "repair" | "use";

/** A lost ledger is chosen only if no session has written since, and it is to be repaired or may hide unverified work. */
const newestLost = Effect.fnUntraced(function* (root: string, purpose: SessionPurpose, since: number) {
  if (purpose === "open") return undefined;
  const lost = (yield* lostSessions(root)).filter(({ writtenAt }) => writtenAt > since);
  const mayHideWork = (session: LostSession) => session.anchor.clear !== true;
  // After `gc`, the anchor is kept only so that its session can still be repaired.
  const isWanted = (session: LostSession) =>
    purpose === "repair" ? isMissed(session) || mayHideWork(session) : isMissed(session) && mayHideWork(session);
  return lost.filter(isWanted).sort((one, other) => other.writtenAt - one.writtenAt)[0];
});

/** The workspace's newest session with something to verify, or else its newest. */
export const latestSession = Effect.fnUntraced(function* (root: string, purpose: SessionPurpose) {
  const sessions = yield* listSessions(root);
  const lost = yield* newestLost(root, purpose, sessions[0]?.writtenAt ?? 0);
  if (lost === undefined && sessions.length > 1) return chooseAmong(yield* candidatesAmong(sessions), purpose);
  const only = lost ?? sessions[0];
  return only && { id: only.id, rivals: [], others: [] };
});
