import * as Array from "effect/Array";
import { posix } from "node:path";
import { isTestFile, isTestSide } from "../../analysis/tests/paths.ts";
import type { CopyChange } from "../tasks/store.ts";
import type { TaskFile } from "../tasks/task.ts";

/** In a test command, the word that stands for one test file. */
const FILE_WORD = "%file";

interface HarvestedCommit {
  readonly id: string;
  readonly parent: string;
  readonly date: string;
  readonly message: string;
  readonly changes: ReadonlyArray<CopyChange>;
}

export interface HarvestSource extends Pick<TaskFile, "setup" | "timeoutSeconds"> {
  /** Where to fetch from. */
  readonly url: string;
  readonly origin: string;
  readonly test: TaskFile["check"];
}

export interface Draft {
  readonly task: TaskFile;
  /** By name, the commands that may become its requirements and its regression checks. */
  readonly commands: Readonly<Record<string, TaskFile["check"]>>;
}

/** Trailers name people, and are no part of the request. */
const withoutTrailers = (message: string) => message.replace(/^(?:[\w-]+-by|Cc|Change-Id): .*$/gim, "").trim();

/** The outermost folders around the files. The files alone would give the solution away. */
const scopeOf = (paths: ReadonlyArray<string>) => {
  const places = Array.dedupe(paths.map((path) => (path.includes("/") ? posix.dirname(path) : path)));
  return places.filter((place) => !places.some((other) => place.startsWith(`${other}/`)));
};

const commandsOf = ([program, ...args]: HarvestSource["test"], testFiles: ReadonlyArray<string>) => {
  if (!args.includes(FILE_WORD)) return { "the tests pass": [program, ...args] as const };
  const commandFor = (file: string) => {
    const word = file.startsWith("-") ? `./${file}` : file;
    return [program, ...args.map((each) => (each === FILE_WORD ? word : each))] as const;
  };
  return Object.fromEntries(testFiles.map((file) => [`${file} passes`, commandFor(file)]));
};

/** The task that a commit might be, if it changes both tests and something else. Running it decides. */
export const draftOf = (commit: HarvestedCommit, source: HarvestSource): Draft | undefined => {
  const { id, parent, date, message, changes } = commit;
  const edits = changes.map(({ path }) => ({ path, commit: id }));
  const testFiles = changes.filter(({ path, deleted }) => !deleted && isTestFile(path)).map(({ path }) => path);
  const hidden = edits.filter(({ path }) => isTestSide(path));
  const scope = scopeOf(changes.map(({ path }) => path));
  const commands = commandsOf(source.test, testFiles);
  const changesBoth = hidden.length > 0 && hidden.length < edits.length;
  if (!changesBoth || Object.keys(commands).length === 0) return undefined;
  if (!Array.isArrayNonEmpty(edits) || !Array.isArrayNonEmpty(scope)) return undefined;
  const [program, ...args] = source.test;
  const task: TaskFile = {
    lane: "harvested",
    kind: "core",
    prompt: withoutTrailers(message),
    scope,
    repository: { url: source.url, commit: parent },
    provenance: { origin: source.origin, commit: id, date },
    setup: source.setup,
    check: [program, ...args.filter((word) => word !== FILE_WORD)],
    timeoutSeconds: source.timeoutSeconds,
    hidden: { files: hidden, requirements: commands },
    solution: edits,
  };
  return { task, commands };
};
