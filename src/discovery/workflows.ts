// The commands with which a project's CI judges a change, less those that only work there.
import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import { posix } from "node:path";
import { parse } from "yaml";
import { fieldAt, fieldsOf, plainText, stringsOf } from "../analysis/manifests.ts";
import { COUNTS, type Step, stepsIn } from "../analysis/scripts/steps.ts";
import { namesIn, orIfUnreadable, textAt } from "../platform/files.ts";

export interface CiCommand extends Step {
  readonly file: string;
  /** Relative to the workspace. The root is "". */
  readonly folder: string;
}

const GITHUB = ".github/workflows";
const GITLAB = ".gitlab-ci.yml";

/** By its name, a job that ships the project or runs tests which need more than a checkout. */
const OTHER_WORK =
  /(?<![a-z])(?:release|deploy|publish|bench|fuzz|nightly|perf|e2e|integration|downstream|docker|windows|msrv|miri|valgrind|sanitiz|[atm]san\b)/i;

/** It stands for what only CI can fill in, and its `$` keeps the command from being used. */
const COMPUTED = "$COMPUTED";

const commandsIn = (file: string, script: string, cwd = "."): Array<CiCommand> =>
  stepsIn(script.replace(/\$\{\{.*?\}\}/gs, COMPUTED), ["-e"])
    .map((step) => ({ ...step, file, folder: posix.join(cwd, step.folder ?? ".", ".").replace(/^\.$/, "") }))
    .filter(({ weight, words }) => weight === COUNTS && !words.some((word) => /[$`]/.test(word)));

const usesSecrets = (holder: unknown) => /\bsecrets\.(?!GITHUB_TOKEN)/.test(JSON.stringify(holder ?? ""));

const judgesChanges = (workflow: unknown): boolean => {
  const on = fieldAt(workflow, "on");
  const events = [...stringsOf(on), ...fieldsOf(on).map(([event]) => event)];
  const isForTags = fieldAt(on, "push", "tags") !== undefined && fieldAt(on, "push", "branches") === undefined;
  return events.some(
    (event) => /^(?:pull_request|merge_group|workflow_call)$/.test(event) || (event === "push" && !isForTags),
  );
};

const githubJob = (file: string, workflow: unknown, name: string, job: unknown): Array<CiCommand> => {
  const steps = [fieldAt(job, "steps") ?? []].flat();
  const needsMore = ["services", "environment"].some((key) => fieldAt(job, key) !== undefined);
  const testsAnother = steps.some((step) => fieldAt(step, "with", "repository") !== undefined);
  const needsNightly = /\bnightly\b/.test(JSON.stringify(steps));
  const isOtherWork =
    needsNightly || [name, ...stringsOf(fieldAt(job, "runs-on"))].some((each) => OTHER_WORK.test(each));
  if (needsMore || testsAnother || isOtherWork || fieldAt(job, "continue-on-error") === true) return [];

  const defaults = [job, workflow].map((holder) => fieldAt(holder, "defaults", "run"));
  return steps.flatMap((step) => {
    const [script] = stringsOf(fieldAt(step, "run"));
    const hasSecrets = [step, job, workflow].some((holder) => usesSecrets(fieldAt(holder, "env")));
    if (script === undefined || hasSecrets || fieldAt(step, "continue-on-error") === true) return [];
    const [cwd] = [step, ...defaults].flatMap((holder) => stringsOf(fieldAt(holder, "working-directory")));
    return commandsIn(file, script, cwd);
  });
};

const githubCommands = (file: string, workflow: unknown): Array<CiCommand> =>
  judgesChanges(workflow) && !OTHER_WORK.test(posix.basename(file))
    ? fieldsOf(fieldAt(workflow, "jobs")).flatMap(([name, job]) => githubJob(file, workflow, name, job))
    : [];

const gitlabCommands = (pipeline: unknown): Array<CiCommand> =>
  fieldsOf(pipeline).flatMap(([name, job]) => {
    const needsMore = ["services", "environment", "secrets"].some((key) => fieldAt(job, key) ?? fieldAt(pipeline, key));
    const isOptional = fieldAt(job, "when") === "manual" || fieldAt(job, "allow_failure") === true;
    const isOtherWork = [name, ...stringsOf(fieldAt(job, "stage"))].some((each) => OTHER_WORK.test(each));
    if (name.startsWith(".") || needsMore || isOptional || isOtherWork) return [];
    const lines = ["before_script", "script"].flatMap((key) => [fieldAt(job, key)].flat().flatMap(stringsOf));
    return commandsIn(GITLAB, lines.join("\n"));
  });

export const readCiCommands = Effect.fnUntraced(function* (root: string) {
  const names = yield* namesIn(`${root}/${GITHUB}`).pipe(orIfUnreadable([]));
  const workflows = names.filter((name) => /\.ya?ml$/i.test(name)).map((name) => `${GITHUB}/${name}`);
  const commands: Array<CiCommand> = [];
  for (const file of [...workflows.sort(), GITLAB]) {
    const text = plainText(yield* textAt(`${root}/${file}`).pipe(orIfUnreadable("")));
    const content: unknown = Result.getOrUndefined(Result.try(() => parse(text, { logLevel: "error", merge: true })));
    commands.push(...(file === GITLAB ? gitlabCommands(content) : githubCommands(file, content)));
  }
  return commands;
});
