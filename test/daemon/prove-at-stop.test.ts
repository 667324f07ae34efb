// The Stop hook's own run of the checks, through the installed launcher and a running service.
import * as Effect from "effect/Effect";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { Environment } from "../../src/platform/environment.ts";
import { setProveAtStop } from "../../src/project/user-settings.ts";
import { agent } from "../support/agent.ts";
import { runPromise } from "../support/platform.ts";
import { project, SHOP } from "../support/project.ts";
import { eventually, serviceOf, start } from "./support.ts";

/** It notes each start in `$RUNS`, which only the host has set, and beats for as long as `$HOLD` exists. */
const CHECK = `echo run >> "$RUNS"
while [ -e "$HOLD" ]; do echo beat >> "$HOLD"; sleep 0.05; done
exec node test/cart.test.js
`;

const fixedShop = async ({ chosen = true } = {}) => {
  const config = JSON.stringify({ validators: [{ id: "test", command: ["sh", "check.sh"], required: true }] });
  const shop = project({ ...SHOP, "check.sh": CHECK, ".gravitas/config.json": config });
  await runPromise(Effect.provideService(setProveAtStop(shop, chosen), Environment, shop.env));
  shop.gravitas(["init", "--runtime-only"]);
  const service = serviceOf(shop.env);
  const { pid } = shop.gravitas(["service", "start", "--json"]).json();
  const bot = agent(shop, { id: "s" });
  bot.start();
  bot.fix();

  const [RUNS, HOLD] = [join(shop.base, "runs"), join(shop.base, "hold")];
  const fire = (event: string, fields: object, variables = {}) => {
    const payload = { conversationId: "s", workspacePaths: [shop.root], lastUserInput: "Fix the cart total." };
    const env = { ...shop.env, GRAVITAS_SERVICE: undefined, RUNS, HOLD, ...variables };
    return start(
      ["/bin/sh", service.layout.launcher, "antigravity", event],
      env,
      JSON.stringify({ ...payload, ...fields }),
    );
  };
  const beats = () => fs.readFileSync(HOLD, "utf8");
  return {
    shop,
    bot,
    fire,
    stop: async (executionNum = 0, variables = {}) => (await fire("Stop", { executionNum }, variables).ended).stdout,
    hasSameService: () => service.pid() === pid,
    hasRun: () => fs.existsSync(RUNS),
    recorded: (type: string) => bot.events().filter((event) => event.type === type),
    hold: () => fs.writeFileSync(HOLD, ""),
    release: () => fs.rmSync(HOLD),
    untilHeld: () => eventually(() => expect(beats()).toContain("beat")),
    isBeating: async () => {
      const before = beats();
      await setTimeout(500);
      return beats() !== before;
    },
  };
};

describe.skipIf(process.platform === "win32")("proving at Stop", () => {
  test("verifies a change with the host's variables, while other hooks are answered", async () => {
    const { shop, bot, fire, stop, hold, untilHeld, release, hasRun, hasSameService } = await fixedShop();
    hold();
    const stopping = stop();
    await untilHeld();
    const toolCall = { id: "read", name: "read_file", args: { Path: shop.path("README.md") } };
    expect(await fire("PreToolUse", { toolCall }).ended).toMatchObject({ code: 0, stdout: "" });
    release();

    expect(await stopping).toBe("");
    expect([hasRun(), hasSameService()]).toEqual([true, true]);
    expect(bot.status().verdict).toBe("verified");
    expect(shop.gravitas(["verify-chain"]).code).toBe(0);
    expect(shop.gravitas(["replay", "--session", "s", "--check"]).code).toBe(0);
  });

  test("runs nothing unless the user chose it", async () => {
    const { stop, hasRun } = await fixedShop({ chosen: false });
    expect(await stop()).toContain("gravitas prove");
    expect(hasRun()).toBe(false);
  });

  test("sends the agent back with a failure, and does not run it again on the same files", async () => {
    const { bot, stop, recorded } = await fixedShop();
    bot.write("src/cart.js", "export const total = (;\n");
    expect(await stop()).toContain("fails on the files as they are now");
    expect(await stop(1)).toContain("reminder 2 of 3");
    expect(recorded("ValidatorRan")).toHaveLength(1);
  });

  test("ends a check that outlasts the limit, leaves it to the agent, and does not wait for it again", async () => {
    const { bot, stop, hold, untilHeld, isBeating, recorded } = await fixedShop();
    hold();
    expect(await stop(0, { GRAVITAS_STOP_SECONDS: "5" })).toMatch(/reminder 1 of 3.*gravitas prove/);
    await untilHeld();
    expect(await stop(1)).toContain("reminder 2 of 3");
    expect(await isBeating()).toBe(false);
    expect(recorded("ValidatorRan")).toEqual([]);
    expect(bot.status().verdict).toBe("unverified");
  });

  test("leaves no check running when the host kills the hook, and the next Stop proves", async () => {
    const { bot, fire, stop, hold, untilHeld, isBeating, release, recorded } = await fixedShop();
    hold();
    const killed = fire("Stop", { executionNum: 0 });
    await untilHeld();
    killed.kill();
    await eventually(async () => expect(await isBeating()).toBe(false));
    expect(recorded("ValidatorRan")).toEqual([]);

    release();
    expect(await stop(1)).toBe("");
    expect(bot.status().verdict).toBe("verified");
  });

  test("runs the checks once for a hook that is registered twice", async () => {
    const { stop, recorded } = await fixedShop();
    expect(await Promise.all([stop(), stop()])).toEqual(["", ""]);
    expect(recorded("ValidatorRan")).toHaveLength(1);
  });
});
