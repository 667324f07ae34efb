import * as Effect from "effect/Effect";
import { version } from "../../package.json";
import type { CallFacts, Hazard } from "../domain/call.ts";
import type { Loss } from "../domain/classification.ts";
import type { Settings } from "../domain/config.ts";
import type { Decision, Objection } from "../domain/decision.ts";
import { type EventWith, hasTrait } from "../domain/event-kinds.ts";
import { InvalidInput, type Problem } from "../domain/problem.ts";
import type { Ward } from "../domain/team-policy.ts";
import type { ReadEvent } from "../ledger/fold.ts";
import { Files, realPath } from "../platform/files.ts";
import type { Platform } from "../platform/node.ts";
import { decide } from "../policy/decide.ts";
import { resultAgain } from "../policy/runs.ts";
import { judge } from "../policy/verdict.ts";
import type { State } from "../projections/state.ts";
import { classify } from "../analysis/shell/classify.ts";
import { parseConfig, settingsOf } from "../project/config.ts";
import { currentRoot } from "../observe/root.ts";
import { parseWardFile, wardFor } from "../project/ward/read.ts";
import { callText } from "./describe.ts";
import { walk } from "./walk.ts";

/** A config or a WARD.md to put in place of the one that was in force. */
export interface Substitute {
  readonly settings?: Settings;
  readonly ward?: Ward;
}

export const loadSubstitute = Effect.fnUntraced(function* (
  file: string,
): Effect.fn.Return<Substitute, Problem, Platform> {
  const text = yield* (yield* Files).readText(file);
  if (text === undefined)
    return yield* new InvalidInput({ message: `There is no ${file}.`, next: "Name a config or a WARD.md." });
  if (/\.jsonc?$/i.test(file) || text.trimStart().startsWith("{"))
    return { settings: settingsOf(yield* parseConfig(text, file)) };
  return { ward: yield* wardFor(yield* currentRoot, yield* realPath(file), yield* parseWardFile(file)) };
});

const under = (state: State, { settings, ward }: Substitute): State => {
  const { inForce } = state;
  const withWard = ward ? { ...inForce, policy: { ...inForce.policy, ward, broken: undefined } } : inForce;
  return { ...state, inForce: settings ? { ...withWard, settings, problem: undefined } : withWard };
};

/** The project's own commands change what a command is, so the recorded text is classified under both lists. */
const reclassified = (call: CallFacts, recorded: Settings["commands"], tried: Settings["commands"]): CallFacts => {
  const { command, hazards = [] } = call;
  if (command === undefined || JSON.stringify(recorded) === JSON.stringify(tried)) return call;
  const classifyWith = (commands: Settings["commands"]) =>
    classify(command, { cwd: "/workspace", home: "/home", ...commands });
  const [before, now] = [classifyWith(recorded), classifyWith(tried)];
  const isAmong = (losses: ReadonlyArray<Hazard | Loss>) => (one: Hazard | Loss) =>
    losses.some(({ reason }) => reason === one.reason);
  const kept = hazards.filter((hazard) => isAmong(now.losses)(hazard) || !isAmong(before.losses)(hazard));
  const added = now.losses.filter((loss) => !isAmong(before.losses)(loss)).map(({ reason }) => ({ reason }));
  const opaque = now.opaque === before.opaque ? call.opaque : now.opaque;
  return { ...call, level: now.level, opaque, hazards: [...kept, ...added] };
};

/** One recorded decision, and what today's rules make of the same facts. */
export interface Redecision {
  readonly seq: number;
  readonly subject: string;
  readonly recorded: string;
  readonly now: string;
  readonly reason: string | undefined;
}

const nameOf = (answer: Decision["answer"], objection: Objection | undefined) =>
  objection ? `${answer} (${objection.rule})` : answer;

const ANSWERS = { CallAllowed: "allow", CallAsked: "ask", CallDenied: "deny" } as const;

const decidedAgain = (before: State, event: EventWith<"decision">, substitute: Substitute): Redecision | undefined => {
  const state = under(before, substitute);
  const { seq } = event;
  if (event.type === "VerdictReached") {
    const { verdict, gaps } = judge(state, event.observed);
    return { seq, subject: "the verdict", recorded: event.verdict.verdict, now: verdict, reason: gaps[0]?.message };
  }
  if (event.type === "ValidatorRan") {
    const now = resultAgain(state, event);
    return now && { seq, subject: `the run of ${event.validator}`, recorded: event.result, now, reason: undefined };
  }
  const call = reclassified(event.call, before.inForce.settings.commands, state.inForce.settings.commands);
  const { answer, objection } = decide({
    call,
    checks: event.checks,
    state,
    now: Date.parse(event.at),
    gravitas: "gravitas",
  });
  const recorded = nameOf(ANSWERS[event.type], "objection" in event ? event.objection : undefined);
  return { seq, subject: callText(call), recorded, now: nameOf(answer, objection), reason: objection?.reason };
};

/** Runs the rules and the gate over the recorded facts. Each is decided on the history as it really went. */
export const decideAgain = Effect.fnUntraced(function* (
  path: string,
  substitute: Substitute,
  until: number | undefined,
) {
  const differences: Array<Redecision> = [];
  const byOtherRelease: Array<Redecision> = [];
  let decisions = 0;
  const visit = ({ event, before, discounted }: ReadEvent) => {
    // A verdict that nothing vouches for is tried too, so that an edited one shows as a difference.
    if (!hasTrait("decision", event) || discounted === "forged") return;
    const decided = decidedAgain(before, event, substitute);
    if (decided) decisions += 1;
    if (decided === undefined || decided.now === decided.recorded) return;
    // Rules change between releases. That is no drift, and no effect of the substitute.
    const isOtherRelease = event.release !== version && discounted === undefined;
    const isExplained = isOtherRelease && decidedAgain(before, event, {})?.now === decided.now;
    (isExplained ? byOtherRelease : differences).push(decided);
  };
  const { damage, state } = yield* walk(path, { visit, until });
  return { decisions, differences, byOtherRelease, damage, recordedBy: state.activity.session };
});
