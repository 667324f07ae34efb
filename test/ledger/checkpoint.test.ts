import * as Effect from "effect/Effect";
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checkpointIn, checkpointText, loadCheckpoint } from "../../src/ledger/checkpoint.ts";
import { foldFile } from "../../src/ledger/fold.ts";
import { Environment } from "../../src/platform/environment.ts";
import { agent } from "../support/agent.ts";
import { runSync } from "../support/platform.ts";
import { project, SHOP } from "../support/project.ts";

test("a session's checkpoint folds on to the same state as its ledger, and hides no edit of it (original fault 16)", () => {
  const shop = project(SHOP, { cold: true });
  const ada = agent(shop);
  ada.start();
  ada.prove();
  ada.fix();
  ada.run("false");
  ada.prove();
  ada.begin("run_command", { CommandLine: "npm run dev" });

  const { position, state } = foldFile(ada.ledgerPath);
  const whole = { position, state };
  const saved = runSync(Effect.provideService(loadCheckpoint({ root: shop.root, id: ada.id }), Environment, shop.env));
  expect(saved.folded.position.line).toBeGreaterThan(10);
  expect(foldFile(ada.ledgerPath, { from: saved.folded }).state).toEqual(state);
  expect(checkpointIn(checkpointText({ folded: whole, digest: "d" }, "b"), "b").folded).toEqual(whole);

  writeFileSync(ada.ledgerPath, readFileSync(ada.ledgerPath, "utf8").replace("Round the total", "Round the tally"));
  expect(ada.write("src/new.js", "")).toMatchObject({ decision: "deny", reason: expect.stringContaining("broken") });
});
