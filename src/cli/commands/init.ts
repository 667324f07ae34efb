import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import type { Runtime } from "../../daemon/layout.ts";
import { InvalidInput } from "../../domain/problem.ts";
import {
  afterInit,
  checkLines,
  initSteps,
  missingLines,
  namesOf,
  proveAtStopLines,
  stepLines,
  stepsOf,
} from "../../install/describe.ts";
import { applyInit, type InitOptions, type InitPlan, isCurrent, planInit, planPlugin } from "../../install/init.ts";
import { applyChanges, isPending } from "../../install/plan.ts";
import { inspectRuntime, installRuntime, newerRuntimeNotice } from "../../install/runtime.ts";
import { unsharedLines } from "../../install/unshared.ts";
import { currentRoot } from "../../observe/root.ts";
import { realHome, realPath } from "../../platform/files.ts";
import { agreesToRun, runAll, tryChecks } from "../first-run.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines } from "../output.ts";
import { namedHosts } from "../input.ts";

const ALIASES = { fast: "eco", strict: "deep" } as const;

type Output = { readonly dryRun: boolean; readonly check: boolean; readonly json: boolean };

const headline = (hosts: string, current: boolean, { dryRun, check }: Output) => {
  if (current) return `Gravitas is up to date for ${hosts}.`;
  return dryRun || check ? `\`gravitas init\` would make these changes for ${hosts}:` : `Set up Gravitas for ${hosts}.`;
};

/** With `--json` it goes to stderr, so that stdout stays one value. */
const mentionNewerRuntime = Effect.fnUntraced(function* (before: Runtime | undefined, json: boolean) {
  const notice = yield* newerRuntimeNotice(before);
  if (notice !== undefined) yield* json ? Console.error(notice) : printLines([notice]);
});

const RELOAD_CHECKS =
  'A task that is open keeps its old checks until you run: gravitas task amend --reason "new checks" --reload-config';

/** The offer comes only with a config that was just written, so that an upgrade asks nothing. */
const hasNewChecks = ({ config, changes }: InitPlan): boolean =>
  Boolean(config.validators?.length) && changes.some((each) => each.part === "config" && isPending(each));

const setUp = Effect.fnUntraced(function* (options: InitOptions, output: Output, runChecks: boolean) {
  if (runChecks && (options.global || options.only === "skills" || output.dryRun || output.check)) {
    const message = "--run-checks runs the checks of a project that is being set up.";
    return yield* new InvalidInput({ message, next: "Run `gravitas doctor --run-checks` in the project." });
  }
  const { installed, folder } = yield* inspectRuntime;
  const plan = yield* planInit(options);
  const current = isCurrent(plan);
  const applied = !current && !output.dryRun && !output.check;
  if (applied) yield* applyInit(plan);
  if (output.check && !current) yield* exitWith(1);
  yield* mentionNewerRuntime(installed, output.json);

  const home = yield* realHome;
  const steps = initSteps(plan, folder, { root: options.root, home });
  const hosts = plan.targets.map(({ adapter }) => adapter.id);
  const missingChecks = plan.missing.map(({ command, cwd }) => ({ command, cwd }));
  const suggestedChecks = plan.offered.map(({ command }) => ({ command }));
  if (output.json) {
    const runs = runChecks ? yield* runAll(options.root) : undefined;
    const checks = runs?.map(({ finding }) => finding);
    return yield* printJson({ hosts, current, applied, changes: steps, missingChecks, suggestedChecks, checks });
  }
  yield* printLines([
    ...(plan.isGuess ? ["Found no host on this machine or in this project. --host names another."] : []),
    headline(namesOf(plan.targets), current, output),
    ...stepLines(steps),
    ...(output.check ? [] : checkLines(plan)),
    ...(applied ? afterInit(plan) : []),
    ...(applied ? yield* unsharedLines(plan) : []),
    ...(applied && options.addChecks ? [RELOAD_CHECKS] : []),
    ...proveAtStopLines(options),
    ...missingLines(plan),
  ]);
  if (runChecks || (applied && hasNewChecks(plan) && (yield* agreesToRun))) yield* tryChecks(options.root);
});

const buildPlugin = Effect.fnUntraced(function* (folder: string, root: string) {
  const parent = yield* realPath(folder);
  const changes = yield* planPlugin(parent);
  yield* applyChanges(changes, [parent]);
  return stepsOf(changes, { root, home: yield* realHome });
});

/** A runtime that is current keeps the Node that installed it. */
const onlyRuntime = Effect.fnUntraced(function* (json: boolean) {
  const { needsInstalling, installed, folder } = yield* inspectRuntime;
  if (needsInstalling) yield* installRuntime;
  yield* mentionNewerRuntime(installed, json);
  return needsInstalling ? [{ action: "install", part: "runtime", path: folder } as const] : [];
});

export const command = handler(
  "init",
  function* ({
    host,
    profile: typed,
    global,
    ci,
    only,
    addChecks,
    proveAtStop,
    runChecks,
    runtimeOnly,
    plugin,
    ...output
  }) {
    const root = yield* currentRoot;
    const hosts = namedHosts(host);
    const profile = typed === "fast" || typed === "strict" ? ALIASES[typed] : typed;
    const options = { root, hosts, profile, global, ci, only, addChecks, proveAtStop };
    if (!runtimeOnly && plugin === undefined) return yield* setUp(options, output, runChecks);

    const others = [hosts[0], profile, global, ci, only, addChecks, output.dryRun, output.check, runtimeOnly && plugin];
    if (others.some(Boolean) || runChecks || proveAtStop !== undefined) {
      const message = "--runtime-only and --plugin each go alone, or with --json.";
      return yield* new InvalidInput({ message, next: "Leave out the other flags." });
    }
    const changes = yield* plugin === undefined ? onlyRuntime(output.json) : buildPlugin(plugin, root);
    if (output.json) return yield* printJson({ changes });
    yield* printLines(changes.length > 0 ? stepLines(changes) : ["It is up to date."]);
  },
);
