import * as Effect from "effect/Effect";
import * as HashMap from "effect/HashMap";
import { isKeptInReceipt } from "../domain/event-kinds.ts";
import { type FileError, type GitError, type LedgerError, Refusal } from "../domain/problem.ts";
import type { Change, Verdict } from "../domain/verdict.ts";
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
import { judge } from "../policy/verdict.ts";
import type { ByProducts } from "../projections/evidence.ts";
import { standingOf } from "../task/status.ts";
import { committedIds } from "../observe/git/branch.ts";
import { hasGit } from "../observe/git/repository.ts";
import { withSlashes } from "../domain/paths.ts";
import { excludeReports } from "../observe/git/personal-ignores.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import { RECEIPTS_FOLDER } from "../domain/receipt-paths.ts";
import { type ProvenContent, provenContent, receiptText, type TimedDraft, timed, verifiedTasks } from "./excerpt.ts";
import { type ProvenFile, replayReceipt } from "./replay.ts";
import { type MachinePaths, scrubbed } from "./scrub.ts";

/** What a receipt must not give away about this machine. */
const machineOf = Effect.fnUntraced(function* (root: string) {
  const homes = [yield* realHome, withSlashes(userFolders(yield* Environment).home)];
  const topFolders = yield* (yield* Files).list("/").pipe(orIfUnreadable(undefined));
  return { root, homes, topFolders: [...(topFolders ?? []), "home", "Users"] } satisfies MachinePaths;
});

/** The events that count and that a receipt may keep. The first names the head that they were taken at. */
const keptEvents = Effect.fnUntraced(function* (session: SessionRef) {
  const [anchor, path] = [yield* readAnchor(session), ledgerPath(session)];
  const events: Array<TimedDraft> = [];
  const visit = ({ event, discounted }: ReadEvent) => {
    if (!discounted && isKeptInReceipt(event)) events.push(timed(event));
  };
  const { position, damage } = yield* attempt("read", path, () => foldFile(path, { anchor, visit }));
  if (damage) return yield* brokenLedger(damage);
  return events.map((event) => (event.type === "SessionStarted" ? { ...event, receiptOf: position.head } : event));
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

const outputsIn = (snapshot: Snapshot, byProducts: ByProducts) =>
  Array.from(HashMap.values(byProducts)).filter(
    (byProduct) => snapshot.has(byProduct.path) && isSurelyOutput(byProduct),
  );

const pathsOf = (files: ReadonlyArray<{ readonly path: string }>) => files.map(({ path }) => path);

const asChange = ({ path, blobs: [content] }: ProvenFile): Change => ({
  path,
  kind: content === undefined ? "deleted" : "modified",
  content,
  by: "other",
});

export interface SealResult {
  readonly verdict: Verdict;
  /** Relative to the workspace. Absent when the work is not verified. */
  readonly receipt?: string;
  /** The project ignores the receipt, so a plain `git add` leaves it behind. */
  readonly isIgnored?: boolean;
  readonly files: ReadonlyArray<string>;
}

/**
 * Writes a receipt if the session is verified on the files as they are now. It runs no validator. `unseen` are more
 * changes for it to cover, which no snapshot shows.
 */
export const sealSession = Effect.fnUntraced(function* (
  session: SessionRef,
  unseen: ReadonlyArray<ProvenFile> = [],
): Effect.fn.Return<SealResult, FileError | GitError | LedgerError | Refusal, Platform> {
  const { root } = session;
  const { state, survey, verdict: standing } = yield* standingOf(session);
  if (survey === undefined) return { verdict: standing, files: [] };
  const changes = [...survey.observed.changes, ...unseen.map(asChange)];
  const observed = { ...survey.observed, changes, facts: undefined };
  const verdict = judge(state, observed);
  if (verdict.verdict === "unverified") return { verdict, files: [] };

  const events = yield* keptEvents(session);
  const at = events.at(-1)?.at ?? "";
  const excerpt = verifiedTasks([...events, { type: "VerdictReached", at, by: "seal", verdict, observed }]);
  const files = [
    ...(yield* provenFiles(root, provenContent(excerpt), survey.snapshot)),
    ...unseen.filter(({ blobs }) => blobs.length > 0),
  ];
  if (files.length === 0) return { verdict, files: [] };

  // The runs' output lay in the proven tree too, and `git add -A` will commit what is not ignored.
  const outputs = outputsIn(survey.snapshot, state.evidence.byProducts);
  const outputContents = new Map(outputs.map(({ path, content }) => [path, content]));
  const covered = [...files, ...(yield* provenFiles(root, outputContents, survey.snapshot))];
  const text = receiptText([...scrubbed(excerpt, yield* machineOf(root)), { type: "FilesProven", at, files: covered }]);
  const { fault } = replayReceipt(Buffer.from(text));
  if (fault !== undefined) {
    const next = "Prove the whole branch instead: gravitas seal --base BRANCH";
    return yield* new Refusal({ message: `This session's receipt would not stand on its own. ${fault}`, next });
  }
  const receipt = `${RECEIPTS_FOLDER}/${sessionKey(session.id)}.jsonl`;
  yield* (yield* Files).write(`${root}/${receipt}`, text);
  // The next run would rewrite a report, and its receipt would then no longer hold.
  const reports = outputs.filter(({ path, wasInput }) => path.endsWith(".xml") && isReport(path) && !wasInput);
  yield* excludeReports(root, pathsOf(reports));
  const isIgnored =
    (yield* hasGit(root)) && (yield* (yield* Git).answer(root, ["check-ignore", receipt])) !== undefined;
  return { verdict, receipt, isIgnored, files: pathsOf(files) };
});
