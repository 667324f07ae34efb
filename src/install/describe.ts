// What `init` and `uninstall` tell the person.
import * as Arr from "effect/Array";
import { maskArgv } from "../analysis/secrets/mask.ts";
import { CONFIG_PATH, type ValidatorConfig } from "../domain/config.ts";
import { commandLine, plural } from "../domain/text.ts";
import { isEnforcing } from "../managed-files/managed-file.ts";
import { ADD_CHECKS, describeMissing } from "../discovery/missing.ts";
import { type Places, recordedPath } from "../domain/paths.ts";
import type { InitOptions, InitPlan } from "./init.ts";
import { isPending, type PlannedChange } from "./plan.ts";
import { SANDBOX_CLI } from "../hook/sandbox-cli.ts";
import type { InstallTarget } from "./targets.ts";
import type { UninstallPlan } from "./uninstall.ts";

/** One thing that is done, or would be. */
interface Step {
  readonly action: PlannedChange["action"] | "install";
  readonly part: string;
  readonly path: string;
}

const step = (action: Step["action"], part: string, path: string): Step => ({ action, part, path });

const USER_SETTINGS = "your own choice of --prove-at-stop";

export const stepsOf = (changes: ReadonlyArray<PlannedChange>, places: Places): Array<Step> =>
  changes
    .filter(({ action }) => action !== "keep")
    .map(({ action, part, path }) => step(action, part, recordedPath(path, places)));

export const initSteps = (plan: InitPlan, runtimeFolder: string, places: Places): Array<Step> => [
  ...(plan.installsRuntime ? [step("install", "runtime", recordedPath(runtimeFolder, places))] : []),
  ...(plan.placesSandboxCli ? [step("install", "the agent's command", SANDBOX_CLI)] : []),
  ...stepsOf(plan.changes, places),
  ...(plan.userSettings ? [step("update", USER_SETTINGS, recordedPath(plan.userSettings, places))] : []),
];

export const uninstallSteps = (plan: UninstallPlan, runtimeFolder: string, places: Places): Array<Step> => [
  ...stepsOf(plan.changes, places),
  ...(plan.removesSandboxCli ? [step("remove", "the agent's command", SANDBOX_CLI)] : []),
  ...(plan.userSettings ? [step("remove", USER_SETTINGS, recordedPath(plan.userSettings, places))] : []),
  ...plan.copies.map(({ slot }) => step("remove", "a cached copy of a workspace", recordedPath(slot, places))),
  ...(plan.removesRuntime ? [step("remove", "runtime", recordedPath(runtimeFolder, places))] : []),
];

const CROWDED_FOLDER = /^.*gravitas-native\/|^.*\/(?:skills|agents)\//;

/** A folder stands for its many files. */
const shownPath = ({ action, path }: Step): string => (action !== "skip" && CROWDED_FOLDER.exec(path)?.[0]) || path;

export const stepLines = (steps: ReadonlyArray<Step>): Array<string> => {
  const groups = Object.values(Arr.groupBy(steps, (each) => `${each.action} ${shownPath(each)}`));
  const width = Math.max(0, ...steps.map((each) => shownPath(each).length));
  return groups.map(([first, ...others]) => {
    const count = others.length > 0 ? ` (${plural(others.length + 1, "file")})` : "";
    const note = first.action === "skip" ? "not written by Gravitas, so left as it is" : first.part + count;
    return `  ${first.action.padEnd(8)}${shownPath(first).padEnd(width)}  ${note}`;
  });
};

export const namesOf = (targets: ReadonlyArray<InstallTarget>): string =>
  [...new Set(targets.map(({ profile }) => profile.displayName))].join(", ");

export const shownCheck = ({ command, cwd }: ValidatorConfig): string =>
  `${commandLine(maskArgv(command))} (in ${cwd === undefined || cwd === "." ? "the root" : cwd})`;

/** What to say of the scripts that could be a project's checks. */
export const describeOffered = (offered: ReadonlyArray<ValidatorConfig>): string =>
  `Suggested, if it fails when something is wrong: ${offered.map(shownCheck).join(", ")}.`;

const describePassedOver = (entry: ValidatorConfig): string =>
  `The project's own entry is ${shownCheck(entry)}, but ${entry.command[0]} is not installed. Once it is, run \`gravitas init --add-checks\`.`;

export const checkLines = ({ options, config: { validators = [] }, passedOver }: InitPlan): Array<string> => {
  if (options.global || options.only === "skills") return [];
  const none = `No checks are listed in ${CONFIG_PATH}. Work ends unverified until the project has a test command.`;
  const listed = validators.map((validator) => `Check "${validator.id}": ${shownCheck(validator)}`);
  return ["", ...(listed.length > 0 ? listed : [none]), ...passedOver.map(describePassedOver)];
};

export const missingLines = ({ missing, offered }: InitPlan): Array<string> => [
  ...(missing.length > 0 ? ["", describeMissing(missing), ADD_CHECKS] : []),
  ...(offered.length > 0 ? ["", describeOffered(offered), ADD_CHECKS] : []),
];

/** What `--prove-at-stop` gives, and what it gives up. */
export const proveAtStopLines = ({ global, proveAtStop }: InitOptions): Array<string> => {
  const where = global ? "in each of your projects that has no choice of its own" : "in this project";
  if (proveAtStop === undefined) return [];
  if (!proveAtStop) return ["", `The Stop hook runs no checks ${where}. The agent finishes with \`gravitas prove\`.`];
  return [
    "",
    `With --prove-at-stop, the Stop hook runs the proof ${where}, so a change costs the agent no command. It is set for you alone.`,
    "What you give up: the project's code, with whatever the agent wrote into it, then runs outside the host's sandbox and with no permission prompt. The end of the turn waits for it.",
    `To switch it off, run \`gravitas init${global ? " --global" : ""} --no-prove-at-stop\`.`,
  ];
};

export const afterInit = (plan: InitPlan): Array<string> => {
  const { options, targets, changes } = plan;
  if (options.only === "skills") return [];
  const hooksChanged = changes.some((change) => isEnforcing(change) && isPending(change));
  const sharing = [
    "",
    "Committing the hook entries makes Gravitas required for the whole team: where it is missing, they deny every call.",
    "To use it only yourself, run `gravitas uninstall` and then `gravitas init --global`.",
  ];
  return [
    ...(hooksChanged
      ? ["", ...targets.map(({ profile, installer }) => `${profile.displayName}: ${installer.nextStep}`)]
      : []),
    ...(hooksChanged && !options.global ? sharing : []),
    "",
    "`gravitas doctor` checks that it all works. With --run-checks it also runs the checks.",
  ];
};

export const afterUninstall = ({ options, remaining }: UninstallPlan): Array<string> => {
  const where = (global: boolean) => remaining.filter(({ site }) => site.global === global);
  const [forUser, forProject] = [where(true), where(false)];
  return [
    "The config, ledgers and receipts in .gravitas/ stay.",
    ...(forProject.length > 0 ? [`This project still has hooks for ${namesOf(forProject)}.`] : []),
    ...(forUser.length > 0 ? [`Your own settings still have hooks for ${namesOf(forUser)} (see --global).`] : []),
    ...(options.runtime ? [] : ["The runtime stays, since your other projects may use it. --runtime removes it."]),
  ];
};
