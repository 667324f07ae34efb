import { posix } from "node:path";
import { matches } from "../../domain/globs.ts";
import type { Convention } from "./collected.ts";

export interface ValidatorCommand {
  readonly command: ReadonlyArray<string>;
  readonly cwd?: string;
  readonly origin?: string;
}

const INTERPRETER =
  /(?:^|\/)(?:node|tsx|ts-node|bun|deno|python[\d.]*|py|ruby|php|perl|(?:ba|z|da)?sh|pwsh|source)(?:\.exe)?$/;
const SEPARATOR = /^(?:&&|\|\||[;|])$/;
/** Words that stand between an interpreter and its script. */
const BEFORE_SCRIPT = /^(?:-(?!m$|-check$)|run$|tsx$|\w+=)/;
const PRODUCT_CODE = /(?:^|\/)(?:src|lib|app)\/|(?:^|\/)(?:index|main|cli|app|server)\.\w+$/;
const CHECKING_NAME = /test|spec|check|verif|valid|lint|smoke|repro|\bci\b/i;

/** The words of a command, those inside `sh -c "…"` included. */
export const wordsOf = (command: ReadonlyArray<string>): Array<string> =>
  command.flatMap((word, index) =>
    /^-\w?c$/.test(command[index - 1] ?? "") ? (word.match(/&&|\|\||[;|]|[^\s;|&"']+/g) ?? []) : [word],
  );

const pathFrom = (cwd: string | undefined, word: string) => posix.join(cwd ?? ".", word.replaceAll("\\", "/"));

/** The files that a command runs, as opposed to those that it inspects: `check.sh`, but not `eslint cart.js`. */
const scriptsOf = ({ command, cwd }: ValidatorCommand): Array<string> => {
  const scripts: Array<string> = [];
  let expectsScript = true;
  for (const word of wordsOf(command)) {
    if (SEPARATOR.test(word) || INTERPRETER.test(word)) expectsScript = true;
    else if (!BEFORE_SCRIPT.test(word)) {
      if (expectsScript) scripts.push(pathFrom(cwd, word));
      expectsScript = false;
    }
  }
  return scripts;
};

/** Whether `path` is a validator's own script. A check that runs the product itself does not make the product one. */
export const namedByValidator = (path: string, validators: ReadonlyArray<ValidatorCommand>): boolean => {
  const name = posix.basename(path);
  return validators.some(
    (validator) =>
      validator.command.some((word) => word.includes(name)) &&
      scriptsOf(validator).includes(path) &&
      (CHECKING_NAME.test(path) || (validator.origin !== "agent" && !PRODUCT_CODE.test(path))),
  );
};

const RUNNER =
  /(?:^|\/)(?:node|tsx|bun|deno|jest|vitest|mocha|ava|tap|playwright|python[\d.]*|pytest|go|ruby|rspec|phpunit)$/;
/** The word after one of these is the flag's own. */
const TAKES_VALUE = /^(?:--(?!(?:test|recursive|run)$)[\w-]+|-[rc])$/;

/** The folders, files and globs that the commands tell their runners to look in, such as `tests` in `pytest tests/`. */
const searchedPaths = (validators: ReadonlyArray<ValidatorCommand>): Array<string> =>
  validators.flatMap(({ command, cwd }) => {
    const paths: Array<string> = [];
    const words = wordsOf(command);
    let inRunner = false;
    for (const [index, word] of words.entries()) {
      if (SEPARATOR.test(word) || RUNNER.test(word)) inRunner = RUNNER.test(word);
      else if (inRunner && /^(?!-).*[/.]|^(?:tests|spec)$/.test(word) && !TAKES_VALUE.test(words[index - 1] ?? "")) {
        paths.push(pathFrom(cwd, word.replace(/\.\.\.$/, "")).replace(/\/$/, ""));
      }
    }
    return paths;
  });

const isGlob = (path: string) => /[*{]/.test(path);

/** Whether the validators' runners would find a file of tests. `existing` are the changed ones that the baseline has. */
export const reachOf = (
  validators: ReadonlyArray<ValidatorCommand>,
  { collected, collectedBy = {} }: Convention,
  existing: ReadonlyArray<string>,
): ((path: string) => boolean) => {
  const programs = validators.flatMap(({ command }) => wordsOf(command)).map((word) => word.replace(/.*[\\/]/, ""));
  const runners = Object.entries(collectedBy).filter(([word]) => programs.includes(word));
  const conventions = runners.length > 0 ? runners.map(([, pattern]) => pattern) : [collected];
  const isCollected = (path: string) => conventions.some((pattern) => pattern.test(path));

  const searched = searchedPaths(validators);
  const matchesGlob = matches(searched.filter(isGlob));
  const isNamed = (path: string) => searched.includes(path) || matchesGlob(path);
  const inFolder = (path: string) => searched.some((folder) => folder === "." || path.startsWith(`${folder}/`));
  // Where a validator names the place that these tests were in, its runner looks nowhere else.
  const confined = existing.some((path) => isNamed(path) || inFolder(path));
  return (path) => isNamed(path) || (isCollected(path) && (!confined || inFolder(path)));
};
