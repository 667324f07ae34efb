import * as Effect from "effect/Effect";
import { MAIN_ACTOR } from "../domain/hook.ts";
import { toolbox as antigravity } from "../hosts/antigravity/tools.ts";
import { toolbox as claudeCode } from "../hosts/claude-code/adapter.ts";
import { toolbox as codex } from "../hosts/codex/adapter.ts";
import { toolbox as opencode } from "../hosts/opencode/adapter.ts";
import { ToolArguments } from "../hosts/payload.ts";
import { callOf } from "../hosts/tools.ts";
import { decodeFile, parseJson } from "../platform/json.ts";
import { teamPolicyRule } from "../policy/rules/team-policy.ts";
import { initialState } from "../projections/state.ts";
import { observeCall } from "../observe/call/call.ts";
import { siteOf } from "../observe/call/site.ts";
import { currentPolicy } from "../project/ward/describe.ts";

/** How team policy alone would answer the first call of a session, by any host's tool of that name. */
export const tryCall = Effect.fnUntraced(function* (root: string, tool: string, input: string) {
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
