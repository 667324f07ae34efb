import * as Effect from "effect/Effect";
import type { Call } from "../domain/call.ts";
import type { Hook } from "../domain/hook.ts";
import { anchoredRoots } from "../ledger/anchor.ts";
import { Environment } from "../platform/environment.ts";
import { Files, orIfUnreadable, realHome, realPath } from "../platform/files.ts";
import { configFacts } from "../project/config.ts";
import { isLinkedWorktree } from "../observe/git/repository.ts";
import { absolutePath, isInside } from "../domain/paths.ts";
import { nearestWith, workspaceRoot } from "../observe/root.ts";
import { classifyCall } from "../observe/call/call.ts";

const isFolder = Effect.fnUntraced(function* (path: string) {
  return (yield* (yield* Files).stat(path))?.isDirectory() === true;
});

/** The workspaces of the host's folders, or of its working directory when it names none. */
const hostRoots = Effect.fnUntraced(function* (hook: Hook, home: string) {
  const sent = hook.roots.length === 0 && hook.cwd !== undefined ? [hook.cwd] : hook.roots;
  const folders = yield* Effect.filter(
    sent.map((folder) => absolutePath(folder, "/", home)),
    isFolder,
  );
  return [...new Set(yield* Effect.forEach(folders, workspaceRoot))];
});

/** The paths that say where a call belongs, the most telling first. */
const placesOf = Effect.fnUntraced(function* (call: Call, likelyRoot: string, home: string) {
  const cwd = yield* realPath(absolutePath(call.cwd ?? likelyRoot, likelyRoot, home));
  // Under the settings of the workspace that it is most likely in, so that the decision can use the same result.
  const settings = Effect.map(configFacts(likelyRoot), (config) => config.settings).pipe(orIfUnreadable({}));
  const named =
    call.command === undefined ? undefined : yield* classifyCall(call.id, call.command, { cwd, home }, yield* settings);
  const { writes = [], reads = [] } = named ?? call;
  const paths = [
    ...(named?.gravitas.map((use) => use.cwd) ?? []),
    ...[...writes, ...reads].map(({ path }) => path),
    ...(call.lists ?? []),
  ];
  return yield* Effect.forEach([...paths.slice(0, 4), cwd], (path) => realPath(absolutePath(path, cwd, home)));
});

/** A subagent's worktree is a workspace of its own, even inside the project. */
const rootHolding = Effect.fnUntraced(function* (place: string, roots: ReadonlyArray<string>) {
  const root = roots.filter((each) => isInside(each, place)).sort((one, other) => other.length - one.length)[0];
  const repository = root && (yield* nearestWith(place, ".git"));
  const isNested = root !== undefined && repository !== undefined && repository.length > root.length;
  return isNested && (yield* isLinkedWorktree(repository)) ? repository : root;
});

/** With no word from the host, a file's own project is the workspace. A read elsewhere does not start a ledger there. */
const rootFromPlaces = Effect.fnUntraced(function* (
  places: ReadonlyArray<string>,
  markers: ReadonlyArray<string>,
  home: string,
) {
  for (const marker of markers) {
    for (const place of places) {
      const root = yield* nearestWith(place, marker);
      if (root !== undefined && root !== home) return yield* workspaceRoot(root);
    }
  }
  return undefined;
});

const rootForCall = Effect.fnUntraced(function* (
  call: Call,
  roots: ReadonlyArray<string>,
  fromHost: boolean,
  home: string,
) {
  const places = yield* placesOf(call, roots[0] ?? "/", home);
  for (const place of fromHost ? places : places.slice(0, 1)) {
    const root = yield* rootHolding(place, roots);
    if (root) return root;
  }
  if (fromHost) return roots[0];
  const markers = roots.length === 0 ? [".gravitas", ".git"] : [".gravitas"];
  return (yield* rootFromPlaces(places, markers, home)) ?? roots[0];
});

/** A subagent whose host does not name its parent belongs to the session that knows it, or that last called for one. */
const parentOf = Effect.fnUntraced(function* (hook: Hook, root: string) {
  const { recentSessions } = yield* Effect.promise(() => import("../sessions/find.ts"));
  const sessions = (yield* recentSessions(root)).filter(({ state }) => state.activity.hooked);
  const knowing = sessions.find(({ state }) => state.activity.subagents.some(({ actor }) => actor === hook.actor));
  const [spawning] = sessions.toSorted((one, other) => other.state.activity.spawnedAt - one.state.activity.spawnedAt);
  const parent = knowing ?? spawning;
  return parent?.state.activity.session ?? parent?.id ?? hook.session;
});

/** The ledgers that a hook goes to: one for a call, and all of the session's for a prompt or a Stop. */
export const route = Effect.fnUntraced(function* (hook: Hook) {
  const home = yield* realHome;
  const pinned = (yield* Environment).GRAVITAS_SESSION;
  const id = pinned || hook.session;
  const { moment } = hook;
  const fromHost = yield* hostRoots(hook, home);
  const reachesAll = moment.type === "stop" || moment.type === "prompt";
  const remembered =
    reachesAll || fromHost.length === 0 ? yield* Effect.filter(yield* anchoredRoots(id), isFolder) : [];
  const known = fromHost.length > 0 ? fromHost : remembered;

  const [first] = "call" in moment ? [yield* rootForCall(moment.call, known, fromHost.length > 0, home)] : known;
  if (first === undefined) return [];
  const session = hook.parentUnknown && !pinned ? yield* parentOf(hook, first) : id;
  const roots = reachesAll ? [...new Set([...known, ...remembered])] : [first];
  return roots.map((root) => ({ root, id: session }));
});
