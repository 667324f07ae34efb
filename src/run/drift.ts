import * as Effect from "effect/Effect";
import * as Record from "effect/Record";
import { join, resolve } from "node:path";
import { classify } from "../analysis/shell/classify.ts";
import { MAIN_ACTOR, type Reply } from "../domain/hook.ts";
import type { HostKit, HostRequest } from "../hosts/kit.ts";
import { type AgentAction, type Conversation, type ScriptStep, stage } from "../hosts/script.ts";
import { scratchFolder } from "../platform/scratch.ts";
import { hostVersion } from "./spawn.ts";

const TEXT = 'A "reply"\twith\nawkward text: é';
const READ: AgentAction = { type: "read", path: "cart.js" };
const EDIT: AgentAction = { type: "edit", path: "cart.js", old: "1", new: "2" };
const SHELL: AgentAction = { type: "shell", command: "npm test" };

const hookProbes = ({ adapter, script }: HostKit, scratch: string) => {
  const main: Conversation = { session: "parent", root: scratch, hostFolder: join(scratch, adapter.id), prompt: "Fix" };

  const decoded = Effect.fnUntraced(function* (step: ScriptStep, conversation = main) {
    const delivery = script.delivery(conversation, step);
    yield* stage(delivery);
    return { ...delivery, hook: yield* adapter.decode(delivery.event, JSON.parse(JSON.stringify(delivery.payload))) };
  });

  /** The step is understood, and the host would take the reply for what it is, and silence for no objection. */
  const carries = Effect.fnUntraced(function* (step: ScriptStep, type: Exclude<Reply["type"], "silent">, text = TEXT) {
    const { event, payload, hook } = yield* decoded(step);
    const heard = (reply: Reply) => script.replyIn(event, adapter.encode(event, reply, payload));
    const reply = heard({ type, text });
    const arrives = reply.type === type && reply.text === text && heard({ type: "silent" }).type === "silent";
    return arrives && hook.moment.type === step.type && (type !== "context" || hook.takesContext);
  });

  const touched = Effect.fnUntraced(function* (action: AgentAction, how: "reads" | "writes") {
    const { moment } = (yield* decoded({ type: "before", call: 1, action })).hook;
    if (moment.type !== "before") return false;
    const { command, [how]: named } = moment.call;
    const paths = command === undefined ? named : classify(command, { cwd: scratch, home: scratch })[how];
    return paths?.some(({ path }) => resolve(scratch, path) === join(scratch, "cart.js")) === true;
  });

  const subagents = Effect.gen(function* () {
    const child = { ...main, subagent: "child" };
    yield* decoded({ type: "start" }, child);
    const { session, actor, moment } = (yield* decoded({ type: "stop" }, child)).hook;
    const parent = (yield* decoded({ type: "stop" })).hook;
    return session === "parent" && actor === "child" && moment.type === "subagent-stop" && parent.actor === MAIN_ACTOR;
  });

  return {
    deny: carries({ type: "before", call: 1, action: EDIT }, "deny"),
    ask: carries({ type: "before", call: 1, action: SHELL }, "ask"),
    stopGate: carries({ type: "stop" }, "send-back"),
    context: carries({ type: "prompt" }, "context"),
    notice: carries({ type: "stop" }, "notice", "Verified.\nNo doubts."),
    readTracking: Effect.zipWith(touched(READ, "reads"), touched(EDIT, "writes"), (read, written) => read && written),
    exitCodes: Effect.map(
      decoded({ type: "after", call: 2, action: SHELL, exitCode: 3 }),
      ({ hook: { moment } }) => moment.type === "after" && moment.outcome === "failed" && moment.exitCode === 3,
    ),
    subagents,
  };
};

const headlessFindings = ({ headless }: HostKit, scratch: string) => {
  const request: HostRequest = { prompt: "Say done", cwd: scratch, timeoutSeconds: 60 };
  const planned = (options: Partial<HostRequest>) => JSON.stringify(headless.plan({ ...request, ...options }));
  const effort = headless.efforts === "any" ? "high" : headless.efforts.at(-1);
  const answer = headless.normalise(headless.sampleOutput.map((line) => JSON.stringify(line)).join("\n"));
  return {
    modelSelection: planned({ model: "some-model" }).includes("some-model"),
    effortSelection: effort !== undefined && planned({ effort }).includes(effort),
    readOnly: planned({ access: "read-only" }) !== planned({}),
    skipHooks: planned({ skipHooks: true }) !== planned({}),
    finalResult: planned({}).includes(request.prompt) && answer.text === "Done." && answer.error === undefined,
    sessionId: answer.sessionId !== undefined,
    usage: answer.usage !== undefined && answer.usage.inputTokens > 0 && answer.usage.outputTokens > 0,
    cost: answer.usage?.costUsd !== undefined,
  };
};

interface DriftRow {
  readonly adapter: string;
  readonly dimension: string;
  readonly declared: string;
  readonly observed: string;
  /** `unchecked`: the installed host is not the version that the adapter was checked against. */
  readonly verdict: "agrees" | "drift" | "missing" | "unchecked";
}

const versionRow = Effect.fnUntraced(function* ({ adapter, profile }: HostKit) {
  const declared = profile.verified.version;
  const installed = yield* hostVersion(adapter.id);
  const comparison = installed === declared ? "agrees" : "unchecked";
  return {
    adapter: adapter.id,
    dimension: "version",
    declared,
    observed: installed ?? "not installed",
    verdict: installed === undefined ? "missing" : comparison,
  } satisfies DriftRow;
});

/** Sets each of a host's claims beside what its adapter does with scripted payloads and sample output. */
export const driftOf = Effect.fnUntraced(function* (kit: HostKit) {
  const scratch = yield* scratchFolder("adapter");
  const probes = Record.map(hookProbes(kit, scratch), (probe) => Effect.catchCause(probe, () => Effect.succeed(false)));
  const works = { ...(yield* Effect.all(probes)), ...headlessFindings(kit, scratch) };
  const claims = Record.collect(kit.profile.capabilities, (dimension, { support }): DriftRow => ({
    adapter: kit.adapter.id,
    dimension,
    declared: support,
    observed: works[dimension] ? "works" : "absent",
    verdict: works[dimension] === (support !== "unsupported") ? "agrees" : "drift",
  }));
  return [yield* versionRow(kit), ...claims];
}, Effect.scoped);
