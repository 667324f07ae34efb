import * as Effect from "effect/Effect";
import { runsCommandThat } from "../domain/commands.ts";
import { type Call, type CallFacts, reachOf } from "../domain/call.ts";
import type { ChecksInCall } from "../domain/checks-in-call.ts";
import type { Decision } from "../domain/decision.ts";
import type { Draft } from "../domain/event.ts";
import type { Reply } from "../domain/hook.ts";
import type { Problem } from "../domain/problem.ts";
import { brokenLedger } from "../ledger/append.ts";
import { Environment } from "../platform/environment.ts";
import { decide, wording } from "../policy/decide.ts";
import { withConsents } from "../policy/rules/consent.ts";
import { needsTask } from "../policy/task-life.ts";
import { isTwin } from "../projections/deliveries.ts";
import { attempt } from "../projections/retries.ts";
import { anticipate, type State } from "../projections/state.ts";
import { openTask } from "../projections/task.ts";
import { observeChecks } from "./checks.ts";
import { withReformatting } from "./reformatting.ts";
import { observeHookCall, openSession, record, type SessionHook, SILENT } from "./session-hook.ts";
import { cliSpelling } from "./spelling.ts";

/** Some hosts write a command's exit code to the transcript only after its after-hook, so it is looked up now. */
const lateFailure = Effect.fnUntraced(function* ({ adapter, parsed, payload, state }: SessionHook, facts: CallFacts) {
  const earlier = attempt(state.retries, facts.fingerprint);
  if (earlier?.outcome !== "unknown" || earlier.call.actor !== facts.actor || !adapter.lateResult) return [];
  const result = yield* adapter.lateResult(earlier.call.id, parsed);
  const { call } = earlier;
  const drafts: Array<Draft> =
    result?.outcome === "failed" ? [{ type: "CallFinished", actor: call.actor, ...result, call, payload }] : [];
  return drafts;
});

/** Stashing and popping is how an agent asks whether the suite was red before, and it rewrites the person's edits too. */
const stashedForOthers = Effect.fnUntraced(
  function* ({ session, state }: SessionHook, { programs, command = "" }: CallFacts) {
    const task = openTask(state);
    if (task === undefined || !programs?.includes("git") || !/stash(?! +(?:list|show|drop))/.test(command))
      return undefined;
    const { changesNow } = yield* Effect.promise(() => import("../observe/tree/survey.ts"));
    return (yield* changesNow(session, state, task)).filter(({ by }) => by === "other");
  },
  // The stash is no less safe without the note, and the gate will report what failed here.
  Effect.catchTag(["FileError", "GitError", "LedgerError"], () => Effect.undefined),
);

/** A `gravitas` command may run in a sandbox, where it cannot see the person's global ignore file for itself. */
const prepareForCli = Effect.fnUntraced(
  function* ({ session }: SessionHook, call: CallFacts) {
    if (!runsCommandThat("takesBaseline", call)) return;
    const { copyPersonalRules } = yield* Effect.promise(() => import("../observe/git/personal-ignores.ts"));
    yield* copyPersonalRules(session.root, "person");
  },
  (preparing) => Effect.ignore(preparing),
);

const draftFor = (
  { payload }: SessionHook,
  call: CallFacts,
  checks: ChecksInCall | undefined,
  { answer, objection }: Decision,
): Draft => {
  if (objection === undefined) return { type: "CallAllowed", call, checks, payload };
  if (answer === "ask") return { type: "CallAsked", call, checks, objection, payload };
  return { type: "CallDenied", call, checks, objection, unattended: objection.answer === "ask" || undefined, payload };
};

export const replyFor = (decision: Decision): Reply =>
  decision.answer === "allow" ? SILENT : { type: decision.answer, text: wording(decision) };

/** Gathers a call's facts. `decideOn` is pure, so that it can be asked again under the lock, on the newest state. */
const observe = Effect.fnUntraced(function* (received: SessionHook, sent: Call, gravitas: string) {
  const inSession = yield* withReformatting(received);
  const { adapter, damage } = inSession;
  const facts = yield* observeHookCall(inSession, sent);
  const nobodyToAsk = !adapter.canAsk || (yield* Environment).GRAVITAS_UNATTENDED === "1";
  const call: CallFacts = { ...facts, nobodyToAsk, changesByOthers: yield* stashedForOthers(inSession, facts) };
  const late = yield* lateFailure(inSession, call);
  const checks = yield* observeChecks(inSession, sent, call);
  const decideOn = (
    state: State,
    at: string,
    unrecordable: Problem | undefined = damage && brokenLedger(damage, gravitas),
  ) => decide({ call, checks, state: anticipate(state, late, at), now: Date.parse(at), gravitas, unrecordable });
  return { inSession, call, checks, late, decideOn };
});

/** The decision that a before-hook would reach now. Nothing is recorded. */
export const dryRun = Effect.fnUntraced(function* (received: SessionHook, sent: Call) {
  const { inSession, decideOn } = yield* observe(received, sent, "gravitas");
  return decideOn(inSession.state, new Date().toISOString());
});

/** Whether the task has changed for this call's sake, so that its facts have to be gathered anew. */
const openedTask = Effect.fnUntraced(function* (inSession: SessionHook, call: CallFacts) {
  const { state, damage } = inSession;
  const task = openTask(state);
  if (damage || state.inForce.problem !== undefined || (task && task.contract.parent === undefined)) return false;
  if (!needsTask(call) && !runsCommandThat("takesBaseline", call)) return false;
  const { ensureTask } = yield* Effect.promise(() => import("./opening.ts"));
  return yield* ensureTask(inSession, { onlyForParent: !needsTask(call) }).pipe(
    // Files must not change with no baseline. Any other call goes on as it would with no task.
    Effect.catch((problem) => (reachOf(call) === "files" ? Effect.fail(problem) : Effect.succeed(false))),
  );
});

const observeInTask = Effect.fnUntraced(function* (received: SessionHook, sent: Call) {
  const gravitas = yield* cliSpelling(received.site);
  const first = yield* observe(received, sent, gravitas);
  if (!(yield* openedTask(received, first.call))) return first;
  return yield* observe(yield* openSession(received, received.session), sent, gravitas);
});

export const before = Effect.fnUntraced(function* (received: SessionHook, sent: Call) {
  const { inSession, call, checks, late, decideOn } = yield* observeInTask(received, sent);
  const { state, damage } = inSession;
  const unrecorded = (problem?: Problem) => decideOn(state, new Date().toISOString(), problem);
  if (damage) return replyFor(unrecorded());

  yield* prepareForCli(inSession, call);
  const noted = checks?.exact
    ? yield* (yield* Effect.promise(() => import("./own-run.ts"))).withTreeBefore(inSession, checks)
    : checks;
  const recording = record(inSession, (newest, at) => {
    const decision = decideOn(newest, at);
    const draft = draftFor(inSession, withConsents(call, newest), noted, decision);
    const isQuestion = call.kind === "question" && decision.answer === "allow";
    const question: Array<Draft> = isQuestion ? [{ type: "QuestionAsked", actor: call.actor, id: call.id }] : [];
    return { drafts: isTwin(newest.deliveries, draft) ? [] : [...late, draft, ...question], result: decision };
  });
  return replyFor(yield* Effect.catch(recording, (problem) => Effect.succeed(unrecorded(problem))));
});
