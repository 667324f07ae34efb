import * as Effect from "effect/Effect";
import type { CallFacts } from "../domain/call.ts";
import type { Settings } from "../domain/config.ts";
import type { Decision } from "../domain/decision.ts";
import { InvalidInput, type Problem } from "../domain/problem.ts";
import type { Ward } from "../domain/team-policy.ts";
import { Files, realPath } from "../platform/files.ts";
import type { Platform } from "../platform/node.ts";
import { decide } from "../policy/decide.ts";
import { judge } from "../policy/verdict.ts";
import type { State } from "../projections/state.ts";
import { classify } from "../analysis/shell/classify.ts";
import { parseConfig, settingsOf } from "../project/config.ts";
import { currentRoot } from "../observe/root.ts";
import { parseWardFile, wardFor } from "../project/ward/read.ts";
import { callText } from "./describe.ts";
import { type Step, walk } from "./walk.ts";

/** A config or a WARD.md to put in place of the one that was in force. */
export interface Trial {
  readonly settings?: Settings;
  readonly ward?: Ward;
}

export const loadTrial = Effect.fnUntraced(function* (file: string): Effect.fn.Return<Trial, Problem, Platform> {
  const text = yield* (yield* Files).readText(file);
  if (text === undefined)
    return yield* new InvalidInput({ message: `There is no ${file}.`, next: "Name a config or a WARD.md." });
  if (/\.jsonc?$/i.test(file) || text.trimStart().startsWith("{"))
    return { settings: settingsOf(yield* parseConfig(text, file)) };
  return { ward: yield* wardFor(yield* currentRoot, yield* realPath(file), yield* parseWardFile(file)) };
});

const under = (state: State, { settings, ward }: Trial): State => {
  const { inForce } = state;
  const withWard = ward ? { ...inForce, policy: { ...inForce.policy, ward, broken: undefined } } : inForce;
  return { ...state, inForce: settings ? { ...withWard, settings, problem: undefined } : withWard };
};

/** The project's own commands change what a command is, so the recorded text is classified with them and without. */
const reclassified = (call: CallFacts, commands: Settings["commands"]): CallFacts => {
  if (commands === undefined || call.command === undefined) return call;
  const where = { cwd: "/workspace", home: "/home" };
  const [plain, own] = [classify(call.command, where), classify(call.command, { ...where, ...commands })];
  if (own.losses.length > plain.losses.length) return { ...call, loss: call.loss ?? own.reason };
  return own.level === "none" && plain.level !== "none" ? { ...call, level: "none", opaque: undefined } : call;
};

export interface Difference {
  readonly seq: number;
  readonly subject: string;
  readonly recorded: string;
  readonly now: string;
  readonly reason: string | undefined;
}

const nameOf = (decision: Decision) => (decision ? `${decision.answer} (${decision.rule})` : "allow");

const decidedAgain = ({ event, before }: Step, trial: Trial): Difference | undefined => {
  const state = under(before, trial);
  if (event.type === "VerdictReached") {
    const { verdict, gaps } = judge(state, event.observed);
    return {
      seq: event.seq,
      subject: "the verdict",
      recorded: event.verdict.verdict,
      now: verdict,
      reason: gaps[0]?.message,
    };
  }
  if (event.type !== "CallAllowed" && event.type !== "CallAsked" && event.type !== "CallDenied") return undefined;
  const call = reclassified(event.call, trial.settings?.commands);
  const decision = decide({ call, state, now: Date.parse(event.at), gravitas: "gravitas" });
  const recorded = nameOf("objection" in event ? event.objection : undefined);
  return { seq: event.seq, subject: callText(call), recorded, now: nameOf(decision), reason: decision?.reason };
};

/** A verdict that nothing vouches for is tried too, so that an edited one shows as a difference. */
const isTried = ({ discounted }: Step) => discounted !== "forged";

/** Runs the rules and the gate over the recorded facts. Each is decided on the history as it really went. */
export const decideAgain = Effect.fnUntraced(function* (path: string, trial: Trial, until: number | undefined) {
  const differences: Array<Difference> = [];
  let decisions = 0;
  const visit = (step: Step) => {
    const decided = isTried(step) ? decidedAgain(step, trial) : undefined;
    if (decided) decisions += 1;
    if (decided && decided.now !== decided.recorded) differences.push(decided);
  };
  const { damage, state } = yield* walk(path, { visit, until });
  return { decisions, differences, damage, recordedBy: state.activity.session };
});
