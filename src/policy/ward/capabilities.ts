import type { CallFacts, ToolKind } from "../../domain/call.ts";
import type { NameRule, Ward } from "../../domain/team-policy.ts";
import { matches } from "../../analysis/ward/glob.ts";

/** WARD's name for each kind of tool, then the other names that its policies use for it. */
const NAMES: Partial<Record<ToolKind, ReadonlyArray<string>>> = {
  shell: ["shell_exec", "Bash", "run_command"],
  write: ["file_write", "Write", "Edit", "MultiEdit"],
  read: ["file_read", "Read"],
  list: ["file_list", "LS", "Glob"],
  fetch: ["http_request", "WebFetch"],
  "web-search": ["web_search", "WebSearch"],
  subagent: ["subagent", "Task", "Subagent"],
  code: ["execute_code", "code_exec", "RunCode"],
  message: ["agent_message"],
  "task-control": ["task_control"],
};

/** To WARD, searching a folder's files is reading them. */
export const isSearch = ({ tool, kind }: CallFacts): boolean =>
  (kind === "list" || kind === "read") && /grep/i.test(tool);

const namesOf = (call: CallFacts): ReadonlyArray<string> => {
  if (isSearch(call)) return ["file_read", "Grep"];
  return NAMES[call.kind] ?? (call.tool === "Plugin" ? ["plugin_invoke"] : []);
};

/** What the call evidently does, whichever tool does it. A listing can hold these back, but cannot let a tool in. */
const impliedNames = (call: CallFacts): Array<string> => {
  const lasting = call.targets.filter(({ zone }) => zone !== "free");
  return [
    ...(call.programs ?? []).filter((program) => program === "ssh" || program === "sudo"),
    ...(call.requests?.length ? ["http_request"] : []),
    ...(lasting.some(({ how }) => how !== "delete") ? ["file_write"] : []),
    ...(lasting.some(({ how }) => how === "delete") ? ["file_delete"] : []),
  ];
};

interface Holdback {
  readonly answer: "ask" | "deny";
  readonly line: number;
  /** What the policy says, as a clause. */
  readonly says: string;
}

/** Deny, then ask, then allow, then the default. A listed name beats the default, and the stricter listing wins. */
export const capabilityHoldback = (section: Ward["capabilities"], call: CallFacts): Holdback | undefined => {
  if (section === undefined) return undefined;
  const own = [call.tool, ...namesOf(call)];
  const all = [...own, ...impliedNames(call)];
  const listing = (rules: ReadonlyArray<NameRule>, names: ReadonlyArray<string>) =>
    rules.find(({ pattern }) => names.some((name) => matches(pattern, name, "ward")));

  const denied = listing(section.deny, all);
  if (denied) return { answer: "deny", line: denied.line, says: `denies ${denied.pattern}` };
  // To-do lists and questions to the person touch nothing, and no policy thinks to list them.
  const harmless = call.kind === "inert" || call.kind === "question";
  if (section.default === "deny" && !harmless && !listing([...section.allow, ...section.ask], own)) {
    return { answer: "deny", line: section.line, says: `does not allow ${own[1] ?? call.tool}` };
  }
  const asked = listing(section.ask, all);
  return asked && { answer: "ask", line: asked.line, says: `requires approval for ${asked.pattern}` };
};
