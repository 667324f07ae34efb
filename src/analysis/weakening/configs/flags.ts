// Reads a tool's command line as settings.
import { isOneOf } from "../../shell/flags.ts";
import { type Effect, EFFECTS, type Setting } from "./settings.ts";
import { flagsOf, FOR_ANY_LINTER } from "./tool-flags.ts";

/** A flag as it was written, or an operand. */
export interface Argument {
  readonly words: ReadonlyArray<string>;
  readonly name: string | undefined;
  readonly value: string | undefined;
  readonly effect: Effect | undefined;
}

/** These do harm only with some values. */
const BY_VALUE: ReadonlyArray<readonly [RegExp, Effect]> = [
  [/^(?:-o|--override-ini)=(?:testpaths|python_\w+|norecursedirs|addopts)=/, "excludes"],
  [/^-p=no:(?:python|unittest|doctest)$/, "excludes"],
  [/^-count=0$/, "forgives"],
  [/^-W=error/, "demands"],
];

const SUBCOMMANDS = "run watch dev discover check lint ci start analyse analyze clean";
const SWITCH =
  /^--?(?:no-.*|coverage|run|test|verbose|quiet|silent|ci|colors?|runInBand|forceExit|exit|race|cover|release|locked|offline|nocapture|strict-\w+|cache|fix|noEmit)$/;
/** After a flag that is not known, any other word is taken for its value. */
const MAY_BE_TESTS =
  /^(?!.*(?:report|result|output|\.(?:xml|html|json|log|txt)$)).*(?:test|spec|\*|\.\.\.)|^\.$|^(?:src|lib)\b/i;

/** Gives the words back in groups, each with what it does. `isStatic` is for any linter, formatter or type checker. */
export const argumentsFor = (tool: string, words: ReadonlyArray<string>, isStatic = false): Array<Argument> => {
  const flags = isStatic ? FOR_ANY_LINTER : (flagsOf(tool) ?? {});
  const takesValue = (name: string) => Object.values(flags).some((names) => isOneOf(`${name}=`, names));
  const effectOf = (name: string) =>
    EFFECTS.find((effect) => [name, `${name}=`].some((each) => isOneOf(each, flags[effect] ?? "")));
  const found: Array<Argument> = [];
  for (let at = 0; at < words.length; at++) {
    const [word = "", next = "-"] = words.slice(at, at + 2);
    if (!word.startsWith("-")) {
      const isOperand = !isOneOf(word, SUBCOMMANDS) && !/^\$\{?[\w@*]+\}?$|^$/.test(word);
      found.push({ words: [word], name: undefined, value: word, effect: isOperand ? "includes" : undefined });
      continue;
    }
    const [, written = word, attached] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
    // Go takes `--run` for `-run`. Others take `-kslow` for `-k slow`, and `-xk slow` for `-x -k slow`.
    const spelt = tool === "go:test" ? written.replace(/^--/, "-") : written;
    const bundle =
      effectOf(spelt) || takesValue(spelt) || tool === "go:test" ? null : /^-[qvxsl]*([a-zA-Z])(.*)$/s.exec(word);
    const isShort = bundle !== null && takesValue(`-${bundle[1]}`);
    const name = isShort ? `-${bundle[1]}` : spelt;
    const joined = isShort ? bundle[2] || undefined : attached;
    const mayTakeValue =
      name.length > 2 &&
      !SWITCH.test(name) &&
      !effectOf(name) &&
      (/^(?:true|false)$/.test(next) || !MAY_BE_TESTS.test(next));
    const takesNext =
      joined === undefined && !next.startsWith("-") && (takesValue(name) || mayTakeValue || next === "false");
    const value = takesNext ? next : joined;
    const effect = BY_VALUE.find(([pattern]) => pattern.test(`${name}=${value}`))?.[1] ?? effectOf(name);
    const loosensFlag = isStatic && value === "false" && /^--(?:strict|no[A-Z])/.test(name);
    const isOff = value === "false" || value === "" || (value === "0" && /retr|rerun/i.test(name));
    const own = isOff ? undefined : effect;
    found.push({ words: takesNext ? [word, next] : [word], name, value, effect: loosensFlag ? "forgives" : own });
    if (takesNext) at++;
  }
  return found;
};

const settingOf = (tool: string, { name, value, effect }: Argument): Array<Setting> => {
  if (effect === undefined) return [];
  const program = tool.replace(":", " ");
  if (name === undefined) return [{ name: `what ${program} is given to check`, effect, values: [value ?? ""] }];
  const isList = /^--(?:extend-)?(?:ignore|select|disable)$/.test(name);
  // More warnings allowed is less demanded.
  const values = name === "--max-warnings" ? [`-${value}`] : (value ?? name).split(isList ? "," : "\n");
  return [{ name: `${program}'s ${name}`, effect, values }];
};

export const settingsOfFlags = (tool: string, words: ReadonlyArray<string>, isStatic = false): Array<Setting> =>
  argumentsFor(tool, words, isStatic)
    .flatMap((argument) => settingOf(tool, argument))
    .map((setting) => ({ ...setting, isStatic }));
