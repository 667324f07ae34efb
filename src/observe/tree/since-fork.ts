// How the working tree differs from a branch's merge base, as git would commit it. `git diff` will not do: it rewrites
// the index, leaves out untracked files, and believes `--assume-unchanged`.
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { blobId } from "../../domain/digest.ts";
import { ancestors } from "../../domain/paths.ts";
import { Refusal } from "../../domain/problem.ts";
import { someOf } from "../../domain/text.ts";
import type { Change } from "../../domain/verdict.ts";
import { putObject } from "../../ledger/objects.ts";
import { isReadable } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { isUtf8Name } from "../../platform/names.ts";
import { type BranchComparison, committedIds, filesAt, INDEX } from "../git/branch.ts";
import { entryOf } from "../git/history.ts";
import { hasGit } from "../git/repository.ts";
import { isAsStaged, type Staged, stagedFiles } from "../git/staged.ts";
import { MOST_KEPT_BYTES } from "./baseline.ts";
import type { ChangeSince } from "./changes.ts";
import type { ManifestEntry } from "./manifest.ts";
import type { Snapshot, SnapshotFile } from "./snapshot.ts";

type Entries = ReadonlyMap<string, ReturnType<typeof entryOf>>;

const entriesAt = (root: string, commit: string) =>
  Effect.map(
    filesAt(root, commit),
    (files): Entries => new Map(Array.from(files, ([path, { mode, id }]) => [path, entryOf(mode, id)])),
  );

const isOurs = (path: string) => path.startsWith(".gravitas/");

const changeOf = (path: string, hadIt: boolean, content: string | undefined): Change => {
  const kind = hadIt ? "modified" : "added";
  return { path, kind: content === undefined ? "deleted" : kind, content, by: "other" };
};

/** The id that each file has in git, which differs from that of its bytes where git converts or filters it. */
const idsInGit = Effect.fnUntraced(function* (
  root: string,
  files: ReadonlyArray<SnapshotFile>,
  staged: ReadonlyMap<string, Staged>,
) {
  const ids = new Map<string, string | undefined>();
  const unknown: Array<string> = [];
  for (const { path, content, indexed, mode, conflicted } of files) {
    const onDisk = `${root}/${path}`;
    if (content === indexed || mode === "link" || !isReadable(onDisk)) ids.set(path, content);
    else if (!conflicted && (yield* isAsStaged(onDisk, staged.get(path)))) ids.set(path, indexed);
    else unknown.push(path);
  }
  return new Map([...ids, ...(yield* committedIds(root, unknown))]);
});

/** The paths whose attributes make a checkout differ from the blob. */
const filteredAmong = Effect.fnUntraced(function* (root: string, paths: ReadonlyArray<string>) {
  if (paths.length === 0) return new Set<string>();
  const args = ["check-attr", "-z", "--stdin", "filter", "eol", "ident", "working-tree-encoding"];
  const records = yield* (yield* Git).records(root, args, paths.map((path) => `${path}\0`).join(""));
  const converting = Arr.chunksOf(records, 3).filter(
    ([, , value = ""]) => !["unspecified", "unset", "lf"].includes(value),
  );
  return new Set(converting.map(([path]) => path));
});

/** The file as a checkout would write it, kept among the objects so that a trial can put it back. */
const checkedOut = Effect.fnUntraced(function* (root: string, path: string, entry: ManifestEntry) {
  if (entry.mode === "link" || !isUtf8Name(path)) return entry;
  const { exitCode, stdout } = yield* (yield* Git).run(root, [
    "cat-file",
    "--filters",
    `--path=${path}`,
    entry.content,
  ]);
  if (exitCode !== 0 || blobId(stdout) === entry.content) return entry;
  yield* putObject(root, blobId(stdout), stdout);
  return { mode: entry.mode, content: blobId(stdout) };
});

/** Tells the files of a submodule, or of another repository that lies in this one. Blocking. */
const inOtherRepository = (root: string) => {
  const known = new Map<string, boolean>([[".", false]]);
  const isRepository = (folder: string) => {
    if (!known.has(folder)) known.set(folder, isReadable(`${root}/${folder}/.git`));
    return known.get(folder) === true;
  };
  return ({ path, indexed }: SnapshotFile) => indexed === undefined && ancestors(path).slice(1).some(isRepository);
};

/** The commit that a submodule is at. With edits of its own it is at none, and gets an id that no commit has. */
const submoduleState = Effect.fnUntraced(function* (folder: string, pinned: string) {
  if (!isUtf8Name(folder) || !(yield* hasGit(folder))) return pinned;
  const git = yield* Git;
  const head = (yield* git.answer(folder, ["rev-parse", "HEAD"])) ?? pinned;
  const edits = yield* git.answer(folder, ["status", "--porcelain", "--untracked-files=no"]);
  return edits ? blobId(Buffer.from(`${head} ${edits}`)) : head;
});

/** The changes that no snapshot holds: to a submodule, and to Gravitas's own folder. Their content is git's id. */
const unlistedChanges = Effect.fnUntraced(function* (root: string, atFork: Entries, index: Entries) {
  const listed = yield* (yield* Git).records(root, ["ls-files", "-coz", "--exclude-standard", "--", ".gravitas/"]);
  const now = yield* committedIds(
    root,
    listed.filter((path) => isReadable(`${root}/${path}`)),
  );
  for (const [path, { isSubmodule, content }] of index) {
    if (isSubmodule) now.set(path, yield* submoduleState(`${root}/${path}`, content));
  }
  const earlier = [...atFork].filter(([path, { isSubmodule }]) => isOurs(path) || (isSubmodule && !index.has(path)));
  return [...new Set([...now.keys(), ...earlier.map(([path]) => path)])]
    .filter((path) => now.get(path) !== atFork.get(path)?.content)
    .map((path) => changeOf(path, atFork.has(path), now.get(path)));
});

/** Reads the merge base once, and gives a function that compares a snapshot with it. */
export const changesSinceFork = Effect.fnUntraced(function* ({ root, fork }: BranchComparison) {
  const [atFork, index] = yield* Effect.all([entriesAt(root, fork), entriesAt(root, INDEX)], { concurrency: 2 });
  const staged = yield* stagedFiles(root, []);
  const isLeftOut = (path: string) => staged.get(path)?.isSparse === true && !isReadable(`${root}/${path}`);
  const outOfSight = [...index].filter(
    ([path, { content }]) => content !== atFork.get(path)?.content && isLeftOut(path),
  );
  if (outOfSight.length > 0) {
    const message = `The branch changes ${someOf(outOfSight.map(([path]) => path))}, which this sparse checkout leaves out.`;
    return yield* new Refusal({ message, next: "Run `git sparse-checkout disable`, then try again." });
  }
  const diskHasModes = (yield* (yield* Git).answer(root, ["config", "--bool", "core.fileMode"])) !== "false";
  const modeOf = ({ path, mode }: SnapshotFile) => (diskHasModes ? mode : (index.get(path)?.mode ?? mode));
  const isElsewhere = inOtherRepository(root);
  const fileAtFork = (path: string): ManifestEntry | undefined =>
    isOurs(path) || atFork.get(path)?.isSubmodule ? undefined : atFork.get(path);
  const converted = new Map<string, ManifestEntry>();

  return Effect.fnUntraced(function* (snapshot: Snapshot) {
    const files = [...snapshot.values()].filter((file) => !isElsewhere(file));
    const differing = files.filter(({ path, content }) => (fileAtFork(path)?.content ?? content) !== content);
    const ids = yield* idsInGit(root, differing, staged);
    const isConverted = ({ path, content }: SnapshotFile) => (ids.get(path) ?? content) !== content;
    const hasChanged = (file: SnapshotFile) => {
      const before = fileAtFork(file.path);
      return before?.content !== (ids.get(file.path) ?? file.content) || before.mode !== modeOf(file);
    };
    const present = new Set(files.map(({ path }) => path));
    const gone = [...atFork.keys()].filter((path) => fileAtFork(path) && !present.has(path) && !isLeftOut(path));

    const changes: Array<ChangeSince> = [];
    const add = Effect.fnUntraced(function* (path: string, content: string | undefined, mayBeConverted: boolean) {
      const entry = fileAtFork(path);
      if (entry && mayBeConverted && !converted.has(path)) converted.set(path, yield* checkedOut(root, path, entry));
      changes.push({ ...changeOf(path, entry !== undefined, content), before: converted.get(path) ?? entry });
    });
    for (const file of files.filter(hasChanged)) {
      yield* add(file.path, file.content, isConverted(file) && file.size <= MOST_KEPT_BYTES);
    }
    const [filtered, convertsAny] = [yield* filteredAmong(root, gone), differing.some(isConverted)];
    for (const path of gone) yield* add(path, undefined, convertsAny || filtered.has(path));
    return { changes, unlisted: yield* unlistedChanges(root, atFork, index) };
  });
});
