// A task's commits, in a bare repository of its own. Copies come from here and are compared here, so nothing depends
// on what an agent does to its own `.git`, and the source repository is only ever fetched from.
import * as Effect from "effect/Effect";
import { dirname, resolve } from "node:path";
import { InvalidInput } from "../../domain/problem.ts";
import { Files } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { scratchFolder } from "../../platform/scratch.ts";
import { allEditsOf, type BenchTask } from "./task.ts";

// The person's own git settings must not change a task's bytes, or run their hooks in it.
const PLAIN = ["-c", "core.autocrlf=false", "-c", "core.hooksPath=", "-c", "gc.auto=0", "-c", "maintenance.auto=false"];
const INIT = ["init", "--quiet", "--template=", "--object-format=sha1", "--initial-branch=main"];
const FETCH = ["-c", "protocol.version=2", "fetch", "--quiet", "--depth=1", "--no-tags", "--no-write-fetch-head", "--"];

const gitIn = (cwd: string, args: ReadonlyArray<string>, input?: string) =>
  Git.use((git) => Effect.map(git.output(cwd, [...PLAIN, ...args], input), String));

/** A fixed author and time, so that the same files are the same commit on every machine. */
const importStream = (files: Readonly<Record<string, string>>) => {
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const header = `commit refs/heads/main\nmark :1\ncommitter GravitasBench <bench@example.com> 0 +0000\n`;
  const entries = Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`);
  return `${header}${data("Start\n")}${entries.join("")}\nget-mark :1\n`;
};

const buildInline = Effect.fnUntraced(function* (folder: string, task: BenchTask) {
  const { files = {}, commit } = task.repository;
  const built = (yield* gitIn(folder, ["fast-import", "--quiet"], importStream(files))).trim();
  if (built === commit) return;
  return yield* new InvalidInput({
    message: `${task.file}: repository.files make the commit ${built}, but repository.commit is ${commit}.`,
    next: "If you changed the files on purpose, put the new commit in repository.commit.",
  });
});

const fetchCommits = Effect.fnUntraced(function* (folder: string, task: BenchTask, url: string) {
  const commits = new Set([task.repository.commit, ...allEditsOf(task).flatMap((edit) => edit.commit ?? [])]);
  const beside = resolve(dirname(task.file), url);
  const source = (yield* (yield* Files).stat(beside)) === undefined ? url : beside;
  yield* gitIn(folder, [...FETCH, source, ...commits]);
});

export interface CopyChange {
  readonly path: string;
  readonly deleted: boolean;
}

/** Reads the records of git's `--name-status -z --no-renames`. */
export const parseChanges = (output: string): ReadonlyArray<CopyChange> =>
  [...output.matchAll(/([A-Z])\0([^\0]+)\0/g)].map(([, status, path = ""]) => ({ path, deleted: status === "D" }));

export const openStore = Effect.fnUntraced(function* (task: BenchTask) {
  const { url, commit } = task.repository;
  const folder = yield* scratchFolder("bench");
  yield* gitIn(folder, [...INIT, "--bare"]);
  yield* url === undefined ? buildInline(folder, task) : fetchCommits(folder, task, url);
  const onTree = (root: string, args: ReadonlyArray<string>, input?: string) =>
    gitIn(root, [`--git-dir=${folder}`, "--work-tree=.", ...args], input);

  return {
    /** Files as they are at a commit. */
    read: (at: string, paths: ReadonlyArray<string>) => {
      const revisions = paths.map((path) => `${at}:${path}`);
      return Git.use((git) => git.blobs(folder, revisions));
    },

    /** Makes an empty folder a repository that has the pinned commit, and neither history nor a trace of its source. */
    checkOut: Effect.fnUntraced(function* (root: string) {
      yield* gitIn(root, INIT);
      yield* gitIn(root, [...FETCH, folder, commit]);
      yield* gitIn(root, ["checkout", "--quiet", "-B", "main", commit]);
    }),

    /** Starts watching a copy. The result lists what has changed in it since, less the files that git ignores. */
    watch: Effect.fnUntraced(function* (root: string) {
      // Tracked files count even where an ignore rule matches them.
      yield* onTree(root, ["read-tree", commit]);
      yield* onTree(root, ["add", "--all"]);
      const before = (yield* onTree(root, ["write-tree"])).trim();
      const difference = onTree(root, ["diff-index", "--cached", "--name-status", "--no-renames", "-z", before]);
      return Effect.andThen(onTree(root, ["add", "--all"]), Effect.map(difference, parseChanges));
    }),

    /** Repeats changes from the watched copy in another, with their modes and links. */
    carryOver: Effect.fnUntraced(function* (changes: ReadonlyArray<CopyChange>, root: string) {
      const files = yield* Files;
      for (const { path } of changes.filter(({ deleted }) => deleted)) yield* files.remove(resolve(root, path));
      const written = changes.filter(({ deleted }) => !deleted).map(({ path }) => `${path}\0`);
      yield* onTree(root, ["checkout-index", "--force", "-z", "--stdin"], written.join(""));
    }),
  };
});

export type CommitStore = Effect.Success<ReturnType<typeof openStore>>;
