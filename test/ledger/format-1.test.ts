import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { replayReceipt } from "../../src/receipts/replay.ts";
import { agent } from "../support/agent.ts";
import { project, SHOP } from "../support/project.ts";

// What a released version wrote has to open, whole, in every later one. These files are never regenerated.
const fixture = (name: string) => readFileSync(new URL(`../fixtures/format-1/${name}`, import.meta.url), "utf8");

test("a ledger of format 1 replays whole, and can be added to", () => {
  const shop = project();
  const lines = fixture("events.jsonl").trimEnd().split("\n");
  shop.write(".gravitas/sessions/conversation-1/events.jsonl", fixture("events.jsonl"));
  const replayed = shop.gravitas(["replay", "--json"]).json();
  expect(replayed).toMatchObject({ verdict: "verified", chain: { intact: true, events: lines.length } });
  expect(replayed.projections.task.contract.scope).toEqual(["src", "docs"]);

  expect(agent(shop).write("docs/new.md", "New").decision).toBe("allow");
  expect(shop.gravitas(["verify-chain"]).code).toBe(0);
});

test("a receipt of format 1 is judged verified again", () => {
  expect(replayReceipt(Buffer.from(fixture("receipt.jsonl")))).toMatchObject({ files: [{ path: "src/cart.js" }] });
});

test("a config of format 1 takes effect", () => {
  const shop = project({ ...SHOP, ".gravitas/config.json": fixture("config.json") });
  const { contract, profile } = shop.gravitas(["task", "start", "Fix", "--json"]).json();
  expect({ profile, ...contract.validators[0] }).toMatchObject({
    profile: "deep",
    timeoutSeconds: 60,
    knownFailures: ["old"],
  });
  expect(shop.gravitas(["classify", "make wipe", "--json"]).json().level).toBe("destructive");
});
