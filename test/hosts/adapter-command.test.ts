import * as NodeServices from "@effect/platform-node/NodeServices";
import * as Effect from "effect/Effect";
import { expect, test } from "vitest";
import { kitFor } from "../../src/hosts/kit.ts";
import { Environment } from "../../src/platform/environment.ts";
import { driftOf } from "../../src/run/drift.ts";
import { runPromise } from "../support/platform.ts";
import { project } from "../support/project.ts";

const withNoHosts = () => {
  const shop = project({}, { git: false });
  shop.env.PATH = shop.temp;
  return shop;
};

test("list names the four hosts, and show refuses another", () => {
  const { gravitas } = withNoHosts();
  const { adapters } = gravitas(["adapter", "list", "--json"]).json();
  expect(adapters.map(({ id }) => id)).toEqual(["antigravity", "opencode", "claude-code", "codex"]);
  expect(gravitas(["adapter", "show", "codex"]).stdout).toMatch(/^ask +unsupported +Hooks cannot ask/m);
  expect(gravitas(["adapter", "show", "cursor"])).toMatchObject({ code: 2, stderr: expect.stringContaining("codex") });
});

test("bench finds no drift, and minds a missing host only when asked to", () => {
  const { gravitas } = withNoHosts();
  const bench = gravitas(["adapter", "bench", "--json"]);
  expect(bench.code).toBe(0);
  const others = bench.json().rows.filter(({ verdict }) => verdict !== "agrees");
  expect(others.map(({ dimension, verdict }) => [dimension, verdict])).toEqual(Array(4).fill(["version", "missing"]));
  expect(gravitas(["adapter", "bench", "codex", "--require-installed"]).code).toBe(1);
});

test("bench reports an adapter that does less than it claims", async () => {
  const kit = await runPromise(kitFor("antigravity"));
  const broken = {
    ...kit,
    adapter: { ...kit.adapter, encode: (event, reply, payload) => kit.adapter.encode(event, reply, payload) || "{}" },
    headless: { ...kit.headless, plan: (request) => kit.headless.plan({ ...request, model: undefined }) },
  };
  const rows = await driftOf(broken).pipe(
    Effect.provideService(Environment, withNoHosts().env),
    Effect.provide(NodeServices.layer),
    runPromise,
  );
  const drifted = rows.filter(({ verdict }) => verdict === "drift").map(({ dimension }) => dimension);
  expect(drifted).toEqual(["deny", "ask", "stopGate", "context", "modelSelection"]);
});
