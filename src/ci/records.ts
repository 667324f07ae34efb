import * as Effect from "effect/Effect";
import type { Event } from "../domain/event.ts";
import { InvalidInput } from "../domain/problem.ts";
import { commandLine } from "../domain/text.ts";
import { type Anchor, anchorOfLedger, isMissed, lostSessions } from "../ledger/anchor.ts";
import { ledgerPath, listSessions } from "../ledger/layout.ts";
import { fileLines } from "../ledger/lines.ts";
import {
  type ChainStatus,
  chainStatusOf,
  type Damage,
  type GoodLine,
  scanLines,
  scanOfAbsent,
} from "../ledger/scan.ts";
import { attempt, Files, namesIn, realPath } from "../platform/files.ts";
import { RECEIPTS_FOLDER } from "../domain/receipt-paths.ts";

const EVENTS_PER_PROGRESS = 100_000;

const recordsDirectlyIn = Effect.fnUntraced(function* (folder: string) {
  const names = yield* namesIn(folder);
  return names.filter((name) => name.endsWith(".jsonl")).map((name) => `${folder}/${name}`);
});

/** Every ledger and receipt of a workspace, and the ledgers that its anchors say should be there. */
export const recordsOfWorkspace = Effect.fnUntraced(function* (root: string) {
  const missed = (yield* lostSessions(root)).filter(isMissed);
  const ledgers = [...(yield* listSessions(root)), ...missed].map(ledgerPath);
  return [...ledgers.toSorted(), ...(yield* recordsDirectlyIn(`${root}/${RECEIPTS_FOLDER}`))];
});

/** A folder stands for the records in it. */
export const recordsAt = Effect.fnUntraced(function* (path: string) {
  const real = yield* realPath(path);
  if (!(yield* (yield* Files).stat(real))?.isDirectory()) return [path];
  const inWorkspace = yield* recordsOfWorkspace(real.replace(/\/\.gravitas(\/sessions)?$/, ""));
  const found = inWorkspace.length > 0 ? inWorkspace : yield* recordsDirectlyIn(real);
  if (found.length > 0) return found;
  return yield* new InvalidInput({ message: `${path} holds no ledger or receipt.`, next: "Name a .jsonl file." });
});

export interface RecordCheck {
  readonly path: string;
  readonly kind: "ledger" | "receipt";
  /** One that is `unchecked` has a `problem`. */
  readonly status: ChainStatus | "unchecked";
  readonly events: number;
  /** The hash of the last good line. */
  readonly head?: string;
  readonly damage?: Damage;
  /** What to do about the damage. */
  readonly next?: string;
  readonly notes: ReadonlyArray<string>;
  readonly problem?: string;
}

const nextStep = (damage: Damage, anchor: Anchor | undefined, isReceipt: boolean): string => {
  if (isReceipt) return "Seal again, or delete it.";
  if (anchor === undefined) return "Get a whole copy, or run `gravitas repair` in its workspace.";
  const repair = `To go on with that session, run \`${commandLine(["gravitas", "repair", "--session", anchor.session])}\`.`;
  return damage.kind === "missing" ? `If it was deleted on purpose, run \`gravitas gc --apply\`. ${repair}` : repair;
};

const check = Effect.fnUntraced(function* (path: string, onProgress: (share: number) => void) {
  const anchor = yield* anchorOfLedger(path);
  const stats = yield* (yield* Files).stat(path);
  const onEvent = ({ seq }: Event, { position }: GoodLine) => {
    if (stats && seq > 0 && seq % EVENTS_PER_PROGRESS === 0) onProgress(position.offset / stats.size);
  };
  const scan = stats
    ? yield* attempt("read", path, () => scanLines(fileLines(path), { anchor, onEvent }))
    : scanOfAbsent(anchor);
  if (!stats && !scan.damage) {
    return yield* new InvalidInput({ message: "There is no such file.", next: "Check the path." });
  }

  const { head } = scan.position;
  const pastAnchor = head.seq - (scan.anchored ?? head).seq;
  const checked: RecordCheck = {
    path,
    kind: scan.isReceipt ? "receipt" : "ledger",
    status: chainStatusOf(scan),
    events: head.seq + 1,
    head: stats && head.hash,
    damage: scan.damage,
    next: scan.damage && nextStep(scan.damage, anchor, scan.isReceipt),
    notes: [
      ...(pastAnchor > 0 ? [`the anchor does not yet vouch for the last ${pastAnchor}`] : []),
      ...(scan.torn ? ["the last line is unfinished, as a crash leaves it"] : []),
    ],
  };
  return checked;
});

/** Streams one file. One that cannot be read is a result too, so that the others are still checked. */
export const checkRecord = (path: string, onProgress: (share: number) => void) =>
  Effect.catch(check(path, onProgress), ({ message, next }) => {
    const problem = `${message} ${next}`;
    return Effect.succeed<RecordCheck>({ path, kind: "ledger", status: "unchecked", events: 0, notes: [], problem });
  });
