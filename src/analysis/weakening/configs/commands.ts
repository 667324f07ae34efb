// Compares the commands that a script ran with those that it runs now.
import { maskSecrets } from "../../secrets/mask.ts";
import { FORGIVEN, type Step } from "../../scripts/steps.ts";
import { type Tool, toolOf } from "../../scripts/tools.ts";
import { hasWord, isOneOf } from "../../shell/flags.ts";
import { isRecordedOutput, isTestFile } from "../test-files.ts";
import { settingsOfFlags } from "./flags.ts";
import { type Complaint, gravestOf, selecting, type Setting, weakenedSettings } from "./settings.ts";
import { settingsOfVariables } from "./variables.ts";

type Command = Step & Tool;

const commandOf = (step: Step): Command => ({ ...step, ...toolOf(step) });
const isStatic = ({ role }: Tool) => isOneOf(role, "lint types format");
const shown = ({ words }: Step) => `\`${maskSecrets(words.join(" ")).slice(0, 60)}\``;

/** The flags of a program that is not known are taken by their names. */
const FORGIVING_FLAG =
  /^(?:-u$|--(?:update(?:-?snap\w*)?$|pass-?with-?no|if-present|no-bail|dry-run|retr(?:y|ies)|ignore-(?:errors|fail)))/i;
const HARMLESS_FLAG =
  /^-(?:v+|q|s)$|^--(?:no-)?(?:verbose|quiet|silent|colou?r|report|cov|timeout|log|parallel|concurrency|stream|cache|output)/;

const settingsOf = (command: Command): Array<Setting> => {
  const { name, role, args, variables, folder } = command;
  const place: Setting = {
    name: `the folder of ${shown({ ...command, words: command.words.slice(0, 1) })}`,
    effect: "selects",
    values: folder?.match(/[^./]/) ? [folder] : [],
  };
  if (role === "build") return [];
  if (role === "text") return [{ name: `the check with ${name}`, effect: "demands", values: [args.join(" ")] }];
  if (isStatic(command)) return settingsOfFlags(name, args, true);
  if (role === "tests") return [place, ...settingsOfFlags(name, args), ...settingsOfVariables(variables)];
  // Those before the script's file are the interpreter's.
  const fileAt = /^(?:node|tsx|python[\d.]*) /.test(name) ? args.findIndex((word) => !word.startsWith("-")) : 0;
  const own = args.filter((word, index) => index >= fileAt || /^--test|^-O/.test(word));
  const rest = own.filter((word) => !FORGIVING_FLAG.test(word) && !HARMLESS_FLAG.test(word));
  return [
    place,
    { name: `the arguments of ${name}`, effect: "selects", values: rest },
    ...args
      .filter((word) => FORGIVING_FLAG.test(word))
      .map((flag): Setting => ({ name: flag, effect: "forgives", values: [flag] })),
    ...settingsOfVariables(variables),
  ];
};

const forgivingIn = (commands: ReadonlyArray<Command>) =>
  commands.flatMap(settingsOf).filter(({ effect }) => effect === "forgives");

const RUNS_NOTHING = /^\S*(?:node|python[\d.]*|ruby|php|sh) (?:-[ecpr] |--eval |--version$|-[vV]$)/;

/** Whether `now` does the same kind of work as `old`, in its place. */
const mayReplace = (old: Command, now: Command): boolean => {
  if (RUNS_NOTHING.test(now.words.join(" "))) return false;
  if (old.role === "tests" || old.role === "script") return now.role === "tests" || now.role === "script";
  // Biome and Ruff lint and format, and a script of one's own may run anything.
  const isAlike = now.role === old.role || (old.role === "format" && isOneOf(now.name, "biome ruff"));
  return old.role !== "text" && (isAlike || (old.role === "build" && now.role !== "chore" && now.role !== "text"));
};

const forgivenNow = (old: Command): Complaint => ({ reason: `a failure of ${shown(old)} no longer fails it` });

const whatBecameOf = (
  old: Command,
  after: ReadonlyArray<Command>,
  added: ReadonlyArray<Command>,
): Complaint | undefined => {
  const same = after.filter(({ name }) => name === old.name);
  if (same.length > 0) {
    const counting = same.filter(({ weight }) => weight >= old.weight);
    // One run may have been split into several, each with a part of the paths.
    const together = counting.flatMap(settingsOf);
    const changes = [...counting.map(settingsOf), together].map((now) =>
      gravestOf(weakenedSettings(settingsOf(old), now)),
    );
    if (counting.length === 0) return forgivenNow(old);
    if (changes.includes(undefined)) return undefined;
    const isForgiven = same.some((now) => now.weight < old.weight && now.words.join() === old.words.join());
    return isForgiven ? forgivenNow(old) : (changes.find((change) => change?.unless) ?? changes[0]);
  }
  const replacement = added.find((now) => mayReplace(old, now) && now.weight >= old.weight);
  if (replacement && (isStatic(old) || old.role === "build")) return undefined;
  if (replacement) return selecting(`${shown(replacement)} runs in place of ${shown(old)}`);
  const reason = `${shown(old)} no longer runs`;
  // A script of one's own may only have prepared for the tests, which a trial shows.
  const mayBeChore = old.role === "script" && !/test|spec|check|lint|verif|valid/i.test(old.words.join(" "));
  return mayBeChore && after.some(({ role, weight }) => role === "tests" && weight >= old.weight)
    ? selecting(reason)
    : { reason };
};

const isAboutTests = (path: string) =>
  isTestFile(path) ||
  isRecordedOutput(`${path}/`) ||
  isRecordedOutput(path) ||
  /^(?:\.\/)?(?:tests?|spec|__tests__)\/?\*?$/.test(path);

const altersTests = ({ name, args, writes = [] }: Command): boolean => {
  const alters =
    isOneOf(name, "rm rimraf del del-cli shx mv truncate") ||
    (name === "sed" && hasWord(args, /^-i/)) ||
    (name === "git" && hasWord(args, "checkout restore rm"));
  return [...writes, ...(alters ? args : []), ...(name === "cp" ? args.slice(-1) : [])].some(isAboutTests);
};

export const weakenedCommands = (earlier: ReadonlyArray<Step>, later: ReadonlyArray<Step>): Array<Complaint> => {
  const [before, after] = [earlier.map(commandOf), later.map(commandOf)];
  const isFailing = ({ name, args }: Command) => name === "exit" && /^[1-9]/.test(args[0] ?? "");
  const counting = before.filter((old) => old.weight > FORGIVEN && (old.role !== "chore" || isFailing(old)));
  // A build is a check only where nothing else is, and so is reading text, which may only have tidied the output.
  const proper = counting.filter(({ role, weight }) => role !== "build" && (role !== "text" || weight > 1));
  const checks = proper.some(({ role }) => role !== "chore") ? proper : counting;
  if (checks.every(({ role }) => role === "chore")) return [];

  const added = after.filter(({ name }) => !before.some((old) => old.name === name));
  const rewritten = after.filter(
    (now) => altersTests(now) && !before.some((old) => old.words.join() === now.words.join()),
  );
  const stillFails = (old: Command) => after.some((now) => isFailing(now) && now.weight >= Math.min(old.weight, 1));
  const sameTools = after.filter(
    (now) =>
      !added.includes(now) ||
      checks.some(
        (old) => now.role === "tests" && mayReplace(old, now) && !after.some(({ name }) => name === old.name),
      ),
  );
  const plainly = (setting: Setting) => ({ ...setting, name: setting.name.replace(/^.*'s /, "") });
  return [
    ...checks.flatMap((old) => {
      if (!isFailing(old)) return whatBecameOf(old, after, added) ?? [];
      return stillFails(old) ? [] : [{ reason: `${shown(old)} no longer runs` }];
    }),
    // An added `jest -u` forgives the `jest` that follows it.
    ...weakenedSettings(forgivingIn(before).map(plainly), forgivingIn(sameTools).map(plainly)),
    ...rewritten.map((now) => ({ reason: `${shown(now)} alters the tests` })),
  ];
};
