import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import { closeSync, fdatasyncSync, fstatSync, ftruncateSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { version } from "../../package.json";
import { digested } from "../domain/digest.ts";
import { kindOf } from "../domain/event-kinds.ts";
import { type Draft, FORMAT_VERSION } from "../domain/event.ts";
import { limits } from "../domain/limits.ts";
import { type FileError, LedgerError } from "../domain/problem.ts";
import { attempt, Files, orIfUnreadable, stampOf, statOf } from "../platform/files.ts";
import type { Platform } from "../platform/node.ts";
import { evolve, type State } from "../projections/state.ts";
import { endsWindow } from "../projections/windows.ts";
import { mayBeUnverified } from "../projections/unverified-work.ts";
import { writeAnchor } from "./anchor.ts";
import { keepTask } from "./kept-task.ts";
import {
  ensureGravitasFolder,
  ledgerPath,
  PRIVATE_FILE,
  PRIVATE_FOLDER,
  sessionFolder,
  type SessionRef,
} from "./layout.ts";
import { chain, type Chained, GENESIS } from "./chain.ts";
import { OVER_THE_LIMIT } from "./lines.ts";
import { acquireLock, type Lock } from "./lock.ts";
import { checkpointIfDue, type Ledger, readLedger, rememberAppend } from "./read.ts";
import type { Damage } from "./scan.ts";

/** Runs the end of an append: sync, anchor, unlock. The resident service puts it off until it has answered. */
export const AfterAnswer = Context.Reference<
  (settle: Effect.Effect<void, never, Platform>) => Effect.Effect<void, never, Platform>
>("gravitas/AfterAnswer", { defaultValue: () => (settle) => settle });

/** A hook names its host. Without one, the writer is the CLI, which may be inside a sandbox. */
export interface LedgerWriter extends SessionRef {
  readonly host?: string;
}

export interface Decided<A> {
  readonly drafts: ReadonlyArray<Draft>;
  readonly result: A;
}

export const brokenLedger = (damage: Damage, gravitas = "gravitas") =>
  new LedgerError({
    message: `The session's ledger is broken: ${damage.detail}.`,
    next: `With the person's consent, run \`${gravitas} repair\`.`,
  });

/** The first event of every chain. */
export const sessionStarted = ({ id, host }: LedgerWriter): Draft => ({
  type: "SessionStarted",
  format: FORMAT_VERSION,
  session: id,
  host,
});

const tornFile = ({ position }: Ledger) => `torn-after-${position.head.seq}.txt`;

/** What must be said about the ledger itself before anything is added. */
const preamble = (writer: LedgerWriter, ledger: Ledger, anchors: boolean): Array<Draft> => {
  const { anchored = GENESIS, forged, position, torn } = ledger;
  const to = position.head.seq;
  const drafts: Array<Draft> = [];
  if (to === GENESIS.seq) {
    drafts.push(sessionStarted(writer));
  } else if (anchors && to > anchored.seq) {
    drafts.push({ type: "LinesAdopted", from: anchored.seq + 1, to, rejected: forged.map(({ seq }) => seq) });
  }
  if (torn) drafts.push({ type: "TornLineSetAside", file: tornFile(ledger), line: digested(torn) });
  return drafts;
};

const isOverLimit = (text: string): boolean => Buffer.byteLength(text) > limits.ledgerLineBytes;

/** Every hook appends, so only a text that is too long as a whole is split. */
const hasLineOverLimit = (text: string): boolean => isOverLimit(text) && text.split("\n").some(isOverLimit);

const tooLongToRecord = () =>
  new LedgerError({
    message: `This cannot be recorded, because it would be ${OVER_THE_LIMIT} of the ledger.`,
    next: "Have git ignore generated files, or make the change in smaller parts.",
  });

/** Gives the open file and its new stamp, or `undefined` if the ledger is no longer as it was read. */
const write = (path: string, { position, torn, unended, stamp }: Ledger, text: string) => {
  if (stampOf(statOf(path)) !== stamp) return undefined;
  const descriptor = openSync(path, "a", PRIVATE_FILE);
  try {
    if (torn) ftruncateSync(descriptor, position.offset);
    writeFileSync(descriptor, unended ? `\n${text}` : text);
    return { descriptor, stats: fstatSync(descriptor) };
  } catch (cause) {
    closeSync(descriptor);
    throw cause;
  }
};

/**
 * A writer that was held up, by a slow disk or a suspension, may have lost the lock. If it then moved the anchor, that
 * would go backwards, and the lines of the writers in between would pass for an outsider's.
 */
const stillHas = (writer: LedgerWriter, stamp: string) => () => stampOf(statOf(ledgerPath(writer))) === stamp;

/** Says in the anchor that these lines are coming. False when this writer cannot move the anchor. */
const announce = Effect.fnUntraced(function* (writer: LedgerWriter, ledger: Ledger, { head: next }: Chained) {
  const isHook = writer.host !== undefined;
  // A sandbox may have a HOME of its own, and an anchor made there would vouch for nothing.
  if (ledger.anchor === undefined && !isHook && ledger.position.head.seq > GENESIS.seq) return false;
  const hooked = isHook || ledger.anchor?.hooked === true;
  const anchor = { ...(ledger.anchored ?? ledger.position.head), next, hooked };
  const announced = Effect.as(writeAnchor(writer, anchor, stillHas(writer, ledger.stamp)), true);
  // A hook that went on past an anchor that it cannot move would have its own lines rejected.
  return yield* isHook && ledger.anchor ? announced : announced.pipe(orIfUnreadable(false));
});

/** Appends, and gives the work that is left: sync and anchor. Gives `undefined` when another writer got in between. */
const commit = Effect.fnUntraced(function* (
  writer: LedgerWriter,
  ledger: Ledger,
  drafts: ReadonlyArray<Draft>,
  lock: Lock,
) {
  const path = ledgerPath(writer);
  // An upgrade can leave the hooks and the CLI at different releases, so each decision names its own.
  const signed = drafts.map((draft) =>
    kindOf(draft).traits?.includes("decision") ? { ...draft, release: version } : draft,
  );
  const chained = (anchors: boolean) =>
    chain(ledger.position.head, [...preamble(writer, ledger, anchors), ...signed], lock.at);
  const anchoring = chained(true);
  if (hasLineOverLimit(anchoring.text)) return yield* tooLongToRecord();
  const anchors = yield* announce(writer, ledger, anchoring);
  const { events, text, head } = anchors ? anchoring : chained(false);

  if (ledger.torn) {
    yield* (yield* Files).write(`${sessionFolder(writer)}/${tornFile(ledger)}`, ledger.torn, {
      mode: PRIVATE_FILE,
    });
  }
  const written = yield* attempt("append to", path, () => write(path, ledger, text));
  if (written === undefined) return undefined;

  const state = events.reduce(evolve, ledger.state);
  const stamp = stampOf(written.stats);
  const position = { head, offset: written.stats.size, line: ledger.position.line + events.length };
  if (anchors) yield* rememberAppend(path, { state, position }, stamp);
  if (endsWindow(ledger.state.windows, state.windows)) yield* lock.outlast;

  const settle = Effect.gen(function* () {
    yield* attempt("sync", path, () => fdatasyncSync(written.descriptor));
    const hooked = writer.host !== undefined || ledger.anchor?.hooked === true;
    const anchor = { ...head, hooked, clear: !mayBeUnverified(state) };
    if (!anchors || !(yield* writeAnchor(writer, anchor, stillHas(writer, stamp)))) return;
    if (state.task && state.task.contract !== ledger.settled.state.task?.contract) yield* keepTask(writer, state.task);
    yield* checkpointIfDue(writer);
  });
  return Effect.ensuring(
    settle,
    Effect.sync(() => closeSync(written.descriptor)),
  );
});

const prepareFolder = Effect.fnUntraced(function* (session: SessionRef) {
  const folder = sessionFolder(session);
  yield* ensureGravitasFolder(session.root);
  yield* attempt("make", folder, () => statOf(folder) ?? mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER }));
});

export const lockLedger = (session: SessionRef) =>
  Effect.andThen(prepareFolder(session), acquireLock(ledgerPath(session)));

/**
 * Decides on the newest state and appends the outcome, as one step across processes. `decide` runs under the lock, so
 * it does no slow work, and it may run again. It is given the time that its events will carry.
 */
export const transact = <A, E = never>(
  writer: LedgerWriter,
  decide: (state: State, at: string) => Effect.Effect<Decided<A>, E>,
): Effect.Effect<A, E | FileError | LedgerError, Platform> =>
  Effect.gen(function* () {
    const lock = yield* lockLedger(writer);
    const { settle, result } = yield* Effect.gen(function* () {
      while (true) {
        const ledger = yield* readLedger(writer);
        if (ledger.damage) return yield* brokenLedger(ledger.damage);
        const { drafts, result } = yield* decide(ledger.state, lock.at);
        const settle = drafts.length === 0 ? Effect.void : yield* commit(writer, ledger, drafts, lock);
        if (settle !== undefined) return { settle, result };
      }
    }).pipe(Effect.onError(() => lock.release));
    // The lines are written and announced. If the rest fails, the next writer finds them and finishes it.
    yield* (yield* AfterAnswer)(Effect.ensuring(Effect.ignore(settle), lock.release));
    return result;
  }).pipe(Effect.uninterruptible);

export const append = (writer: LedgerWriter, drafts: ReadonlyArray<Draft>) =>
  transact(writer, () => Effect.succeed({ drafts, result: undefined }));
