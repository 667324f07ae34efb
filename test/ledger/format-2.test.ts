import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { replayReceipt } from "../../src/receipts/replay.ts";
import { agent } from "../support/agent.ts";
import { project, SHOP } from "../support/project.ts";

// These files are never regenerated. The session meets an old failure, a loosened test, untested code and a doubt.
const fixture = (name: string) => readFileSync(new URL(`../fixtures/format-2/${name}`, import.meta.url), "utf8");

test("a ledger of format 2 replays with its proof, is decided alike, and can be added to", () => {
  const shop = project();
  shop.write(".gravitas/sessions/conversation-1/events.jsonl", fixture("events.jsonl"));
  expect(shop.gravitas(["replay", "--json"]).json()).toMatchObject({
    verdict: "verified",
    chain: { intact: true, events: fixture("events.jsonl").trimEnd().split("\n").length },
    backing: "shown",
    witnesses: [{ test: "rounds to cents" }, { test: "taxes" }],
    untested: [{ path: "src/tax.js", line: 2 }],
    doubts: [{ path: "test/tax.test.js", line: 4 }],
  });
  expect(shop.gravitas(["replay", "--check", "--json"]).json()).toMatchObject({ differences: [], byOtherRelease: [] });

  expect(agent(shop).write("src/new.js", "").decision).toBe("allow");
  expect(shop.gravitas(["verify-chain"]).code).toBe(0);
});

test("a receipt of format 2 is judged verified again", () => {
  const files = [{ path: "src/cart.js" }, { path: "src/tax.js" }, { path: "test/tax.test.js" }];
  expect(replayReceipt(Buffer.from(fixture("receipt.jsonl")))).toMatchObject({ files });
});

test("a config of format 2 takes effect", () => {
  const shop = project({ ...SHOP, ".gravitas/config.json": fixture("config.json") });
  const env = { GRAVITAS_SESSION: "conversation-1" };
  expect(shop.gravitas(["task", "start", "Fix", "--json"], { env }).json().contract.validators).toMatchObject([
    { select: "related" },
    { trials: false, report: "reports/**/*.xml" },
  ]);
  expect(agent(shop).events()).toContainEqual(
    expect.objectContaining({ settings: expect.objectContaining({ untested: ["scripts/**"] }) }),
  );
});
