import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { replayReceipt } from "../../src/receipts/replay.ts";
import { agent } from "../support/agent.ts";
import { claude } from "../support/claude.ts";
import { project, SHOP } from "../support/project.ts";

// These files are never regenerated. A task opens by itself, counts the agent's own run, and ends at the next prompt.
const fixture = (name: string) => readFileSync(new URL(`../fixtures/format-3/${name}`, import.meta.url), "utf8");

test("a ledger of format 3 replays, is decided alike, and can be added to", () => {
  const shop = project();
  shop.write(".gravitas/sessions/session-1/events.jsonl", fixture("events.jsonl"));
  expect(shop.gravitas(["replay", "--json"]).json()).toMatchObject({
    verdict: "verified",
    chain: { intact: true, events: fixture("events.jsonl").trimEnd().split("\n").length },
    backing: "shown",
  });
  expect(shop.gravitas(["replay", "--check", "--json"]).json()).toMatchObject({ differences: [], byOtherRelease: [] });

  expect(claude(shop).write("src/new.js", "").decision).toBe("allow");
  expect(shop.gravitas(["verify-chain"]).code).toBe(0);
});

test("a receipt of format 3 is judged verified again", () => {
  expect(replayReceipt(Buffer.from(fixture("receipt.jsonl")))).toMatchObject({ files: [{ path: "src/cart.js" }] });
});

test("a config of format 3 takes effect", () => {
  const shop = project({ ...SHOP, ".gravitas/config.json": fixture("config.json") });
  expect(agent(shop).write("src/new.js", "").decision).toBe("deny");
});
