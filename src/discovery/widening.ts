// A guessed runner misses the tests that the project's own runs reach through a flag, such as its doctests.
import { type Step, stepsIn } from "../analysis/scripts/steps.ts";
import { toolOf } from "../analysis/scripts/tools.ts";
import { unwrapped } from "../analysis/scripts/wrappers.ts";
import { parseArguments } from "../analysis/shell/flags.ts";
import { type Argv, type Check, isGuess } from "./check.ts";
import type { Folder } from "./folder.ts";
import { stepsOfCommand } from "./steps.ts";

/** Only flags that add tests are taken over, so that editing a workflow cannot narrow the checks. */
const WIDENING: Readonly<Record<string, string>> = {
  pytest: "--doctest-modules --doctest-glob --doctest-plus",
  "cargo:test": "--all-features",
};
const VALUED = "--doctest-glob -k -m -n -p -c -o -W --cov --cov-report --ignore --junitxml --rootdir";

/** A command of the project's own, with what it comes down to. */
interface OwnRun {
  readonly check: Pick<Check, "provenance">;
  readonly steps: ReadonlyArray<Step>;
}

const widened = (folder: Folder, suite: Check, runs: ReadonlyArray<OwnRun>): Array<Check> => {
  const [runner = ""] = stepsOfCommand(folder, suite.command).map((step) => toolOf(step).name);
  const widening = WIDENING[runner]?.split(" ") ?? [];
  const isSameRunner = (step: Step) => toolOf(step).name === runner && !step.folder?.match(/[^./]/);
  const run = runs
    .flatMap(({ check: { provenance }, steps }) =>
      steps.filter(isSameRunner).map((step) => {
        const { flags, operands } = parseArguments(toolOf(step).args, { valued: VALUED });
        return { flags, operands, provenance };
      }),
    )
    .find(({ flags }) => flags.some(({ name }) => widening.includes(name)));
  if (run === undefined || suite.command.some((word) => widening.includes(word))) return [suite];

  const flags = run.flags
    .filter(({ name }) => widening.includes(name))
    .map(({ name, value }) => (value === undefined ? name : `${name}=${value}`));
  const paths = run.operands.filter((path) => folder.find(path.replace(/^\.\//, "").replace(/\/.*/, "")));
  const check: Check = { ...suite, command: [...suite.command, ...flags], provenance: run.provenance };
  if (paths.length === 0) return [check];

  // A run of some paths alone may leave out tests that the guess has. So the guess stays, and keeps the test folder.
  const sources = paths.filter((path) => !/^(?:\.\/)?tests?(?:\/|$)/.test(path));
  const command: Argv = [...check.command, ...(sources.length > 0 ? sources : paths)];
  return [suite, { ...check, id: "doctests", command, only: undefined }];
};

/** Gives each guessed suite the flags with which these runs reach more of its tests. */
export const widenedBy = (folder: Folder, runs: ReadonlyArray<OwnRun>, checks: ReadonlyArray<Check>): Array<Check> =>
  checks.flatMap((check) => (isGuess(check) ? widened(folder, check, runs) : [check]));

const TOX_COMMANDS = /^\[testenv\]\n(?:(?!\[).*\n)*?commands *=(.*(?:\n[ \t]+.*)*)/m;

/** tox builds an environment for each Python, which is too much for every change. Its flags still count. */
export const toxRun = (folder: Folder): OwnRun => {
  const commands = TOX_COMMANDS.exec(folder.text("tox.ini"))?.[1] ?? "";
  const plain = commands.replace(/\{env_?site_?packages_?dir\}\/|\{tox_?(?:inidir|root)\}\/|\{posargs[^}]*\}/g, "");
  return {
    check: { provenance: "tox.ini" },
    steps: stepsIn(plain.replace(/\{env_?python\}/g, "python")).flatMap(unwrapped),
  };
};
