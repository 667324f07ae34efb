// What the shell text of a script or a Make recipe shows about running it.
import { reachableScripts, type Scripts } from "../analysis/weakening/scripts.ts";

/** A script with its `pre` and `post` hooks and the scripts that it calls. It is "" where there is none of that name. */
export const wholeScript = (scripts: Scripts, name: string): string =>
  [...reachableScripts(scripts, [name]).values()].join(" && ");

/** The commands of a script. A `cd` stays with the command after it. */
export const stepsOf = (script: string): Array<string> =>
  script
    .replace(/(\bcd [^&;|]+)(?:&&|;)/g, "$1 ")
    .split(/&&|\|\||[;()]/)
    .map((step) => step.trim());

/** Whether a script runs the script `name` as it stands, and fails with it. */
export const failsWith = (script: string, name: string): boolean =>
  !/[|;]|(?<!&)&(?!&)/.test(script) &&
  stepsOf(script).some((step) => /^(?:npm run|(?:pnpm|yarn|bun)(?: run)?) (\S+)$/.exec(step)?.[1] === name);

const ONLY_TALKS = /^(?:(?:echo\b[^&;|]*|true|exit \d|:)(?:\s*(?:&&|;)\s*|$))*$/;

/** Whether a script is missing, is npm's placeholder, or runs nothing that could fail. */
export const doesNothing = (scripts: Scripts, name: string): boolean => {
  const body = scripts.get(name);
  if (body === undefined || body.includes("no test specified")) return true;
  return [`pre${name}`, name, `post${name}`].every((each) => ONLY_TALKS.test(scripts.get(each) ?? ""));
};

const NEVER_ENDS = [
  /--watch(?:All)?(?![\w-]|[= ]false)/,
  /\b(?:tsc|mocha|vitest|ava)\b[^&;|]* -w\b/,
  /\b(?:vitest|playwright)\b[^&;|]* --ui\b/,
  /(?<![\w./-])(?:nodemon|watchexec|ptw|vitest (?:watch|dev)|cargo watch|cypress open)(?![\w./-])/,
];
/** Commands that start a server or a watcher for the tests, and stop it afterwards. */
const STOPS_ITS_SERVER = /\bstart-(?:server-and-)?test\b|\s(?:--kill-others|--race)\b|\bconcurrently\b[^&;|]* -k\b/;

export const neverEnds = (script: string): boolean =>
  NEVER_ENDS.some((pattern) => pattern.test(script)) && !STOPS_ITS_SERVER.test(script);

export const updatesSnapshots = (script: string): boolean =>
  /\b(?:jest|vitest)\b[^&;|]* (?:-u|--update|--updateSnapshot)(?![\w=-])/.test(script);

export const rewritesFiles = (script: string): boolean => /--(?:fix|write|apply)\b/.test(script);

/** Runners that may watch, each with the flags that tell it to run once. */
const RUN_ONCE: ReadonlyArray<readonly [watcher: RegExp, flags: ReadonlyArray<string>]> = [
  [/(?<![\w:-])vitest(?![\w.-])(?!.*\brun\b)/, ["--run"]],
  [/\b(?:jest|(?:react-scripts|craco) test)\b.* --watch(?:All)?(?![\w-]|[= ]false)/, ["--no-watch", "--no-watchAll"]],
  [/\bmocha\b.* (?:-w|--watch)(?![\w-])/, ["--no-watch"]],
  [/\bkarma start\b(?!.*--single-run)/, ["--single-run"]],
  [/\bng test\b(?!.*watch)/, ["--no-watch"]],
];

/** The flags with which a script ends, or `undefined` if none can make it. They reach only its last command. */
export const flagsToRunOnce = (scripts: Scripts, name: string): ReadonlyArray<string> | undefined => {
  const last = stepsOf(scripts.get(name) ?? "").at(-1) ?? "";
  const flags = RUN_ONCE.find(([watcher]) => watcher.test(last))?.[1];
  const script = wholeScript(scripts, name);
  return neverEnds(flags ? script.replace(last, "") : script) ? undefined : (flags ?? []);
};
