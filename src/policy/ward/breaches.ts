import type { CallFacts, Request } from "../../domain/call.ts";
import type { Objection } from "../../domain/decision.ts";
import type { Limit, TeamPolicy, UrlRule, Ward } from "../../domain/team-policy.ts";
import { isOutside } from "../../domain/globs.ts";
import { capabilityHoldback, isSearch } from "./capabilities.ts";
import { accessBreach, targetBreach } from "./files.ts";
import { matches } from "../../analysis/ward/glob.ts";
import { hostOf, normalUrl } from "../../analysis/ward/urls.ts";

interface Input {
  readonly call: CallFacts;
  readonly policy: TeamPolicy;
  /** What the session did before this call. Times are in milliseconds. */
  readonly usage: { readonly toolCalls: number; readonly hosts: ReadonlyArray<string>; readonly startedAt: number };
  readonly now: number;
  readonly mutates: boolean;
  /** How to spell the CLI. */
  readonly gravitas: string;
}

type Finding = Pick<Objection, "answer" | "reason">;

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

const isReached = ({ of, most }: Limit, { call, usage, now }: Input): boolean => {
  if (of === "tool calls") return usage.toolCalls >= most;
  if (of === "seconds") return now - usage.startedAt >= most * 1000;
  const known = new Set(usage.hosts);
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

const toolFindings = (ward: Ward | undefined, input: Input): Array<Finding> => {
  if (ward === undefined || isOnlyGravitas(input.call)) return [];
  const reached = ward.limits.filter((limit) => isReached(limit, input));
  const holdback = capabilityHoldback(ward.capabilities, input.call);
  return [
    ...reached.map(({ answer, line, most, of }) => ({
      answer,
      line,
      says: `allows a session ${most} ${of}, all used`,
    })),
    ...(holdback ? [holdback] : []),
  ].map(({ answer, line, says }) => ({ answer, reason: `${input.call.tool}: ${ward.file}:${line} ${says}.` }));
};

const accessorOf = (call: CallFacts) => {
  if (isSearch(call)) return "search";
  return call.kind === "shell" ? "shell" : "tool";
};

const whileBroken = ({ call, mutates, gravitas }: Input, broken: string): Objection | undefined => {
  const usesNetwork = Boolean(call.requests?.length) || call.kind === "fetch" || call.kind === "web-search";
  const readsOutside = call.accesses.some(({ zone, path }) => zone !== "free" && isOutside(path));
  if (!mutates && !usesNetwork && !readsOutside) return undefined;
  return {
    answer: "deny",
    rule: "team-policy",
    reason: `The team's policy cannot be used, so only reads in the workspace pass. ${broken}`,
    next: `Ask the person to fix it. \`${gravitas} ward status\` shows what is wrong.`,
  };
};

/** The strictest of the capability, limit, path and URL checks, from recorded facts alone. */
export const teamPolicyRule = (input: Input): Objection | undefined => {
  const { call, policy, gravitas } = input;
  if (policy.broken !== undefined) return whileBroken(input, policy.broken);
  const breaches = [
    ...[...call.targets, ...(call.checkTargets ?? [])].map((target) => targetBreach(policy, target)),
    ...call.accesses.map((access) => accessBreach(policy.ward, access, accessorOf(call))),
    ...(call.requests ?? []).map((request) => requestBreach(policy.ward, request)),
  ];
  const findings: Array<Finding> = [
    ...toolFindings(policy.ward, input),
    ...breaches.flatMap((reason) => (reason === undefined ? [] : [{ answer: "deny" as const, reason }])),
  ];
  const strictest = findings.find(({ answer }) => answer === "deny") ?? findings[0];
  const next = `Do without it, or ask the person. \`${gravitas} ward status\` shows the policy.`;
  return strictest && { ...strictest, rule: "team-policy", next };
};

/** Why the policy forbids a change that the gate found at a workspace path. */
export const writeBreach = (
  policy: TeamPolicy,
  path: string,
  kind: "added" | "modified" | "deleted",
): string | undefined =>
  policy.broken ?? targetBreach(policy, { path, zone: "workspace", how: kind === "deleted" ? "delete" : "edit" });

/** Whether the file at a workspace path may be shown to a model. */
export const mayRead = (policy: TeamPolicy, path: string): boolean =>
  policy.broken === undefined && !accessBreach(policy.ward, { path, zone: "workspace", op: "read" }, "tool");
