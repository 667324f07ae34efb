// A runner is started again as it was seen to start. By then a shell had turned `test/*.js` into the files of that time.
import { posix } from "node:path";
import { isHelper, isTestFile } from "../analysis/tests/paths.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import type { Edits, TrialRun } from "./lab.ts";

type Launch = TrialRun["launches"][number];

const LOADS_FILE = /^(?:-r|-c|--require|--import|--loader|--file|--config)$/;

const endingOf = (path: string) => posix.basename(path).replace(/^[^.]*/, "");

/** The launch, without the test files that the edits remove and with those that they bring back. None if no file is left. */
export const launchAfter = (edits: Edits, snapshot: Snapshot, launch: Launch): Array<Launch> => {
  const { cwd, command } = launch;
  const [program, ...args] = command;
  const pathOf = (word: string) => posix.join(cwd, word);
  const named = args.filter(
    (word, index) => isTestFile(word) && snapshot.has(pathOf(word)) && !LOADS_FILE.test(args[index - 1] ?? ""),
  );
  if (named.length === 0) return [launch];

  const gone = named.filter((word) => edits.has(pathOf(word)) && edits.get(pathOf(word))?.bytes === undefined);
  const isLikeNamed = (path: string) =>
    named.some((word) => endingOf(word) === endingOf(path) && posix.dirname(pathOf(word)) === posix.dirname(path));
  const back = [...edits]
    .filter(([path, { bytes }]) => bytes && !snapshot.has(path) && !isHelper(path) && isLikeNamed(path))
    .map(([path]) => posix.relative(posix.resolve("/", cwd), `/${path}`));
  if (gone.length === named.length && back.length === 0) return [];
  return [{ ...launch, command: [program, ...args.filter((word) => !gone.includes(word)), ...back] }];
};
