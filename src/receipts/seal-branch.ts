import * as Effect from "effect/Effect";
import { CONFIG_PATH } from "../domain/config.ts";
import { sha256 } from "../domain/digest.ts";
import { unlessEmpty } from "../domain/primitives.ts";
import { removeAnchors } from "../ledger/anchor.ts";
import { append } from "../ledger/append.ts";
import { ensureGravitasFolder, sessionFolder, type SessionRef } from "../ledger/layout.ts";
import { Files } from "../platform/files.ts";
import { Git } from "../platform/git.ts";
import { newContract } from "../policy/contract.ts";
import { prove, type ProveOptions } from "../task/prove.ts";
import { keepPrivately, loadProject } from "../task/tasks.ts";
import { entryOf, historyMark } from "../observe/git/history.ts";
import { type ManifestEntry, storeManifest } from "../observe/tree/manifest.ts";
import { copyPersonalRules, excludeReports } from "../observe/git/personal-ignores.ts";
import { type Snapshot, takeSnapshot } from "../observe/tree/snapshot.ts";
import { changesBetween, committedIds, type BranchComparison, type GitChange } from "../observe/git/branch.ts";
import { isReceipt } from "../domain/receipt-paths.ts";
import type { ProvenFile } from "./replay.ts";
import { sealSession } from "./seal.ts";
import { declaredReports } from "../policy/by-products.ts";

const isSubmodule = ({ before, after }: GitChange) => before.mode === "160000" || after.mode === "160000";

/** A snapshot holds neither a submodule's commit nor Gravitas's own config. */
const isUnseen = (change: GitChange) => isSubmodule(change) || change.path.startsWith(".gravitas/");

/** The files as they are, with the branch's changes undone. Built this way, converted line ends are no change. */
const treeAtFork = (snapshot: Snapshot, changes: ReadonlyArray<GitChange>) => {
  const tree = new Map<string, ManifestEntry>([...snapshot].filter(([, file]) => file.tracked));
  for (const { path, kind, before } of changes.filter((change) => !isUnseen(change))) {
    if (kind === "added") tree.delete(path);
    else tree.set(path, entryOf(before.mode, before.id));
  }
  return tree;
};

const unseenFile = Effect.fnUntraced(function* (root: string, change: GitChange) {
  const { path, kind } = change;
  if (kind === "deleted") return { path, blobs: [] } satisfies ProvenFile;
  const id = isSubmodule(change)
    ? yield* (yield* Git).answer(`${root}/${path}`, ["rev-parse", "HEAD"])
    : (yield* committedIds(root, [path])).get(path);
  return { path, blobs: [id ?? change.after.id] } satisfies ProvenFile;
});

/** A config that `init` has just written is in no diff until it is added. */
const untrackedConfig = Effect.fnUntraced(function* (root: string) {
  const paths = yield* (yield* Git).records(root, ["ls-files", "-oz", "--exclude-standard", "--", CONFIG_PATH]);
  return Array.from(yield* committedIds(root, paths), ([path, id]): ProvenFile => ({ path, blobs: [id] }));
});

const forget = Effect.fnUntraced(function* (session: SessionRef) {
  // A sandbox has no anchor, and may not look for one.
  yield* Effect.ignore(removeAnchors(session.root, [session.id]));
  yield* (yield* Files).remove(sessionFolder(session));
});

interface Options extends Pick<ProveOptions, "onProgress"> {
  readonly allowedTestChanges: ReadonlyArray<string>;
}

/**
 * Proves all that a branch has changed, as one task with no limit on its scope, and seals it. The session is forgotten
 * afterwards, so that it never passes for the workspace's latest.
 */
export const sealBranch = Effect.fnUntraced(function* ({ root, base, fork, head }: BranchComparison, options: Options) {
  const { allowedTestChanges, onProgress } = options;
  const branch = (yield* (yield* Git).answer(root, ["branch", "--show-current"])) || head.slice(0, 12);
  const session = { root, id: `branch-${branch.replace(/\W+/g, "-").slice(0, 60)}-${sha256(branch).slice(0, 6)}` };
  const project = { ...(yield* loadProject(root)), reviewRequired: undefined };
  const request = { objective: `The changes of ${branch} against ${base}`, scope: ["**"], criteria: [], checks: [] };
  const contract = { ...newContract(request, project, "person"), allowedTestChanges };

  yield* ensureGravitasFolder(root);
  yield* copyPersonalRules(root, "maybe-sandboxed");
  yield* excludeReports(root, declaredReports(project.validators), { areGlobs: true });
  const changes = (yield* changesBetween(root, [fork])).filter(({ path }) => !isReceipt(path));
  const unseen = [
    ...(yield* Effect.forEach(changes.filter(isUnseen), (change) => unseenFile(root, change))),
    ...(yield* untrackedConfig(root)),
  ];
  const snapshot = yield* takeSnapshot(root);
  const baseline = { tree: yield* storeManifest(root, treeAtFork(snapshot, changes)), ...(yield* historyMark(root)) };
  const waivers = allowedTestChanges.map((path) => `allow the checks in ${path} to be weakened`);
  // The baseline's content is all in git, so only the validators' secrets need keeping.
  yield* keepPrivately(root, contract, new Map(), project.validators);

  yield* forget(session);
  return yield* Effect.gen(function* () {
    yield* append(session, [{ type: "TaskStarted", contract, baseline, waivers: unlessEmpty(waivers) }]);
    yield* prove(session, { by: "seal", onProgress });
    return yield* sealSession(session, unseen);
  }).pipe(Effect.ensuring(Effect.ignore(forget(session))));
});
