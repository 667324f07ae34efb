import * as Effect from "effect/Effect";
import * as HashMap from "effect/HashMap";
import type { ByProduct } from "../domain/event.ts";
import { isKeptInReceipt } from "../domain/event-kinds.ts";
import { type FileError, type GitError, type LedgerError, Refusal } from "../domain/problem.ts";
import type { Verdict } from "../domain/verdict.ts";
import { readAnchor } from "../ledger/anchor.ts";
import { brokenLedger } from "../ledger/append.ts";
import { foldFile, type ReadEvent } from "../ledger/fold.ts";
import { ledgerPath, sessionKey, type SessionRef } from "../ledger/layout.ts";
import { Environment, userFolders } from "../platform/environment.ts";
import { attempt, Files, orIfUnreadable, realHome } from "../platform/files.ts";
import { Git } from "../platform/git.ts";
import type { Platform } from "../platform/node.ts";
import { isSurelyOutput } from "../policy/by-products.ts";
import { isReport } from "../analysis/file-names.ts";
import { sealedAs } from "../policy/sealable.ts";
import { standingOf } from "../task/status.ts";
import { committedIds } from "../observe/git/branch.ts";
import { hasGit } from "../observe/git/repository.ts";
import { withSlashes } from "../domain/paths.ts";
import { excludeReports } from "../observe/git/personal-ignores.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import type { Survey } from "../observe/tree/survey.ts";
import type { Task } from "../projections/task.ts";
import { RECEIPTS_FOLDER } from "../domain/receipt-paths.ts";
import {
  excerptOf,
  type ProvenContent,
  provenContent,
  receiptText,
  sealableTasks,
  type TimedDraft,
  timed,
  withoutLastTask,
} from "./excerpt.ts";
import { type ProvenFile, replayReceipt } from "./replay.ts";
import { type MachinePaths, scrubbed } from "./scrub.ts";
import { withFinalTrials, withoutOthersTests } from "./trials.ts";

/** What a receipt must not give away about this machine. */
const machineOf = Effect.fnUntraced(function* (root: string) {
  const homes = [yield* realHome, withSlashes(userFolders(yield* Environment).home)];
  const topFolders = yield* (yield* Files).list("/").pipe(orIfUnreadable(undefined));
  return { root, homes, topFolders: [...(topFolders ?? []), "home", "Users"] } satisfies MachinePaths;
});

/** The events that count and that a receipt may keep. */
const keptEvents = Effect.fnUntraced(function* (session: SessionRef, judged: Task) {
  const [anchor, path] = [yield* readAnchor(session), ledgerPath(session)];
  let events: Array<TimedDraft> = [];
  const visit = ({ event, discounted }: ReadEvent) => {
    if (discounted) return;
    if (event.type === "TaskEnded" && event.idle) events = withoutLastTask(events);
    if (isKeptInReceipt(event)) events.push(timed(event));
  };
  const { position, damage, state } = yield* attempt("read", path, () => foldFile(path, { anchor, visit }));
  if (damage) return yield* brokenLedger(damage);
  // The newest task has only run code, if the one that was judged is another.
  return excerptOf(position.head, state.task?.since === judged.since ? events : withoutLastTask(events));
});

/** What an earlier task proved counts only while the file is still that. */
const provenFiles = Effect.fnUntraced(function* (root: string, contents: ProvenContent, snapshot: Snapshot) {
  const current = [...contents].filter(([path, content]) => snapshot.get(path)?.content === content);
  const regular = current.map(([path]) => path).filter((path) => (snapshot.get(path)?.mode ?? "link") !== "link");
  const committed = (yield* hasGit(root)) ? yield* committedIds(root, regular) : undefined;
  return current.map(([path, content]): ProvenFile => ({
    path,
    blobs: content === undefined ? [] : [...new Set([committed?.get(path) ?? content, content])],
  }));
});

const pathsOf = (files: ReadonlyArray<{ readonly path: string }>) => files.map(({ path }) => path);

export interface SealResult {
  readonly verdict: Verdict;
  /** Relative to the workspace. Absent when the work cannot be sealed. */
  readonly receipt?: string;
  /** The project ignores the receipt, so a plain `git add` leaves it behind. */
  readonly isIgnored?: boolean;
  readonly files: ReadonlyArray<string>;
}

interface ProvenWork {
  readonly events: ReadonlyArray<TimedDraft>;
  readonly seen: Survey;
  readonly verdict: Verdict;
  /** The by-products to cover too. They lay in the proven tree, and `git add -A` will commit what is not ignored. */
  readonly outputs: ReadonlyArray<ByProduct>;
  /** The changes that no snapshot shows. */
  readonly unlisted: ReadonlyArray<ProvenFile>;
}

/** Writes the receipt, once it has been seen to stand on its own. */
export const writeReceipt = Effect.fnUntraced(function* (
  { root, id }: SessionRef,
  { events, seen, verdict, unlisted, ...work }: ProvenWork,
): Effect.fn.Return<SealResult, FileError | GitError | Refusal, Platform> {
  const { snapshot, observed } = seen;
  const at = events.at(-1)?.at ?? "";
  const tasks = sealableTasks([...events, { type: "VerdictReached", at, by: "seal", verdict, observed }]);
  const files = [...(yield* provenFiles(root, provenContent(tasks.flat()), snapshot)), ...unlisted];
  if (files.length === 0) return { verdict, files: [] };

  const outputs = work.outputs.filter(({ path }) => snapshot.has(path));
  const outputContents = new Map(outputs.map(({ path, content }) => [path, content]));
  const covered = [...files, ...(yield* provenFiles(root, outputContents, snapshot))];
  const machine = yield* machineOf(root);
  const isUntracked = (path: string) => snapshot.get(path)?.tracked !== true;
  const excerpt = tasks.flatMap((task) =>
    withFinalTrials(withoutOthersTests(task, isUntracked), (kept) => scrubbed(kept, machine)),
  );
  const text = receiptText([...excerpt, { type: "FilesProven", at, files: covered }]);
  const { fault } = replayReceipt(Buffer.from(text));
  if (fault !== undefined) {
    const next = "Prove the whole branch instead: gravitas seal --base BRANCH";
    return yield* new Refusal({ message: `This session's receipt would not stand on its own. ${fault}`, next });
  }
  const receipt = `${RECEIPTS_FOLDER}/${sessionKey(id)}.jsonl`;
  yield* (yield* Files).write(`${root}/${receipt}`, text);
  // The next run would rewrite a report, and its receipt would then no longer hold.
  const reports = outputs.filter(({ path, wasInput }) => path.endsWith(".xml") && isReport(path) && !wasInput);
  yield* excludeReports(root, pathsOf(reports));
  const isIgnored =
    (yield* hasGit(root)) && (yield* (yield* Git).answer(root, ["check-ignore", receipt])) !== undefined;
  return { verdict, receipt, isIgnored, files: pathsOf(files) };
});

/** Writes a receipt if the session's work can have one, on the files as they are now. It runs no validator. */
export const sealSession = Effect.fnUntraced(function* (
  session: SessionRef,
): Effect.fn.Return<SealResult, FileError | GitError | LedgerError | Refusal, Platform> {
  const { state, survey: seen, verdict } = yield* standingOf(session);
  // An idle task leaves the session's earlier ones to be sealed.
  if (!state.task || !seen || (verdict.verdict !== "idle" && !sealedAs(verdict))) return { verdict, files: [] };
  const outputs = Array.from(HashMap.values(state.evidence.byProducts)).filter(isSurelyOutput);
  return yield* writeReceipt(session, {
    events: yield* keptEvents(session, state.task),
    seen,
    verdict,
    outputs,
    unlisted: [],
  });
});
