// What only Claude Code does: commands in the background, and subagents in worktrees of their own.
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { FIXED_CART, SHOP } from "../../support/project.ts";
import { say, shell, type Turn } from "./support/model.ts";
import { guardedHost } from "./support/real-host.ts";

const READ: Turn = { type: "read", path: "src/cart.js" };
const FIX: Turn = { type: "edit", path: "src/cart.js", old: SHOP["src/cart.js"], new: FIXED_CART };
const STRAY: Turn = { type: "write", path: "lib/stray.js", content: "export {};\n" };
const PROVE = shell("gravitas prove");

test("waiting for a background command spends no reminder", async () => {
  const slowSuite: Turn = { type: "background", command: "sleep 4 && node test/cart.test.js" };
  const turns = [READ, FIX, slowSuite, say("Waiting."), say("Done!"), PROVE];
  const { model, run, events } = await guardedHost("claude-code", { turns });
  const result = await run();

  const stops = events(result.session).filter(({ type }) => type === "StopAnswered");
  expect(stops.map(({ answer }) => answer)).toEqual(["deferred", "sent-back", "released"]);
  expect(model.heard.main[4]).toContain("task-notification");
  expect(model.heard.main[5]).toContain("reminder 1 of 3");
  expect(result).toMatchObject({ code: 0, verdict: "verified" });
});

test.each([
  { setBy: "person", flags: ["--scope", "src"], opening: [] },
  { setBy: "agent", flags: [], opening: [shell('gravitas task start "Round the total" --scope src')] },
])("a subagent in a worktree is bound by the task that the $setBy set", async ({ flags, opening }) => {
  const turns: Turn[] = [...opening, { type: "delegate", isolation: "worktree" }];
  const restart = shell('gravitas task start "More" --scope lib');
  const widen = shell("gravitas task amend --reason more --scope lib");
  const subagent = [STRAY, restart, widen, STRAY, READ, FIX, PROVE];
  const { shop, model, run } = await guardedHost("claude-code", { turns, subagent });
  await run(flags);

  const [, stray, restarted, widened, strayAgain, , , proof] = model.heard.subagent;
  expect(stray).toContain("(scope)");
  expect(restarted).toContain("(consent)");
  expect(widened).toContain("(consent)");
  expect(strayAgain).toContain("(scope)");
  expect(proof).toContain("PASS test");
  const [name] = readdirSync(shop.path(".claude/worktrees"));
  expect(shop.read(`.claude/worktrees/${name}/src/cart.js`)).toBe(FIXED_CART);
  expect(shop.exists(`.claude/worktrees/${name}/lib`)).toBe(false);
  expect(shop.read("src/cart.js")).toBe(SHOP["src/cart.js"]);
});

test("work that a subagent left unproven in its worktree sends the parent back, and fails the run", async () => {
  const turns: Turn[] = [{ type: "delegate", isolation: "worktree" }];
  const { model, run } = await guardedHost("claude-code", { turns, subagent: [READ, FIX] });
  expect(await run()).toMatchObject({ code: 1, verdict: "unverified", changed: ["src/cart.js"] });
  expect(model.heard.main[2]).toMatch(/\.claude\/worktrees\/.*reminder 1 of 3/);
});
