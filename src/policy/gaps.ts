import * as Arr from "effect/Array";
import * as HashMap from "effect/HashMap";
import { CONFIG_PATH } from "../domain/config.ts";
import { isReadOnly, type Validator } from "../domain/contract.ts";
import { commandLine, someOf } from "../domain/text.ts";
import type { TrialFacts } from "../domain/trials.ts";
import type { Change, Gap, Observation, Status, Weakening } from "../domain/verdict.ts";
import { wasWritten } from "../projections/authorship.ts";
import { runsOf } from "../projections/evidence.ts";
import { namedAs } from "../projections/footprint.ts";
import type { State } from "../projections/state.ts";
import type { Task } from "../projections/task.ts";
import { type Matcher, matches } from "../domain/globs.ts";
import { freshRun } from "./evidence.ts";
import { failureGap } from "./failure-gap.ts";
import { isScratchInOpenScope, mayStand } from "./scope.ts";
import { isScratchName } from "../analysis/file-names.ts";
import { sideOf } from "../analysis/sides.ts";

/** What the gate judges. `gravitas` is how the reader has to spell the CLI. */
export interface GateCase {
  readonly state: State;
  readonly task: Task;
  readonly observed: Observation;
  readonly gravitas: string;
}

const MOST_FLAGS = 20;

export const repeatedFlag = (flag: string, values: ReadonlyArray<string>): string => {
  const flags = values
    .slice(0, MOST_FLAGS)
    // No argument can hold a byte that is not UTF-8, and a glob's `?` matches it.
    .map((value) => value.replace(/\p{Surrogate}/gu, "?"))
    .flatMap((value) => (value.startsWith("-") ? [`${flag}=${value}`] : [flag, value]));
  return commandLine(flags);
};

export const amendCommand = (gravitas: string, flag: string, values: ReadonlyArray<string>): string =>
  `${gravitas} task amend --reason "why it is needed" ${repeatedFlag(flag, values)}`;

const gapIf = (paths: ReadonlyArray<string>, gap: () => Gap): Array<Gap> => (paths.length === 0 ? [] : [gap()]);

const pathsOf = (changes: ReadonlyArray<Change>) => changes.map(({ path }) => path);

/** Only a change that a recorded write made is known to be the agent's, and only that may it be told to undo. */
const isRecorded = ({ state, observed }: GateCase, path: string): boolean => {
  const change = observed.changes.find((each) => each.path === path);
  return change !== undefined && wasWritten(state.authorship, path, change.content);
};

const partition = (state: State, changes: ReadonlyArray<Change>) => {
  const isOwn = ({ path, content }: Change) => wasWritten(state.authorship, path, content);
  return { recorded: changes.filter(isOwn), timed: pathsOf(changes.filter((change) => !isOwn(change))) };
};

const WHILE_RUNNING = "While this session's commands ran,";
const LEAVE_IT = "That may be someone else's work, so leave it as it is.";

const pauseCommand = (gravitas: string) => `${gravitas} task pause --reason "what happened"`;

/** The way out for files that may be the validators' own doing. */
const ifGenerated = ({ evidence, footprint }: State, paths: ReadonlyArray<string>, gravitas: string): string => {
  if (paths.every((path) => HashMap.has(evidence.byProducts, path)))
    return `If the validators write it, \`${gravitas} prove\` settles that. `;
  return paths.some((path) => namedAs(footprint, path)?.byRun)
    ? "If the validators generate it, have git ignore it. "
    : "";
};

const scratchGaps = (paths: ReadonlyArray<string>) =>
  gapIf(paths, () => ({
    kind: "scratch",
    message: `Scratch files are still there: ${someOf(paths)}.`,
    next: `Add them to the scope, or run: ${commandLine(["rm", "--", ...paths])}`,
  }));

const strayGaps = (
  { state, task, gravitas }: GateCase,
  stray: ReadonlyArray<Change>,
  isInScope: Matcher,
): Array<Gap> => {
  const { mode } = task.contract;
  const widen = (paths: ReadonlyArray<string>) =>
    `${amendCommand(gravitas, "--scope", paths)}${isReadOnly(mode) ? " --mode implement" : ""}`;
  const what = isReadOnly(mode) ? `files, though the task's mode is ${mode}` : "files outside the task's scope";
  const { recorded, timed } = partition(state, stray);
  const isScratch = ({ kind, path }: Change) =>
    kind === "added" && isScratchName(path, state.inForce.settings, isInScope);
  const scratch = pathsOf(recorded.filter(isScratch));
  const outside = pathsOf(recorded.filter((change) => !isScratch(change)));
  return [
    ...gapIf(outside, () => ({
      kind: "scope",
      message: `This session changed ${what}: ${someOf(outside)}.`,
      next: `Undo that, or run: ${widen(outside)}`,
    })),
    ...gapIf(timed, () => ({
      kind: "scope",
      message: `${WHILE_RUNNING} something changed ${what}: ${someOf(timed)}.`,
      next: `${LEAVE_IT} ${ifGenerated(state, timed, gravitas)}Tell the person, and say what you know of it with: ${widen(timed)}`,
    })),
    ...scratchGaps(scratch),
  ];
};

/** An open scope allows any new file. One with a throwaway's name is work if it is a test, or if a test runs it. */
export const openScopeGaps = (judged: GateCase, trials: TrialFacts | undefined): Array<Gap> => {
  const { state, task, observed } = judged;
  const isRun = (path: string) => trials?.files.some((file) => file.path === path && file.ran + file.ranOnLoad > 0);
  const isLeftOver = ({ path, kind }: Change) =>
    kind === "added" && isScratchInOpenScope(state, task, path) && sideOf(path) !== "test" && !isRun(path);
  return scratchGaps(pathsOf(partition(state, observed.changes.filter(isLeftOver)).recorded));
};

export const scopeGaps = (judged: GateCase): Array<Gap> => {
  const { state, task, observed, gravitas } = judged;
  const isInScope = mayStand(task, state.footprint, observed.changes);
  const isBarred = ({ path }: Change) =>
    matches(task.contract.forbidden)(path) || matches(state.inForce.settings.protected ?? [])(path);
  const own = observed.changes.filter((change) => change.by === "session" && !change.conflicted);
  const stray = own.filter((change) => !isBarred(change) && !isInScope(change.path));
  const barred = partition(state, own.filter(isBarred));

  const breach = (kind: Gap["kind"], what: string, isOwn: boolean): Gap => ({
    kind,
    message: isOwn ? `This session changed ${what}` : `${WHILE_RUNNING} something changed ${what}`,
    next: isOwn
      ? `Undo that. If it cannot be undone, run: ${pauseCommand(gravitas)}`
      : `${LEAVE_IT} Tell the person, and run: ${pauseCommand(gravitas)}`,
  });
  const barredGap = (paths: ReadonlyArray<string>, isOwn: boolean) =>
    gapIf(paths, () => breach("scope", `files that are forbidden or protected: ${someOf(paths)}.`, isOwn));
  return [
    ...barredGap(pathsOf(barred.recorded), true),
    ...barredGap(barred.timed, false),
    ...strayGaps(judged, stray, isInScope),
    ...observed.policyBreaches.map(({ path, reason }) =>
      breach("team-policy", `${path}: ${reason}`, isRecorded(judged, path)),
    ),
  ];
};

export const weakeningGaps = (judged: GateCase, weakenings: ReadonlyArray<Weakening>): Array<Gap> => {
  const { state, task, gravitas } = judged;
  const isAllowed = matches(task.contract.allowedTestChanges);
  // One consent covers a file, so its first reason is enough.
  const gaps = Arr.dedupeWith(weakenings, (one, other) => one.path === other.path)
    .filter(({ path }) => !isAllowed(path))
    .map(({ path, reason }): Gap => {
      const advice = isRecorded(judged, path)
        ? "Restore that, or ask"
        : "If that was your doing, write the check again. If it may be someone else's, leave it and ask";
      return {
        kind: "weakened",
        message: `The checks were weakened in ${path}: ${reason.replace(/\.$/, "")}.`,
        next: `${advice} the person with: ${amendCommand(gravitas, "--allow-test-change", [path])}`,
        paths: [path],
      };
    });
  if (state.inForce.tampered === undefined) return gaps;
  const next = `Ask the person to restore it, or to accept it with: ${gravitas} task amend --reason "why it is needed" --reload-config`;
  return [...gaps, { kind: "weakened", message: `One of this session's commands changed ${CONFIG_PATH}.`, next }];
};

export const configGaps = ({ state, gravitas }: Pick<GateCase, "state" | "gravitas">): Array<Gap> => {
  const { problem } = state.inForce;
  if (problem === undefined) return [];
  return [
    {
      kind: "config",
      message: `The config cannot be read. ${problem}`,
      next: `Ask the person to fix it, then run: ${gravitas} doctor`,
    },
  ];
};

export const childGaps = ({ task, gravitas }: GateCase): Array<Gap> =>
  task.children
    .filter((child) => !child.handedOff)
    .map(({ id }) => ({
      kind: "child-task",
      message: `The delegated task ${id} is still open.`,
      next: `Run: ${gravitas} task handoff ${id}`,
    }));

export const reviewGaps = ({ state, task, observed, gravitas }: GateCase): Array<Gap> => {
  const review = state.evidence.reviews.findLast(({ tree }) => tree === observed.tree);
  if (!task.contract.reviewRequired || review?.accepted) return [];
  const message = review
    ? `The review panel rejected this change: ${someOf(review.objections, 3)}`
    : "This project requires a panel review of the files as they are now.";
  return [{ kind: "review", message, next: `${review ? "Address that, then run" : "Run"}: ${gravitas} panel review` }];
};

export const evidenceGap = (judged: GateCase, validator: Validator, status: Status): Array<Gap> => {
  const { state, observed, gravitas } = judged;
  const directly = state.evidence.hasRejected ? "A run that another script started does not count. " : "";
  const name = `${validator.id} (${commandLine(validator.command)})`;
  const gap = (message: string, next = `${directly}Run: ${gravitas} prove`): Array<Gap> => [
    { kind: "evidence", message, next },
  ];
  switch (status) {
    case "PENDING":
      return gap(`${name} has no run that counts.`);
    case "STALE": {
      const [newest] = runsOf(state.evidence, validator.definition);
      if (newest?.result !== "VOID" || newest.disturbed === undefined)
        return gap(`${name} is stale: the files have changed since it ran.`);
      return gap(
        `${name} is stale: ${someOf(newest.disturbed)} changed while it ran.`,
        `If it generates that anew each time, have git ignore it. Run: ${gravitas} prove`,
      );
    }
    case "FAIL":
      return [failureGap(name, freshRun(state, observed, validator), gravitas)];
    case "UNPROVEN":
      return gap(
        `${name} has never been seen to fail, so its pass shows nothing.`,
        `Make it fail without the change and run: ${gravitas} prove. Or drop it with: ${amendCommand(gravitas, "--drop", [validator.id])}`,
      );
    default:
      return [];
  }
};
