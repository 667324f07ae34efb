import { reachOf } from "../../domain/call.ts";
import { teamPolicyRule } from "../ward/breaches.ts";
import type { Rule } from "./rule.ts";

export const teamRule: Rule = ({ call, state: { inForce, activity }, now, gravitas }) => {
  if (inForce.policy === undefined) return undefined;
  const usage = { toolCalls: activity.toolCalls, hosts: activity.hosts, startedAt: activity.firstCallAt ?? now };
  return teamPolicyRule({ call, policy: inForce.policy, usage, now, mutates: reachOf(call) === "files", gravitas });
};
