import * as NodeServices from "@effect/platform-node/NodeServices";
import * as Effect from "effect/Effect";
import { describe, expect, test } from "vitest";
import type { HostRequest } from "../../../src/hosts/kit.ts";
import { Environment } from "../../../src/platform/environment.ts";
import { spawnHost } from "../../../src/run/spawn.ts";
import { runPromise } from "../../support/platform.ts";
import { say, type Script, shell } from "./support/model.ts";
import { HOSTS } from "./support/offline.ts";
import { realHost } from "./support/real-host.ts";

describe.each(HOSTS)("%s with no hooks", (host) => {
  const spawn = async (script: Script, request: Partial<HostRequest>) => {
    const { shop, model } = await realHost(host, script);
    const result = await spawnHost(host, { prompt: "Hello", cwd: shop.root, timeoutSeconds: 120, ...request }).pipe(
      Effect.provideService(Environment, shop.env),
      Effect.provide(NodeServices.layer),
      runPromise,
    );
    return { shop, model, result };
  };

  test("a read-only run answers a prompt that looks like a flag, and cannot write", async () => {
    const turns = [{ type: "write", path: "a.txt", content: "a\n" } as const, shell("touch b.txt"), say("Looked.")];
    const { shop, model, result } = await spawn(
      { turns },
      { prompt: "--help me", access: "read-only", skipHooks: true },
    );

    expect(result).toMatchObject({ text: "Looked.", failure: undefined, usage: { inputTokens: 30, outputTokens: 6 } });
    expect(result.sessionId).toMatch(/\w{8}/);
    expect(model.heard.main[0]).toContain("--help me");
    expect(shop.git("status", "--porcelain")).toBe("");
  });

  test("a key that is refused is the environment's failure, not the work's", async () => {
    const { result } = await spawn({ turns: [], status: 401 }, {});
    expect(result.failure).toMatchObject({ class: "environment" });
  });
});
