import * as Effect from "effect/Effect";
import { Environment } from "../../../src/platform/environment.ts";
import { shardName } from "../../../src/analysis/ward/tickets.ts";
import { absolutePath, recordedPath } from "../../../src/domain/paths.ts";
import { teamPolicyRule } from "../../../src/policy/rules/team-policy.ts";
import { loadTeamPolicy } from "../../../src/project/ward/load.ts";
import { runPromise } from "../../support/platform.ts";
import { project } from "../../support/project.ts";

export const read = (path: string, more = {}) => ({
  tool: "view_file",
  kind: "read",
  accesses: [{ path, op: "read", ...more }],
});
export const list = (path: string, tool = "list_dir") => ({ tool, kind: "list", accesses: [{ path, op: "list" }] });
export const write = (path: string, more = {}) => ({
  tool: "write_to_file",
  kind: "write",
  targets: [{ path, how: "edit", ...more }],
});
export const shell = (more = {}) => ({ tool: "run_command", kind: "shell", ...more });
export const remove = (path: string, found = "file") => shell({ targets: [{ path, how: "delete", found }] });
export const fetch = (url: string, method = "GET") => ({
  tool: "read_url_content",
  kind: "fetch",
  requests: [{ url, method }],
});
export const tool = (name: string, kind = "unknown") => ({ tool: name, kind });

export const singleStore = (tickets: object[]) => ({ ".adlc/tickets.json": JSON.stringify({ tickets }, undefined, 2) });

export const shardedStore = (tickets: { id: string }[]) => ({
  ".adlc/tickets/.store.json": '{"format":"adlc-ticket-directory","version":1}',
  ...Object.fromEntries(tickets.map((ticket) => [`.adlc/tickets/${shardName(ticket.id)}`, JSON.stringify(ticket)])),
});

/** A workspace whose policy is loaded as a hook loads it. Calls name their paths as an agent would. */
export function governed(files: Record<string, string>, variables = {}, settings = {}) {
  const shop = project(files, { git: false });
  const run = (effect) => runPromise(Effect.provideService(effect, Environment, { ...shop.env, ...variables }));
  const load = async () => (await run(loadTeamPolicy(shop.root, settings)))?.policy;
  const recorded = (path: string) => recordedPath(absolutePath(path, shop.root, shop.home), shop);
  const locate = (each) => ({
    zone: "workspace",
    ...each,
    path: recorded(each.path),
    alias: each.alias && recorded(each.alias),
  });

  const decide = async (facts, usage = {}) => {
    const policy = await load();
    const call = { ...facts, accesses: (facts.accesses ?? []).map(locate), targets: (facts.targets ?? []).map(locate) };
    const state = { inForce: { policy }, activity: { toolCalls: 0, hosts: [], ...usage } };
    return teamPolicyRule({ call, state, now: 0, gravitas: "gravitas" });
  };
  const answer = async (facts, usage = {}) => (await decide(facts, usage))?.answer ?? "allow";
  const answers = async (...calls) => {
    const all = [];
    for (const call of calls) all.push(await answer(call));
    return all.join(" ");
  };
  return { ...shop, run, load, decide, answer, answers };
}

export const withWard = (text: string) => governed({ "WARD.md": text });
