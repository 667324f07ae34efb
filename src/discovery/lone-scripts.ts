// A small project may have no runner, and only a script such as `smoke_test.py` that fails when something is wrong.
import { posix } from "node:path";
import { type Argv, type Check, suggestion } from "./check.ts";
import { isFit } from "./fitness.ts";
import { type Folder, TEST_SCRIPT } from "./folder.ts";
import { pythonScriptCommand } from "./python.ts";
import { stepsOfCommand } from "./steps.ts";

const commandFor = (folder: Folder, path: string): Argv | undefined => {
  if (/\.py$/i.test(path)) return pythonScriptCommand(folder, path);
  if (/\.[cm]?js$/i.test(path)) return ["node", path];
  if (/\.rb$/i.test(path)) return ["ruby", path];
  const text = folder.text(path);
  if (text.startsWith("#!") && folder.canRun(`./${path}`)) return [`./${path}`];
  return /\.sh$/i.test(path) ? [/^#!.*\bsh\b/.test(text) ? "sh" : "bash", path] : undefined;
};

/** More than this many are the files of a runner that was not found, and not scripts that stand alone. */
const MOST_SCRIPTS = 3;

/** Nothing says what such a script needs or does, so the person decides whether it is a check. */
export const loneScripts = (folder: Folder): Array<Check> => {
  const scripts = folder.entries.filter((path) => TEST_SCRIPT.test(path) && folder.text(path) !== "");
  return (scripts.length > MOST_SCRIPTS ? [] : scripts).flatMap((path) => {
    const command = commandFor(folder, path);
    if (command === undefined || !isFit(stepsOfCommand(folder, command))) return [];
    return [{ ...suggestion(posix.parse(path).name, "test", command, path), isOffered: true }];
  });
};
