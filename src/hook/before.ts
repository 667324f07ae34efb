import * as Effect from "effect/Effect";
import { runsCommandThat } from "../domain/commands.ts";
import { actsWhileRunning, type Call, type CallFacts, reachOf } from "../domain/call.ts";
import type { Decision } from "../domain/decision.ts";
import type { Draft } from "../domain/event.ts";
import type { Reply } from "../domain/hook.ts";
import type { Problem } from "../domain/problem.ts";
import { brokenLedger } from "../ledger/append.ts";
import { Environment } from "../platform/environment.ts";
import { decide, wording } from "../policy/decide.ts";
import { describe } from "../policy/rules/rule.ts";
import { isTwin } from "../projections/deliveries.ts";
import { attempt } from "../projections/retries.ts";
import { anticipate, type State } from "../projections/state.ts";
import { type Delivery, record, SILENT } from "./delivery.ts";
import { observeCall } from "../observe/call/call.ts";
import { cliSpelling } from "./spelling.ts";

/** Some hosts write a command's exit code to the transcript only after its after-hook, so it is looked up now. */
const lateFailure = Effect.fnUntraced(function* ({ adapter, parsed, payload, state }: Delivery, facts: CallFacts) {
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
  function* ({ session, state }: Delivery, { programs, command = "" }: CallFacts) {
    if (state.task === undefined || !programs?.includes("git") || !/stash(?! +(?:list|show|drop))/.test(command))
      return undefined;
    const { survey } = yield* Effect.promise(() => import("../observe/tree/survey.ts"));
    const { changes } = (yield* survey(session, state, state.task)).observed;
    return changes.filter(({ by }) => by === "other");
  },
  Effect.orElseSucceed(() => undefined),
);

/** A `gravitas` command may run in a sandbox, where it cannot see the person's global ignore file for itself. */
const prepareForCli = Effect.fnUntraced(
  function* ({ session }: Delivery, call: CallFacts) {
    if (!runsCommandThat("takesBaseline", call)) return;
    const { copyPersonalRules } = yield* Effect.promise(() => import("../observe/git/personal-ignores.ts"));
    yield* copyPersonalRules(session.root, "person");
  },
  (preparing) => Effect.ignore(preparing),
);

const draftFor = ({ payload }: Delivery, call: CallFacts, objection: Decision, nobodyToAsk: boolean): Draft => {
  if (objection === undefined) return { type: "CallAllowed", call, payload };
  if (objection.answer === "deny") return { type: "CallDenied", call, objection, payload };
  return nobodyToAsk
    ? { type: "CallDenied", call, objection, unattended: true, payload }
    : { type: "CallAsked", call, objection, payload };
};

const replyFor = (objection: Decision, nobodyToAsk: boolean): Reply =>
  objection === undefined
    ? SILENT
    : { type: nobodyToAsk ? "deny" : objection.answer, text: wording(objection, nobodyToAsk) };

/** The decision when nothing can be recorded: what only reads goes on under the usual rules, and the rest is denied. */
export const decideUnrecorded = (
  call: CallFacts,
  state: State,
  gravitas: string,
  { message, next }: Problem,
): Decision =>
  reachOf(call) === "files" || actsWhileRunning(call)
    ? {
        answer: "deny",
        rule: "ledger",
        reason: `${describe(call)} may change something, and cannot be recorded. ${message}`,
        next,
      }
    : decide({ call, state, now: Date.now(), gravitas });

export const before = Effect.fnUntraced(function* (delivery: Delivery, sent: Call) {
  const { adapter, hook, site, state, damage } = delivery;
  const facts = yield* observeCall(site, state, sent, { actor: hook.actor, hooksTypedInput: adapter.hooksTypedInput });
  const call: CallFacts = { ...facts, changesByOthers: yield* stashedForOthers(delivery, facts) };
  const gravitas = yield* cliSpelling(site);
  const unattended = state.inForce.settings.unattended === true || (yield* Environment).GRAVITAS_UNATTENDED === "1";
  const nobodyToAsk = unattended || !adapter.canAsk;
  if (damage) return replyFor(decideUnrecorded(call, state, gravitas, brokenLedger(damage, gravitas)), nobodyToAsk);

  yield* prepareForCli(delivery, call);
  const late = yield* lateFailure(delivery, call);
  const decision = yield* record(delivery, (newest, at) => {
    const objection = decide({ call, state: anticipate(newest, late, at), now: Date.parse(at), gravitas });
    const draft = draftFor(delivery, call, objection, nobodyToAsk);
    const question: Array<Draft> =
      call.kind === "question" && !objection ? [{ type: "QuestionAsked", actor: call.actor, id: call.id }] : [];
    return { drafts: isTwin(newest.deliveries, draft) ? [] : [...late, draft, ...question], result: objection };
  }).pipe(Effect.catch((problem) => Effect.succeed(decideUnrecorded(call, state, gravitas, problem))));
  return replyFor(decision, nobodyToAsk);
});
