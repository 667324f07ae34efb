// How a runner was started, in a form that starts it again in the workspace or in any copy of it.
import { relative } from "node:path";
import type { ValidatorConfig } from "../../domain/config.ts";
import { withSlashes } from "../../domain/paths.ts";
import type { Variables } from "../../platform/environment.ts";
import type { Start } from "./records.ts";

/** Its `env` may hold secrets, so it is never recorded. */
export interface RunnerLaunch {
  readonly runner: string;
  readonly command: ValidatorConfig["command"];
  readonly cwd: string;
  readonly env?: Readonly<Record<string, string>>;
}

/** Stands in a launch for the folder that it is run in. */
const ROOT = "${gravitas:root}";

/** What a shell, make or a coverage wrapper sets for its own use. */
const PASSING = /^(?:_|PWD|OLDPWD|SHLVL|MAKE\w+|MFLAGS|NODE_V8_COVERAGE|NYC_\w+|NODE_PRELOAD_\w+|NODE_CHANNEL_\w+)$/;

const mapWords = (
  { command: [program, ...args], env }: Pick<ValidatorConfig, "command" | "env">,
  change: (word: string) => string,
) => ({
  command: [change(program), ...args.map(change)] as const,
  env: env && Object.fromEntries(Object.entries(env).map(([name, value]) => [name, change(value)])),
});

/** `given` are the variables that the validator's command started with. */
export const launchOf = (root: string, validator: ValidatorConfig, given: Variables, start: Start): RunnerLaunch => {
  const added = Object.entries(start.env).filter(([name, value]) => value !== given[name] && !PASSING.test(name));
  const env = { ...validator.env, ...Object.fromEntries(added) };
  // A folder beside the root may have a name that starts with the root's.
  const portable = (word: string) =>
    word.split(root).reduce((text, rest) => text + (/^[\w.-]/.test(rest) ? root : ROOT) + rest);
  const cwd = withSlashes(relative(root, start.cwd)) || ".";
  return { runner: start.runner, cwd, ...mapWords({ command: start.command, env }, portable) };
};

/** A validator that was made from a launch, as it runs in `root`. */
export const placedIn = (root: string, validator: ValidatorConfig): ValidatorConfig => ({
  ...validator,
  ...mapWords(validator, (word) => word.replaceAll(ROOT, () => root)),
});
