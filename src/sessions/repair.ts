import * as Effect from "effect/Effect";
import { renameSync } from "node:fs";
import type { Draft } from "../domain/event.ts";
import { besideAnchor, writeAnchor } from "../ledger/anchor.ts";
import { lockLedger, sessionStarted, type LedgerWriter } from "../ledger/append.ts";
import { keepTask, keptTask, restoreBaseline } from "../ledger/kept-task.ts";
import { ledgerPath, PRIVATE_FILE, sessionFolder } from "../ledger/layout.ts";
import { chain, GENESIS } from "../ledger/chain.ts";
import { hashBytes, type Ledger, readLedger } from "../ledger/read.ts";
import { attempt, Files } from "../platform/files.ts";
import { loadManifestText } from "../observe/tree/manifest.ts";

const WAIVER = "go on after a repair of the ledger";

const setAside = Effect.fnUntraced(function* (writer: LedgerWriter, at: string) {
  const path = ledgerPath(writer);
  const stats = yield* (yield* Files).stat(path);
  if (stats === undefined) return { keptAs: undefined };
  const keptAs = `damaged-${at.replace(/\W/g, "")}.jsonl`;
  return yield* attempt("set aside", path, () => {
    const sha256 = hashBytes(path).digest("hex");
    renameSync(path, `${sessionFolder(writer)}/${keptAs}`);
    return { keptAs, damaged: { sha256, bytes: stats.size } };
  });
});

const restart = Effect.fnUntraced(function* (writer: LedgerWriter, ledger: Ledger, at: string) {
  // Without a kept task there is nothing better than the good lines, and a rewritten chain has none.
  const recorded = ledger.damage?.kind === "rewritten" ? undefined : ledger.state.task;
  const task = (yield* keptTask(writer)) ?? recorded;
  const baselineIsThere = task
    ? Effect.isSuccess(loadManifestText(writer.root, task.baseline.tree))
    : Effect.succeed(false);
  const lostBaseline = task !== undefined && !(yield* baselineIsThere);
  if (lostBaseline) yield* restoreBaseline(writer);
  const hasBaseline = task !== undefined && (yield* baselineIsThere);
  const damage = ledger.damage?.detail ?? (lostBaseline ? "the task's baseline was gone" : undefined);
  if (damage === undefined) return undefined;

  const carried = hasBaseline ? { ...task, waivers: [...new Set([...task.waivers, WAIVER])] } : undefined;
  const { anchor } = ledger;
  const hooked = anchor?.hooked === true;
  // Trying the anchor first leaves everything as it was when a sandbox forbids moving it.
  if (anchor) yield* writeAnchor(writer, { seq: anchor.seq, hash: anchor.hash, hooked });

  const kept = yield* setAside(writer, at);
  const drafts: Array<Draft> = [
    sessionStarted({ ...writer, host: writer.host ?? ledger.state.activity.host }),
    { type: "ChainRepaired", ...kept, damage },
  ];
  if (carried) {
    const { contract, baseline, waivers, since } = carried;
    drafts.push({ type: "TaskStarted", contract, baseline, waivers, carriedSince: since });
  }
  const { text, head } = chain(GENESIS, drafts, at);
  const files = yield* Files;
  yield* files.write(ledgerPath(writer), text, { mode: PRIVATE_FILE });
  if (anchor) {
    yield* writeAnchor(writer, { ...head, hooked });
    yield* carried ? keepTask(writer, carried) : files.remove(yield* besideAnchor(writer, "task"));
  }
  return { damage, keptAs: kept.keptAs, carriedTask: hasBaseline };
});

/**
 * Keeps the damaged file and starts a chain that names it, with the contract and its baseline but no evidence.
 * Gives `undefined` when nothing is damaged.
 */
export const repair = (writer: LedgerWriter) =>
  Effect.acquireUseRelease(
    lockLedger(writer),
    (lock) => Effect.flatMap(readLedger(writer, { thorough: true }), (ledger) => restart(writer, ledger, lock.at)),
    (lock) => lock.release,
  );
