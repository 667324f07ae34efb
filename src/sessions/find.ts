import * as Effect from "effect/Effect";
import { randomBytes } from "node:crypto";
import { type FileError, InvalidInput, Refusal } from "../domain/problem.ts";
import { someOf } from "../domain/text.ts";
import { adapters } from "../hosts/registry.ts";
import { readAnchor } from "../ledger/anchor.ts";
import { brokenLedger } from "../ledger/append.ts";
import { ledgerPath, listSessions, type SessionRef } from "../ledger/layout.ts";
import { readLedger } from "../ledger/read.ts";
import { Environment, type Variables } from "../platform/environment.ts";
import { Files, orIfUnreadable } from "../platform/files.ts";
import type { Platform } from "../platform/node.ts";
import { gravitasSubcommands } from "../projections/open-calls.ts";
import type { State } from "../projections/state.ts";
import { isOpen } from "../projections/windows.ts";
import { ancestors } from "../domain/paths.ts";
import { currentRoot } from "../observe/root.ts";
import { latestSession, MOST_SEARCHED, type SessionPurpose } from "./latest.ts";

const SESSION_VARIABLE = "GRAVITAS_SESSION";

/** The newest sessions of a workspace, with their states. */
export const recentSessions = Effect.fnUntraced(function* (root: string) {
  const sessions = (yield* listSessions(root)).slice(0, MOST_SEARCHED);
  const read = (session: (typeof sessions)[number]) =>
    Effect.map(readLedger(session), ({ state }) => [{ ...session, state }]).pipe(orIfUnreadable([]));
  return (yield* Effect.forEach(sessions, read)).flat();
});

const exists = Effect.fnUntraced(function* (session: SessionRef) {
  return ((yield* (yield* Files).stat(ledgerPath(session))) ?? (yield* readAnchor(session))) !== undefined;
});

const hostIds = (variables: Variables): Array<string> =>
  adapters.flatMap(({ sessionVariable }) => (sessionVariable !== SESSION_VARIABLE && variables[sessionVariable]) || []);

const findByIds = Effect.fnUntraced(function* (root: string, ids: ReadonlyArray<string>) {
  for (const id of ids) {
    // The agent may have changed into a repository that lies inside its workspace, so the folders above are tried too.
    for (const folder of ancestors(root)) if (yield* exists({ root: folder, id })) return { root: folder, id };
  }
  // On some hosts a subagent's shell holds only its own id.
  const parent = (yield* recentSessions(root)).find(({ state }) =>
    state.activity.subagents.some(({ actor }) => ids.includes(actor)),
  );
  return parent && { root, id: parent.id };
});

/** The ids by which the shell of an agent names its session. */
export const callerIds = Effect.map(Environment, (variables) => {
  const pinned = variables[SESSION_VARIABLE];
  return pinned ? [pinned] : hostIds(variables);
});

export interface SessionQuery {
  /** The value of `--session`. */
  readonly id?: string;
  /** A command that writes never guesses between active sessions. */
  readonly writes?: boolean;
  /** With `open`, the session need not exist yet. */
  readonly purpose?: SessionPurpose;
}

export interface ChosenSession extends SessionRef {
  /** `latest`: nothing named it. `new`: it has neither ledger nor anchor yet. */
  readonly how: "named" | "latest" | "new";
  /** With `latest`, the other sessions that the person may have meant. */
  readonly others: ReadonlyArray<string>;
}

/** The session that a command means: `--session`, else the host's variable, else the workspace's latest. */
export const findSession = Effect.fnUntraced(function* (
  wanted: SessionQuery,
): Effect.fn.Return<ChosenSession, FileError | InvalidInput | Refusal, Platform> {
  const root = yield* currentRoot;
  const ids = wanted.id ? [wanted.id] : yield* callerIds;
  const [id] = ids;
  if (id === undefined) {
    const latest = yield* latestSession(root, wanted.purpose ?? "use");
    // With no host to name it, a session's id must still differ from every other clone's.
    if (latest === undefined) return { root, id: `local-${randomBytes(4).toString("hex")}`, how: "new", others: [] };
    const { rivals, ...chosen } = latest;
    if (!wanted.writes || rivals.length === 0) return { root, ...chosen, how: "latest" };
    const message = `Several sessions are active here: ${someOf(rivals)}.`;
    return yield* new Refusal({ message, next: "Name one with --session ID." });
  }
  const found = yield* findByIds(root, ids);
  if (found) return { ...found, how: "named", others: [] };
  if (!wanted.id || wanted.purpose === "open") return { root, id, how: "new", others: [] };
  return yield* new InvalidInput({
    message: `There is no session ${id} in ${root}.`,
    next: "List them with: gravitas replay --list",
  });
});

/** The state of an intact ledger. */
export const readState = Effect.fnUntraced(function* (session: SessionRef) {
  const { state, damage } = yield* readLedger(session);
  return damage ? yield* brokenLedger(damage) : state;
});

export const noTask = () =>
  new Refusal({ message: "No task is open.", next: 'Run: gravitas task start "what you are doing" --scope GLOB' });

/** The state of an intact ledger, and its newest task. */
export const readTask = Effect.fnUntraced(function* (session: SessionRef) {
  const state = yield* readState(session);
  return state.task ? { state, task: state.task } : yield* noTask();
});

/** As `readTask`, for a command that changes the task. One that has ended can only be judged and proven. */
export const readOpenTask = (session: SessionRef) =>
  Effect.filterOrFail(readTask(session), ({ task }) => !task.ended, noTask);

/** Who is running this command. Anything that runs during one of the agent's calls is the agent. */
export const requester = Effect.fnUntraced(function* (state: State) {
  const duringCall = gravitasSubcommands(state.openCalls).length > 0 || isOpen(state.windows);
  return duringCall || hostIds(yield* Environment).length > 0 ? "agent" : "person";
});
