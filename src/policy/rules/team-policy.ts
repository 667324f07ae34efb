import { type CallFacts, reachOf, type Request } from "../../domain/call.ts";
import type { Objection } from "../../domain/decision.ts";
import type { Limit, UrlRule, Ward } from "../../domain/team-policy.ts";
import { isOutside } from "../../domain/globs.ts";
import { capabilityHoldback, isSearch } from "../ward/capabilities.ts";
import { accessBreach, targetBreach } from "../ward/files.ts";
import { matches } from "../../analysis/ward/glob.ts";
import { hostOf, normalUrl } from "../../analysis/ward/urls.ts";
import type { Rule, Situation } from "./rule.ts";

type Breach = Pick<Objection, "answer" | "reason">;

const requestBreach = (ward: Ward | undefined, request: Request): string | undefined => {
  if (ward?.network === undefined) return undefined;
  const { file, network } = ward;
  const url = normalUrl(request.url);
  if (url === undefined) return `${file}:${network.line} limits the network, and ${request.url} is no URL to check.`;
  const method = request.method.toUpperCase() || "GET";
  const covers = (rule: UrlRule, text: string) =>
    (rule.methods?.includes(method) ?? true) && matches(rule.pattern, text, "ward");

  const denied = network.deny.find((rule) => covers(rule, url.exact) || covers(rule, url.portless));
  if (denied) return `${file}:${denied.line} denies \`${denied.pattern}\`, which covers ${method} ${url.exact}.`;
  if (network.default === "allow" || network.allow.some((rule) => covers(rule, url.exact))) return undefined;
  return `${file}:${network.line} has no rule that allows ${method} ${url.exact}, and its default is deny.`;
};

const isReached = ({ of, most }: Limit, { call, state: { activity }, now }: Situation): boolean => {
  if (of === "tool calls") return activity.toolCalls >= most;
  if (of === "seconds") return now - (activity.firstCallAt ?? now) >= most * 1000;
  const known = new Set(activity.hosts);
  const all = new Set([...known, ...(call.requests ?? []).map(({ url }) => hostOf(url))]);
  return all.size > known.size && all.size > most;
};

/** Agents change folder before a command and trim its output. A path that one of these names is still checked. */
const AROUND_GRAVITAS = ["gravitas", "cd", "head", "tail"];

/** An agent that may not use the shell, or has run out of calls, must still be able to start and prove its task. */
const isOnlyGravitas = (call: CallFacts): boolean =>
  Boolean(call.gravitas?.length) &&
  !call.opaque &&
  (call.programs ?? []).every((program) => AROUND_GRAVITAS.includes(program));

const toolBreaches = (ward: Ward | undefined, situation: Situation): Array<Breach> => {
  if (ward === undefined || isOnlyGravitas(situation.call)) return [];
  const reached = ward.limits.filter((limit) => isReached(limit, situation));
  const holdback = capabilityHoldback(ward.capabilities, situation.call);
  return [
    ...reached.map(({ answer, line, most, of }) => ({
      answer,
      line,
      says: `allows a session ${most} ${of}, all used`,
    })),
    ...(holdback ? [holdback] : []),
  ].map(({ answer, line, says }) => ({ answer, reason: `${situation.call.tool}: ${ward.file}:${line} ${says}.` }));
};

const accessorOf = (call: CallFacts) => {
  if (isSearch(call)) return "search";
  return call.kind === "shell" ? "shell" : "tool";
};

const whileBroken = ({ call, gravitas }: Situation, broken: string): Objection | undefined => {
  const usesNetwork = Boolean(call.requests?.length) || call.kind === "fetch" || call.kind === "web-search";
  const readsOutside = call.accesses.some(({ zone, path }) => zone !== "free" && isOutside(path));
  if (reachOf(call) !== "files" && !usesNetwork && !readsOutside) return undefined;
  return {
    answer: "deny",
    rule: "team-policy",
    reason: `The team's policy cannot be used, so only reads in the workspace pass. ${broken}`,
    next: `Ask the person to fix it. \`${gravitas} ward status\` shows what is wrong.`,
  };
};

/** The strictest of the capability, limit, path and URL checks, from recorded facts alone. */
export const teamPolicyRule: Rule = (situation) => {
  const { call, gravitas } = situation;
  const { policy } = situation.state.inForce;
  if (policy === undefined) return undefined;
  if (policy.broken !== undefined) return whileBroken(situation, policy.broken);
  const breaches = [
    ...[...call.targets, ...(call.checkTargets ?? [])].map((target) => targetBreach(policy, target)),
    ...call.accesses.map((access) => accessBreach(policy.ward, access, accessorOf(call))),
    ...(call.requests ?? []).map((request) => requestBreach(policy.ward, request)),
  ];
  const all: Array<Breach> = [
    ...toolBreaches(policy.ward, situation),
    ...breaches.flatMap((reason) => (reason === undefined ? [] : [{ answer: "deny" as const, reason }])),
  ];
  const strictest = all.find(({ answer }) => answer === "deny") ?? all[0];
  const next = `Do without it, or ask the person. \`${gravitas} ward status\` shows the policy.`;
  return strictest && { ...strictest, rule: "team-policy", next };
};
