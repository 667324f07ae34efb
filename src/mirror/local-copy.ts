import * as Effect from "effect/Effect";
import { hostname } from "node:os";
import { sha256 } from "../domain/digest.ts";
import { ledgerPath, listSessions, sessionKey, type SessionRef } from "../ledger/layout.ts";
import { bytesOf, fileLines } from "../ledger/lines.ts";
import { type Ledger, readLedger } from "../ledger/read.ts";
import { attempt, Files } from "../platform/files.ts";
import { verdictOf } from "../replay/outcome.ts";
import type { PushSummary } from "./pieces.ts";

export const originOf = (root: string) => ({ machine: hostname(), workspace: sha256(root).slice(0, 16) });

/** The keys of the workspace's sessions. */
export const localSessions = (root: string) =>
  Effect.map(listSessions(root), (sessions) =>
    sessions
      .map(({ id }) => id)
      .filter((id) => id === sessionKey(id))
      .sort(),
  );

/** Only the anchor shows that a line is forged, and the mirror has none. So such a line waits until it is rejected. */
const endOfShared = ({ forged, position }: Ledger) => forged[0]?.start ?? position;

/** Where the file ends, or a line starts that is too long to read. */
const endOfReadable = (path: string): number => {
  let end = 0;
  for (const line of fileLines(path)) end = line.end;
  return end;
};

const bytesToShare = (path: string, ledger: Ledger): Buffer => {
  if (ledger.damage) return bytesOf(path, 0, endOfReadable(path));
  const { offset } = endOfShared(ledger);
  const bytes = bytesOf(path, 0, offset);
  const lacksLineEnd = ledger.unended && offset === ledger.position.offset;
  return lacksLineEnd ? Buffer.concat([bytes, Buffer.from("\n")]) : bytes;
};

/** A ledger's checked lines. With damage, `bytes` is all that can be read. It takes no lock, so no hook waits for it. */
export const readLocalCopy = Effect.fnUntraced(function* (session: SessionRef) {
  const files = yield* Files;
  const path = ledgerPath(session);
  while (true) {
    const before = yield* files.stat(path);
    const ledger = yield* readLedger(session, { toAppend: false });
    const bytes = before ? yield* attempt("read", path, () => bytesToShare(path, ledger)) : Buffer.alloc(0);
    // Appends leave the checked bytes as they were, but a repair puts another file in their place.
    if (before?.ino !== (yield* files.stat(path))?.ino) continue;

    const summary: PushSummary = {
      ...originOf(session.root),
      events: endOfShared(ledger).head.seq + 1,
      verdict: verdictOf(ledger).verdict,
    };
    return { bytes, damage: ledger.damage, summary };
  }
});
