import * as Effect from "effect/Effect";
import { plural } from "../../domain/text.ts";
import type { WardFinding } from "../../analysis/ward/syntax.ts";
import { currentRoot } from "../../observe/root.ts";
import { currentPolicy, describePolicy, requireWard, writeStarter } from "../../project/ward/describe.ts";
import { parseWardFile } from "../../project/ward/read.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines, shownPath } from "../output.ts";
import { MAIN_ACTOR } from "../../domain/hook.ts";
import { toolbox as antigravity } from "../../hosts/antigravity/tools.ts";
import { toolbox as claudeCode } from "../../hosts/claude-code/adapter.ts";
import { toolbox as codex } from "../../hosts/codex/adapter.ts";
import { toolbox as opencode } from "../../hosts/opencode/adapter.ts";
import { ToolArguments } from "../../hosts/payload.ts";
import { callOf } from "../../hosts/tools.ts";
import { decodeFile, parseJson } from "../../platform/json.ts";
import { teamPolicyRule } from "../../policy/rules/team-policy.ts";
import { initialState } from "../../projections/state.ts";
import { observeCall } from "../../observe/call/call.ts";
import { siteOf } from "../../observe/call/site.ts";

/** How team policy alone would answer the first call of a session, by any host's tool of that name. */
const tryCall = Effect.fnUntraced(function* (root: string, tool: string, input: string) {
  const args = yield* decodeFile(ToolArguments, yield* parseJson(input, "--input"), "--input");
  const toolbox = [antigravity, claudeCode, opencode, codex].find(({ tools }) => Object.hasOwn(tools, tool));
  const sent = yield* callOf(toolbox ?? antigravity, { id: "dry-run", tool, args, cwd: process.cwd() });
  // No host's fetch tool takes a method, but WARD's dry run does.
  const requests = sent.requests?.map((request) =>
    typeof args.method === "string" ? { ...request, method: args.method } : request,
  );
  const site = yield* siteOf(root, sent.cwd, { freeFolders: [] });
  const call = yield* observeCall(
    site,
    initialState,
    { ...sent, requests },
    { actor: MAIN_ACTOR, hooksTypedInput: true },
  );

  const policy = yield* currentPolicy(root);
  const state = { ...initialState, inForce: { ...initialState.inForce, policy } };
  const objection = teamPolicyRule({ call, state, now: 0, gravitas: "gravitas" });
  const allowed = policy ? "Team policy has no objection." : "There is no team policy.";
  return {
    decision: objection?.answer ?? "allow",
    reason: objection?.reason ?? allowed,
    knownTool: toolbox !== undefined,
  };
});

type Description = Effect.Success<ReturnType<typeof describePolicy>>;

const findingLines = (file: string, findings: ReadonlyArray<WardFinding>) =>
  findings.map(({ line, severity, message }) => `${shownPath(file)}:${line}: ${severity}: ${message}`);

const wardLines = ({ file, tried, name, agent, version, sections, unseenLimits, findings }: Description) => {
  if (file === undefined) return ["No WARD.md. Looked for:", ...tried.map((path) => `  ${shownPath(path)}`)];
  const about = [name, agent && `agent ${agent}`, version && `version ${version}`].filter(Boolean).join(", ");
  return [
    `Policy: ${shownPath(file)}${about && ` (${about})`}`,
    ...sections.map(({ standing, title }) => `  ${standing.padEnd(9)} ${title}`),
    ...(unseenLimits.length > 0 ? [`  recorded  ${unseenLimits.join(", ")}, which no hook can see`] : []),
    ...findingLines(file, findings),
  ];
};

const railsLine = ({ enforcesRails, rails }: Description) => {
  if (rails) return `Rails of ticket ${rails.ticket}: ${rails.globs.join(", ") || "none"}`;
  return enforcesRails ? "Rails: no ticket is active." : "Rails: off in sessions, as ADLC_P4_ENFORCEMENT is not 1.";
};

export const status = handler("ward status", function* ({ json }) {
  const described = yield* describePolicy(yield* currentRoot);
  const { broken } = described;
  const last = broken === undefined ? railsLine(described) : `Broken, so hooks deny every change: ${broken}`;
  yield* json ? printJson(described) : printLines([...wardLines(described), last]);
  yield* exitWith(broken === undefined ? 0 : 1);
});

export const validate = handler("ward validate", function* ({ file: path, json }) {
  const file = path ?? (yield* requireWard(yield* currentRoot));
  const { findings } = yield* parseWardFile(file);
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const summary = `${shownPath(file)} ${errors === 0 ? "is valid" : `has ${plural(errors, "error")}`}.`;
  yield* json
    ? printJson({ file, valid: errors === 0, findings })
    : printLines([...findingLines(file, findings), summary]);
  yield* exitWith(errors === 0 ? 0 : 1);
});

export const test = handler("ward test", function* ({ tool, input = "{}", json }) {
  const result = yield* tryCall(yield* currentRoot, tool, input);
  const note = result.knownTool ? [] : [`No host has a tool called ${tool}, so it was judged as an MCP tool is.`];
  yield* json ? printJson(result) : printLines([`${result.decision}: ${result.reason}`, ...note]);
  yield* exitWith(result.decision === "deny" ? 1 : 0);
});

export const init = handler("ward init", function* () {
  const existing = yield* writeStarter(yield* currentRoot);
  if (existing === undefined) return yield* printLines(["Wrote WARD.md. Edit it, then run: gravitas ward validate"]);
  yield* printLines([`${shownPath(existing)} already applies here, so nothing was written.`]);
  yield* exitWith(1);
});
