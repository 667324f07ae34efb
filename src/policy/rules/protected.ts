import type { Target } from "../../domain/call.ts";
import { covers, matches } from "../../domain/globs.ts";
import type { Rule } from "./rule.ts";

const NONE: ReadonlyArray<string> = [];

/** Gravitas's own files, the host's hook settings and the config's `protected` paths are never the agent's to change. */
export const protectedRule: Rule = ({ call, state, gravitas }) => {
  const entries = state.inForce.settings.protected ?? NONE;
  const isListed = matches(entries);
  const removesListed = ({ path, found, how }: Target) =>
    found === "folder" && how === "delete" && entries.some((entry) => covers([path], entry));
  const isConfigured = (target: Target) =>
    !target.tidies && (isListed(target.path) || isListed(target.alias ?? target.path) || removesListed(target));

  const targets = [...call.targets, ...(call.checkTargets ?? [])];
  const own = targets.find(({ zone }) => zone === "protected");
  const target = own ?? targets.find(isConfigured);
  if (target === undefined) return undefined;
  return {
    answer: "deny",
    rule: "protected",
    reason: own
      ? `${target.path} is, or holds, Gravitas's record, its config or the host's hook settings. An agent may not change or remove them.`
      : `${target.path} is protected by the project's config.`,
    next: `Leave it as it is. If it has to change, tell the person and run: ${gravitas} task pause --reason "what they need to do"`,
  };
};
