import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { accessSync, closeSync, constants, existsSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { sha256 } from "../domain/digest.ts";
import { FileError } from "../domain/problem.ts";
import { Environment, userFolders } from "../platform/environment.ts";
import { attempt, errorCode, exists, Files, namesIn, orIfUnreadable, realPath } from "../platform/files.ts";
import { ancestors } from "../domain/paths.ts";
import { ledgerPath, PRIVATE_FILE, PRIVATE_FOLDER, sessionKey, type SessionRef } from "./layout.ts";
import { GENESIS } from "./chain.ts";

const Head = Schema.Struct({ seq: Schema.Int, hash: Schema.String });

/** A ledger's head, kept where a sandboxed agent cannot write. */
const Anchor = Schema.Struct({
  root: Schema.String,
  session: Schema.String,
  ...Head.fields,
  /** The head of an append that has begun. After a crash it tells this writer's lines from an outsider's. */
  next: Schema.optional(Head),
  /** A hook has moved it, so lines from a writer that could not must be vouched for by a `gravitas` call. */
  hooked: Schema.Boolean,
  /** The session had no unverified work at this head, so losing its ledger hides nothing. */
  clear: Schema.optional(Schema.Boolean),
  /** `gc` has accepted that the ledger is gone. The anchor now holds only the session itself, should that go on. */
  retired: Schema.optional(Schema.Boolean),
});
export type Anchor = typeof Anchor.Type;

const decodeAnchor = Schema.decodeUnknownOption(Schema.fromJsonString(Anchor));

const anchorsFolder = Effect.map(Environment, (variables) => `${userFolders(variables).state}/anchors`);

const workspaceFolder = (root: string) =>
  Effect.map(anchorsFolder, (folder) => `${folder}/${sha256(root).slice(0, 32)}`);

/** A file beside a session's anchor. The anchor itself has the ending `json`. */
export const besideAnchor = ({ root, id }: SessionRef, ending: "json" | "task" | "baseline" | "stops" | "folded") =>
  Effect.map(workspaceFolder(root), (folder) => `${folder}/${sessionKey(id)}.${ending}`);

/** A sandbox may forbid even a look, which is the same as having no anchor. */
const readAnchorFile = Effect.fnUntraced(function* (path: string) {
  const bytes = yield* (yield* Files).readBytes(path);
  return bytes && Option.getOrUndefined(decodeAnchor(bytes.toString()));
}, orIfUnreadable(undefined));

export const readAnchor = (session: SessionRef) => Effect.flatMap(besideAnchor(session, "json"), readAnchorFile);

const IN_WORKSPACE = /^(?<root>.*)\/\.gravitas\/sessions\/(?<id>[^/]+)\/events\.jsonl$/s;

/** The anchor of a ledger that is named by its path. A copy that lies outside its workspace has none. */
export const anchorOfLedger = Effect.fnUntraced(function* (path: string) {
  const { root, id } = IN_WORKSPACE.exec(yield* realPath(path))?.groups ?? {};
  return root !== undefined && id !== undefined ? yield* readAnchor({ root, id }) : undefined;
});

const openForWriting = (path: string): number => {
  const open = () => openSync(path, constants.O_WRONLY | constants.O_CREAT, PRIVATE_FILE);
  try {
    return open();
  } catch (cause) {
    if (errorCode(cause) !== "ENOENT") throw cause;
    mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
    return open();
  }
};

/** Room for the fields that vary, so that every version of one anchor has the same length. */
const VARYING_LENGTH = 320;

/**
 * One small write in place: replacing by rename makes some file systems flush, and this happens twice a hook.
 * `isCurrent` is asked at the last moment, and the result is its answer.
 */
export const writeAnchor = Effect.fnUntraced(function* (
  session: SessionRef,
  fields: Omit<Anchor, "root" | "session">,
  isCurrent: () => boolean = () => true,
) {
  const path = yield* besideAnchor(session, "json");
  const names = { root: session.root, session: sessionKey(session.id) };
  const text = JSON.stringify({ ...names, ...fields }).padEnd(JSON.stringify(names).length + VARYING_LENGTH);
  return yield* attempt("write the anchor", path, () => {
    const descriptor = openForWriting(path);
    try {
      if (!isCurrent()) return false;
      writeSync(descriptor, text, 0);
      return true;
    } finally {
      closeSync(descriptor);
    }
  });
});

/** Why this process could not move a workspace's anchors, if it could not. It writes nothing. */
export const unwritableAnchors = Effect.fnUntraced(function* (root: string) {
  const folder = yield* workspaceFolder(root);
  const nearest = ancestors(folder).find((each) => existsSync(each)) ?? folder;
  const isWritable = yield* Effect.isSuccess(Effect.try(() => accessSync(`${nearest}/.`, constants.W_OK)));
  if (isWritable) return undefined;
  return new FileError({
    message: `Gravitas cannot write its anchors, because ${nearest} is not a folder that it may write to. Until then no run counts.`,
    next: "Make it writable, or set XDG_STATE_HOME for the host and your shell.",
  });
});

const listOrNone = (folder: string) => namesIn(folder).pipe(orIfUnreadable([]));

/** The sessions that are anchored in a workspace, whether or not their ledgers are still there. */
export const anchoredSessions = Effect.fnUntraced(function* (root: string) {
  const names = yield* listOrNone(yield* workspaceFolder(root));
  return names
    .filter((name) => name.endsWith(".json"))
    .map((name): SessionRef => ({ root, id: name.slice(0, -".json".length) }));
});

/** A session whose anchor is there and whose ledger is not, as after `git clean -fdx`. */
export interface LostSession extends SessionRef {
  readonly anchor: Anchor;
  /** When the anchor was last written. */
  readonly writtenAt: number;
}

export const lostSessions = Effect.fnUntraced(function* (root: string) {
  const lost: Array<LostSession> = [];
  for (const session of yield* anchoredSessions(root)) {
    if (yield* exists(ledgerPath(session))) continue;
    const anchor = yield* readAnchor(session);
    const stats = anchor && (yield* (yield* Files).stat(yield* besideAnchor(session, "json")));
    if (anchor && stats) lost.push({ ...session, anchor, writtenAt: stats.mtimeMs });
  }
  return lost;
});

/** Whether a lost ledger is damage to report: it was once written, and `gc` has not accepted its loss. */
export const isMissed = ({ anchor }: LostSession): boolean => anchor.seq > GENESIS.seq && anchor.retired !== true;

/** Every workspace that has an anchor. */
export const anchoredWorkspaces = Effect.fnUntraced(function* () {
  const folder = yield* anchorsFolder;
  const roots: Array<string> = [];
  for (const workspace of yield* listOrNone(folder)) {
    const name = (yield* listOrNone(`${folder}/${workspace}`)).find((each) => each.endsWith(".json"));
    const anchor = name && (yield* readAnchorFile(`${folder}/${workspace}/${name}`));
    if (anchor) roots.push(anchor.root);
  }
  return roots;
});

/** The workspaces in which a session has a ledger. */
export const anchoredRoots = Effect.fnUntraced(function* (id: string) {
  const folder = yield* anchorsFolder;
  const workspaces = yield* listOrNone(folder);
  const anchors = yield* Effect.forEach(workspaces, (name) =>
    readAnchorFile(`${folder}/${name}/${sessionKey(id)}.json`),
  );
  return anchors.flatMap((anchor) => (anchor ? [anchor.root] : []));
});

/** Removes these sessions' anchors, and every file of theirs that lies beside them. */
export const removeAnchors = Effect.fnUntraced(function* (root: string, ids: ReadonlyArray<string>) {
  const [files, folder] = [yield* Files, yield* workspaceFolder(root)];
  const keys = new Set(ids.map(sessionKey));
  for (const name of yield* namesIn(folder)) {
    if (keys.has(name.slice(0, name.indexOf(".")))) yield* files.remove(`${folder}/${name}`);
  }
});
