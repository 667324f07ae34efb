import * as Effect from "effect/Effect";
import { hostname } from "node:os";
import { sha256 } from "../domain/digest.ts";
import { InvalidInput } from "../domain/problem.ts";
import { ledgerPath, listSessions, sessionKey, type SessionRef } from "../ledger/layout.ts";
import { bytesOf, fileLines } from "../ledger/lines.ts";
import { type Ledger, readLedger } from "../ledger/read.ts";
import { attempt, Files } from "../platform/files.ts";
import { verdictOf } from "../replay/outcome.ts";
import type { MirrorComparison, PushSummary } from "./pieces.ts";

export const originOf = (root: string) => ({ machine: hostname(), workspace: sha256(root).slice(0, 16) });

/** The keys of the workspace's sessions. */
export const localSessions = (root: string) =>
  Effect.map(listSessions(root), (sessions) =>
    sessions
      .map(({ id }) => id)
      .filter((id) => id === sessionKey(id))
      .sort(),
  );

/** Narrows a list of keys to the session that the person named, if they named one. */
export const chosenFrom = (keys: ReadonlyArray<string>, named: string | undefined) => {
  if (named === undefined) return Effect.succeed(keys);
  if (keys.includes(sessionKey(named))) return Effect.succeed([sessionKey(named)]);
  return Effect.fail(
    new InvalidInput({ message: `There is no session ${named}.`, next: "Leave out --session to see all." }),
  );
};

/** A copy has no anchor to expose a forged line, so that line waits until a later one has recorded its rejection. */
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

type LocalCopy = Effect.Success<ReturnType<typeof readLocalCopy>>;

/** What `push`, `pull` or `verify` has to say about one session. */
export interface SyncResult {
  readonly session: string;
  readonly state: "pushed" | "pulled" | "mirrored" | "ahead" | "unmirrored" | "behind" | "fork" | "broken" | "gone";
  readonly ok: boolean;
  readonly detail: string;
}

export const damagedMirror = (session: string): SyncResult => ({
  session,
  state: "broken",
  ok: false,
  detail: "the mirror's newest piece does not continue the ones before it",
});

/** What keeps a ledger from extending its mirror, if anything does. */
export const faultOf = (
  session: string,
  { damage }: LocalCopy,
  comparison: MirrorComparison,
): SyncResult | undefined => {
  const fault = (state: SyncResult["state"], detail: string): SyncResult => ({
    session,
    state,
    ok: false,
    detail,
  });
  if (comparison.kind === "fork") return fault("fork", `line ${comparison.line} does not extend the mirrored chain`);
  // A copy that stops short at a line which cannot be read is damaged, not old.
  if (comparison.kind === "behind" && damage?.kind !== "unreadable") {
    return fault(
      "behind",
      `the mirror goes on at line ${comparison.line}, so this is an older copy or its tail was cut`,
    );
  }
  if (damage === undefined) return undefined;
  const detail = `${damage.detail}; \`gravitas repair\` starts a new chain`;
  return fault(comparison.kind === "behind" || comparison.from > 0 ? "fork" : "broken", detail);
};
