// The agent's shell inherits the host's variables, so the service has to see those that make a run prove less.
import { describe, expect, test } from "vitest";
import { script } from "../../src/hosts/claude-code/kit.ts";
import type { AgentAction, ScriptStep } from "../../src/hosts/script.ts";
import { FIXED_CART, project } from "../support/project.ts";
import { serviceOf, start } from "./support.ts";

const WRITE: AgentAction = { type: "write", path: "src/other.js", content: FIXED_CART };
const SUITE: AgentAction = { type: "shell", command: "node test/cart.test.js" };

describe.skipIf(process.platform === "win32")("the agent's own run, through the service", () => {
  test.each([
    [{ PYTEST_ADDOPTS: "-q", NODE_OPTIONS: "--no-warnings" }, "PASS"],
    [{ PYTEST_ADDOPTS: "-k quick" }, "PENDING"],
    [{ UPDATE_SNAPSHOTS: "1" }, "PENDING"],
    [{ npm_config_if_present: "true" }, "PENDING"],
    [{ NODE_OPTIONS: "--test-only" }, "PENDING"],
  ])("under %j leaves its validator at %s", async (variables, status) => {
    const shop = project();
    shop.gravitas(["init", "--runtime-only"]);
    const { launcher } = serviceOf(shop.env).layout;
    expect(shop.gravitas(["service", "start"]).code).toBe(0);

    const conversation = { session: "one", root: shop.root, hostFolder: shop.temp, prompt: "Fix it" };
    const env = { ...shop.env, GRAVITAS_SERVICE: undefined, ...variables };
    const fire = (step: ScriptStep) => {
      const { event, payload } = script.delivery(conversation, step);
      return start(["/bin/sh", launcher, "claude-code", event], env, JSON.stringify(payload)).ended;
    };
    await fire({ type: "before", call: 1, action: WRITE });
    shop.write(WRITE.path, WRITE.content);
    await fire({ type: "after", call: 1, action: WRITE });
    await fire({ type: "before", call: 2, action: SUITE });
    await fire({ type: "after", call: 2, action: SUITE });

    expect(shop.gravitas(["status", "--json"]).json().validators).toMatchObject([{ status }]);
  });
});
