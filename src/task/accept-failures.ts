// `gravitas validators --record-known-failures`: one consent, for the config and for the open task alike.
import * as Effect from "effect/Effect";
import { CONFIG_PATH } from "../domain/config.ts";
import type { Validator } from "../domain/contract.ts";
import type { Draft } from "../domain/event.ts";
import { Refusal } from "../domain/problem.ts";
import { append } from "../ledger/append.ts";
import { readSettings, synced } from "../observe/settings.ts";
import { asConfigured, carriedOver, toBeKnown, withKnownFailures } from "../policy/accepted-failures.ts";
import { pin } from "../policy/contract.ts";
import { freshRun } from "../policy/evidence.ts";
import { configFacts, loadConfig } from "../project/config.ts";
import type { ValidatorRun } from "../projections/evidence.ts";
import { type ChosenSession, readState, requester } from "../sessions/find.ts";
import { openLab } from "../trials/lab.ts";
import { checkKind } from "../validators/check-kind.ts";
import {
  cannotRecord,
  failingNow,
  type KnownFailures,
  noTestResults,
  openConfig,
} from "../validators/known-failures.ts";
import { openTask } from "../projections/task.ts";
import { unmasked } from "../validators/run.ts";
import { obtainConsent } from "./consent.ts";
import { keepTicking, type OnProgress } from "./progress.ts";
import type { Proving } from "./proving.ts";
import { runAll } from "./run-validators.ts";
import { assess, type Assessment, sessionSubject } from "./subject.ts";
import { loadProject } from "./pinning.ts";

const WAIVER = `record the tests that fail without the change as known failures, in ${CONFIG_PATH}`;

/** A chain shows the failures of one more runner in each round. */
const MOST_ROUNDS = 8;

const runsTests = (root: string) => (validator: Parameters<typeof checkKind>[1]) =>
  Effect.map(checkKind(root, validator), (kind) => kind === "tests");

const wholeRun = ({ state, seen }: Assessment, validator: Validator): ValidatorRun | undefined => {
  const run = freshRun(state, seen.observed, validator);
  return run?.result === "VOID" || run?.selection !== undefined ? undefined : run;
};

/** The whole run of each of the project's suites on the files as they are. Only those that have none are run. */
const wholeRuns = Effect.fnUntraced(function* (proving: Proving) {
  const start = yield* assess(proving.subject);
  const own = start.task.contract.validators.filter(({ origin }) => origin === "project");
  const suites = yield* Effect.filter(own, runsTests(proving.subject.root));
  const due = suites.filter((validator) => wholeRun(start, validator) === undefined);
  const { now } = yield* runAll(proving, start, due, "whole");
  const ran = suites.flatMap((validator) => {
    const run = wholeRun(now, validator);
    return run?.facts?.report && run.exitCode !== null ? [{ validator, run }] : [];
  });
  const unsettled = suites.find((validator) => (wholeRun(now, validator)?.exitCode ?? null) === null);
  if (ran.length > 0) return { now, ran };
  return yield* unsettled
    ? cannotRecord(unsettled.id, "gave no result", "See why with: gravitas prove")
    : noTestResults();
});

/** The task with what its runs show to be old listed as known, and those of the runs that still count. */
const accepted = Effect.fnUntraced(function* (proving: Proving) {
  const { now, ran } = yield* wholeRuns(proving);
  const changes = [];
  for (const { validator, run } of ran) {
    const names = toBeKnown(validator, run);
    if (names.join("\n") === (validator.knownFailures ?? []).toSorted().join("\n")) continue;
    const changed = withKnownFailures(validator, yield* unmasked(proving.subject.root, validator), names);
    changes.push({ changed, run });
  }
  const byId = new Map(changes.map(({ changed }) => [changed.id, changed]));
  const validators = now.task.contract.validators.map((validator) => byId.get(validator.id) ?? validator);
  return {
    ran,
    contract: { ...now.task.contract, validators },
    carried: changes.flatMap(({ changed, run }) => carriedOver(now.state, changed, run) ?? []),
    mayHideTests: changes.some(({ run }) => run.failures?.mayHideMore === "tests"),
  };
});

const acceptForTask = Effect.fnUntraced(function* (session: ChosenSession, onProgress: OnProgress) {
  const subject = sessionSubject(session);
  const proving = { subject, onProgress, lab: yield* openLab(session.root, (yield* subject.look()).seen.snapshot) };
  const amendment = { type: "TaskAmended", reason: "known failures" } as const;
  let round = yield* accepted(proving);
  for (let count = 1; round.mayHideTests && count < MOST_ROUNDS; count += 1) {
    yield* subject.record([{ ...amendment, contract: round.contract }, ...round.carried]);
    round = yield* accepted(proving);
  }

  const { contract, ran, carried } = round;
  // Discovery might now find other commands than those that the task was held to.
  const own = contract.validators.filter(({ origin }) => origin === "project");
  const listed = (yield* Effect.forEach(own, (validator) => unmasked(session.root, validator))).map(asConfigured);
  const known: KnownFailures = new Map(ran.map(({ validator, run }) => [validator.id, toBeKnown(validator, run)]));
  const leftOut = new Map(ran.map(({ validator, run }) => [validator.id, run.failures]));
  return { known, listed, leftOut, amended: { amendment: { ...amendment, contract }, carried } };
}, Effect.scoped);

const acceptAsItIs = Effect.fnUntraced(function* (root: string, onProgress: OnProgress) {
  const { validators } = yield* loadProject(root);
  const known = new Map<string, ReadonlyArray<string>>();
  for (const validator of yield* Effect.filter(validators, runsTests(root))) {
    yield* onProgress({ type: "running", validator: pin(validator, "project"), testsDone: () => 0 });
    const names = yield* failingNow(root, validator);
    if (names) known.set(validator.id, names);
  }
  if (known.size === 0) return yield* noTestResults();
  return { known, listed: validators, leftOut: undefined, amended: undefined };
});

const TAMPERED = {
  message: `One of this session's commands changed ${CONFIG_PATH}, so nothing was recorded.`,
  next: 'Ask the person to restore it, or to accept it with: gravitas task amend --reason "why it is needed" --reload-config',
};

/**
 * Lists in the config the tests that fail on the open task's baseline or, with no task, those that fail now. The task
 * takes up those lists, and nothing else that may have changed in the config.
 */
export const recordKnownFailures = Effect.fnUntraced(function* (session: ChosenSession, onProgress: OnProgress) {
  const { root } = session;
  const writeConfig = yield* openConfig(root);
  yield* loadConfig(root);
  const recorded = yield* readState(session);
  const state = synced(recorded, yield* readSettings(root, recorded, "cli"));
  if (state.inForce.tampered) return yield* new Refusal(TAMPERED);

  const isPerson = (yield* requester(state)) === "person";
  const task = openTask(state);
  const isOpen = task !== undefined && !(isPerson && task.settled);
  // To type the command is the person's consent. Where no hook could ask, only a task needs more than that.
  const isAsked = !isPerson && (isOpen || state.activity.hooked);
  const waived = isAsked ? yield* obtainConsent(session, state, [WAIVER]) : { waivers: [WAIVER] };

  yield* keepTicking(onProgress);
  const { known, listed, leftOut, amended } = yield* isOpen
    ? acceptForTask(session, onProgress)
    : acceptAsItIs(root, onProgress);
  yield* writeConfig(known, listed);
  // Without its time, the new config does not look like the doing of one of the session's commands.
  const loaded: Draft = { type: "ConfigLoaded", ...(yield* configFacts(root)), changedAt: undefined };
  if (amended === undefined) {
    if (isAsked) yield* append(session, [loaded]);
    return { known, leftOut, verdict: undefined };
  }

  const isAnyKnown = [...known.values()].some((names) => names.length > 0);
  yield* append(session, [loaded, { ...amended.amendment, ...(isAnyKnown && waived) }, ...amended.carried]);
  // A verdict vouches for the runs before it.
  const { seen, verdict } = yield* assess(sessionSubject(session));
  yield* append(session, [{ type: "VerdictReached", by: "prove", verdict, observed: seen.observed }]);
  return { known, leftOut, verdict };
}, Effect.scoped);
