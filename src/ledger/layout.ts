import * as Effect from "effect/Effect";
import { sha256 } from "../domain/digest.ts";
import { exists, Files, namesIn } from "../platform/files.ts";

/** One session in one workspace. */
export interface SessionRef {
  /** The workspace's real path. */
  readonly root: string;
  readonly id: string;
}

/** A session's id as a folder name. It leaves a key as it is, so either one names the session. */
export const sessionKey = (id: string): string =>
  /^[A-Za-z0-9][\w-]{0,99}$/.test(id) ? id : `session-${sha256(id).slice(0, 24)}`;

export const gravitasFolder = (root: string) => `${root}/.gravitas`;
const sessionsFolder = (root: string) => `${gravitasFolder(root)}/sessions`;
export const objectsFolder = (root: string) => `${gravitasFolder(root)}/objects`;
export const cacheFolder = (root: string) => `${gravitasFolder(root)}/cache`;
export const sessionFolder = ({ root, id }: SessionRef) => `${sessionsFolder(root)}/${sessionKey(id)}`;
export const ledgerPath = (session: SessionRef) => `${sessionFolder(session)}/events.jsonl`;

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

const IGNORE_RULES = "*\n!/config.json\n!/receipts/\n!/receipts/**\n";

/** Makes `.gravitas/`, which hides all of itself from git but the config and the receipts. */
export const ensureGravitasFolder = Effect.fnUntraced(function* (root: string) {
  const files = yield* Files;
  const ignoreFile = `${gravitasFolder(root)}/.gitignore`;
  if (!(yield* exists(ignoreFile))) yield* files.write(ignoreFile, IGNORE_RULES, { fsync: false });
});

/** The sessions that have a ledger in this workspace, the most recently written first. */
export const listSessions = Effect.fnUntraced(function* (root: string) {
  const files = yield* Files;
  const sessions: Array<SessionRef & { readonly writtenAt: number }> = [];
  for (const id of yield* namesIn(sessionsFolder(root))) {
    const stats = yield* files.stat(ledgerPath({ root, id }));
    if (stats) sessions.push({ root, id, writtenAt: stats.mtimeMs });
  }
  return sessions.sort((one, other) => other.writtenAt - one.writtenAt);
});
