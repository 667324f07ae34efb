import type { Target } from "../../domain/call.ts";
import { covers, matches } from "../../domain/globs.ts";
import { HOOK_SETTINGS } from "../../domain/hook-settings.ts";
import { undoesOwnChange } from "../ownership.ts";
import { describe, type Rule, type Situation } from "./rule.ts";

/** What Gravitas's own work rests on: relative to the workspace, or starting with `~/`. */
export const OWN_PATHS = [".gravitas", ".git/info/exclude", ...HOOK_SETTINGS];

/** Any workspace's. Letter case is ignored, since on most desktop file systems `.Gravitas` is the same folder. */
const GRAVITAS_FOLDER = /(?:^|\/)\.gravitas(?:\/|$)/i;

/** Whether a write changes or removes something of Gravitas's own, or a host's hook settings. */
export const touchesOwnPath = ({ path, alias = path, how, partOf, holds }: Target): boolean =>
  partOf !== undefined ||
  (how === "delete" && holds !== undefined) ||
  [path, alias].some((spelling) => GRAVITAS_FOLDER.test(spelling));

const NONE: ReadonlyArray<string> = [];

const reasonFor = ({ call, state }: Situation): string | undefined => {
  const targets = [...call.targets, ...(call.checkTargets ?? [])];
  // `git clean` names no file, and takes settings that are not committed yet. With `-x` it takes the ledger too.
  const swept = call.hazards?.flatMap(({ discards = [] }) => discards.flatMap(({ holds = [] }) => holds));
  const own = targets.find(touchesOwnPath)?.path ?? swept?.[0];
  if (own !== undefined) {
    return `${own} is, or holds, Gravitas's record, its config or the host's hook settings. An agent may not change or remove them.`;
  }

  const entries = state.inForce.settings.protected ?? NONE;
  const isListed = ({ path, alias = path, found, how }: Target) =>
    [path, alias].some(matches(entries)) ||
    (found === "folder" && how === "delete" && entries.some((entry) => covers([path], entry)));
  const listed = targets.find((target) => isListed(target) && !undoesOwnChange(state, target));
  return listed && `${listed.path} is protected by the project's config.`;
};

/** Gravitas's own files, the host's hook settings and the config's `protected` paths are never the agent's to change. */
export const protectedRule: Rule = (situation) => {
  const reason = reasonFor(situation);
  if (reason === undefined) return undefined;
  const next = `Leave it as it is. If it has to change, tell the person and run: ${situation.gravitas} task pause --reason "what they need to do"`;
  return { answer: "deny", rule: "protected", reason, next };
};

/** Where the host hides typed input from hooks, one open shell would put every later command beyond the rules. */
export const unhookedInputRule: Rule = ({ call }) => {
  if (!call.unhookedInput) return undefined;
  return {
    answer: "deny",
    rule: "protected",
    reason: `${describe(call)} waits for typed input, which this host does not show to hooks.`,
    next: "Pass the commands in the call itself. For example, run: sh -c 'COMMAND'",
  };
};
