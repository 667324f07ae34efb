import type { ValidatorConfig } from "../domain/config.ts";
import { commandLine } from "../domain/text.ts";

export type Argv = ValidatorConfig["command"];

/** A check that a project has. */
export interface Check extends ValidatorConfig {
  readonly kind: "test" | "lint" | "typecheck";
  /** What in the project shows that it has this check. */
  readonly provenance: string;
  /**
   * Whether it becomes a validator without the person choosing it. A validator that was red before the task blocks
   * honest work, so a linter is adopted only where the project declares a script for it.
   */
  readonly adopted: boolean;
  /** Where the project declares the command itself, as a script or a target: the shell text of all that it runs. */
  readonly script?: string;
  /** An adopted check runs these tests too, so this one is not adopted. */
  readonly isCovered?: boolean;
  /** A suggestion for a project with no other tests, which `init --add-checks` takes up. */
  readonly isOffered?: boolean;
  /** It is the project's own entry, and would be adopted if this machine had the program that starts it. */
  readonly lacksLauncher?: boolean;
  /** The command that runs only some test files, where the runner has one. */
  readonly only?: (testFiles: ReadonlyArray<string>) => Argv;
  /** Tells the test files that `only` takes. */
  readonly testFiles?: RegExp;
}

/** A test command that becomes a validator. */
export const isSuite = ({ kind, adopted }: Check): boolean => kind === "test" && adopted;

/** A runner that the project's files point to, as opposed to a command that the project declares. */
export const isGuess = (check: Check): boolean =>
  isSuite(check) && check.script === undefined && check.cwd === undefined;

export const sameRun = (one: ValidatorConfig, other: ValidatorConfig): boolean =>
  commandLine(one.command) === commandLine(other.command) && one.cwd === other.cwd;

export const testCheck = (id: string, command: Argv, provenance: string, only?: Check["only"]): Check => ({
  id,
  kind: "test",
  command,
  provenance,
  adopted: true,
  only,
});

/** A test command that can also be given the files to run. */
export const takingFiles = (id: string, command: Argv, provenance: string): Check =>
  testCheck(id, command, provenance, (files) => [...command, ...files]);

/** A check of a package or a subproject, as the root sees it. */
export const inFolder = (check: Check, cwd: string, id: string): Check => ({
  ...check,
  id,
  cwd,
  // CI's files lie at the root.
  provenance: /^\.git(?:hub|lab)/.test(check.provenance) ? check.provenance : `${cwd}/${check.provenance}`,
});

/** Says which language's tests these checks run, for a project that has several. */
export const forFiles = (testFiles: RegExp, checks: ReadonlyArray<Check>): Array<Check> =>
  checks.map((check) => ({ ...check, testFiles }));

/** A check that `validators` lists, for the person to add to the config if they want it. */
export const suggestion = (id: string, kind: Check["kind"], command: Argv, provenance: string): Check => ({
  id,
  kind,
  command,
  provenance,
  adopted: false,
});
