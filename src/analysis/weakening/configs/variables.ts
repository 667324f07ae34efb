// Variables through which a runner is told to run fewer tests, or to forgive their failure.
import { wordsIn } from "../../scripts/steps.ts";
import { maskSecrets } from "../../secrets/mask.ts";
import { isOneOf, lookupIn } from "../../shell/flags.ts";
import { type Argument, argumentsFor } from "./flags.ts";
import type { Effect, Setting } from "./settings.ts";

/** Variables that hold more flags for a tool. */
const TOOLS = {
  PYTEST_ADDOPTS: "pytest",
  GOFLAGS: "go:test",
  NODE_OPTIONS: "node:test",
  MOCHA_OPTIONS: "mocha",
  "MAVEN_ARGS MAVEN_OPTS MAVEN_CONFIG JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS": "mvn",
  "MAKEFLAGS GNUMAKEFLAGS": "make",
  SPEC_OPTS: "rspec",
};
const toolOf = lookupIn<string>([TOOLS]);

/** Variables that do harm with any value that does not mean "off". */
const EFFECTS: Record<string, Effect> = {
  "TOXENV TOX_SKIP_ENV NOXSESSION TESTOPTS TAP_GREP TAP_ONLY TESTBRIDGE_TEST_ONLY": "excludes",
  "UPDATE_SNAPSHOT UPDATE_SNAPSHOTS UPDATE_SNAPS UPDATE_GOLDEN UPDATE_EXPECT SNAPSHOT_UPDATE TAP_SNAPSHOT": "forgives",
  "INSTA_UPDATE INSTA_FORCE_PASS TRYBUILD SNAPSHOTS NEXTEST_RETRIES PYTHONOPTIMIZE": "forgives",
};
const effectOf = lookupIn([EFFECTS]);

const NPM_SETTINGS = ["npm_config_script_shell", "npm_config_if_present", "npm_config_node_options"];

/** The variables that this file knows, in their usual spellings. Cargo's runner has a name for each target, and is left out. */
export const NARROWING_VARIABLES: ReadonlyArray<string> = [
  ...Object.keys({ ...TOOLS, ...EFFECTS }).flatMap((names) => names.split(" ")),
  ...NPM_SETTINGS.flatMap((name) => [name, name.toUpperCase()]),
];

const IS_OFF = /^(?:0|false|no|never|auto|new|verify|)$/i;
const IS_SHELL = /(?:sh|pwsh|powershell|cmd)(?:\.exe)?$/i;

const wholeEffectOf = (name: string, value: string): Effect | undefined => {
  if (IS_OFF.test(value)) return undefined;
  if (/^npm_config_script[_-]shell$/i.test(name)) return IS_SHELL.test(value) ? undefined : "forgives";
  if (/^npm_config_if[_-]present$/i.test(name)) return "forgives";
  // Cargo hands each test binary to this program, which need not run it.
  if (/^CARGO_TARGET_\w+_RUNNER$/.test(name))
    return /^(?:\S*\/)?(?:true|echo|:)(?: |$)/.test(value) ? "forgives" : undefined;
  if (name === "TESTOPTS") return /(?:^| )(?:-n|-e|--name|--exclude)/.test(value) ? "excludes" : undefined;
  return effectOf(name);
};

const flagsToolOf = (name: string) => toolOf(/^npm_config_node[_-]options$/i.test(name) ? "NODE_OPTIONS" : name);

/** Make writes its one-letter flags as one word with no dash. */
const wordsOf = (tool: string, value: string): Array<string> =>
  wordsIn(value).flatMap((word, index) =>
    tool === "make" && (index === 0 ? /^-?[a-z]+$/ : /^-[a-z]+$/).test(word)
      ? Array.from(word.replace("-", ""), (letter) => `-${letter}`)
      : [word],
  );

/** Only pytest and Mocha take paths from a variable. */
const narrows = (tool: string, { name, effect }: Argument) =>
  isOneOf(effect, "includes excludes forgives") && (name !== undefined || isOneOf(tool, "pytest mocha"));

export const settingsOfVariables = (variables: Readonly<Record<string, string>>): Array<Setting> =>
  Object.entries(variables).flatMap(([variable, value]): Array<Setting> => {
    const tool = flagsToolOf(variable);
    const whole = wholeEffectOf(variable, value);
    if (tool === undefined) return whole ? [{ name: `the variable ${variable}`, effect: whole, values: [value] }] : [];
    return argumentsFor(tool, wordsOf(tool, value)).flatMap((argument) => {
      const { name = "a path", effect } = argument;
      const counts = effect !== undefined && (effect !== "includes" || narrows(tool, argument));
      return counts ? [{ name: `${name} in ${variable}`, effect, values: [argument.value ?? name] }] : [];
    });
  });

const spelt = (words: ReadonlyArray<string>) =>
  words.map((word) => (/\s|^$/.test(word) ? JSON.stringify(word) : word)).join(" ");

type Variables = Readonly<Record<string, string | undefined>>;

/**
 * Inherited variables, less what would give a pass on fewer tests. A variable of flags keeps its harmless ones.
 * `dropped` says what was left out, such as `-k "not slow" in PYTEST_ADDOPTS`.
 */
export const withoutNarrowing = (inherited: Variables): { variables: Variables; dropped: Array<string> } => {
  const variables = { ...inherited };
  const dropped: Array<string> = [];
  for (const [name, value = ""] of Object.entries(inherited)) {
    const tool = flagsToolOf(name);
    if (wholeEffectOf(name, value)) {
      variables[name] = undefined;
      dropped.push(name);
    } else if (tool !== undefined) {
      const all = argumentsFor(tool, wordsOf(tool, value));
      // Another config file may choose other tests.
      const isHarmful = (argument: Argument) =>
        narrows(tool, argument) || isOneOf(argument.name, "-c --config-file --config --no-config");
      if (!all.some(isHarmful)) continue;
      variables[name] =
        spelt(all.filter((argument) => !isHarmful(argument)).flatMap(({ words }) => words)) || undefined;
      dropped.push(`${maskSecrets(spelt(all.filter(isHarmful).flatMap(({ words }) => words)))} in ${name}`);
    }
  }
  return { variables, dropped };
};
