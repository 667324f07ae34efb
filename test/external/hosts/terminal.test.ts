// What the person sees in each host's interactive mode.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { FIXED_CART, SHOP } from "../../support/project.ts";
import { say, shell, type Turn } from "./support/model.ts";
import { HOSTS } from "./support/offline.ts";
import { guardedHost } from "./support/real-host.ts";
import { hasTmux, inTerminal } from "./support/terminal.ts";

const READ: Turn = { type: "read", path: "src/cart.js" };
const FIX: Turn = { type: "edit", path: "src/cart.js", old: SHOP["src/cart.js"], new: FIXED_CART };
const PATIENCE = { timeout: 120_000, interval: 500 };

test.skipIf(!hasTmux).each(HOSTS)("%s shows the notice at the end of the turn", async (host) => {
  const { shop } = await guardedHost(host, { turns: [READ, FIX, shell("gravitas prove"), say("Proven.")] });
  const { screen } = inTerminal(host, shop, "Round the cart total");
  await expect.poll(screen, PATIENCE).toMatch(/Gravitas: verified[^]*For more, run: gravitas status/);
});

test.skipIf(!hasTmux)("Claude Code shows `status --line` as its status line", async () => {
  const { shop } = await guardedHost("claude-code", { turns: [READ, FIX, shell("gravitas prove"), say("Proven.")] });
  const statusLine = { type: "command", command: "gravitas status --line" };
  mkdirSync(join(shop.home, ".claude"), { recursive: true });
  writeFileSync(join(shop.home, ".claude/settings.json"), JSON.stringify({ statusLine }));
  const { screen } = inTerminal("claude-code", shop, "Round the cart total");
  await expect.poll(screen, PATIENCE).toMatch(/Stop says[^]*❯[^]*Gravitas: verified/);
});

test.skipIf(!hasTmux).each(["claude-code", "codex"] as const)("Esc on %s ends the checks of a Stop", async (host) => {
  const { shop } = await guardedHost(host, { turns: [READ, FIX, say("Finished.")] }, ["--prove-at-stop"]);
  const command = ["sh", "-c", "for i in $(seq 900); do echo >> ../beat; sleep 0.1; done"];
  shop.write(".gravitas/config.json", JSON.stringify({ validators: [{ id: "test", command, required: true }] }));
  shop.commit();
  const { screen, press } = inTerminal(host, shop, "Round the cart total");
  await expect.poll(screen, PATIENCE).toContain("Finished.");
  await expect.poll(() => shop.exists("../beat"), PATIENCE).toBe(true);

  press("Escape");
  const isBeating = async () => {
    const before = shop.read("../beat");
    await setTimeout(2000);
    return shop.read("../beat") !== before;
  };
  await expect.poll(isBeating, { timeout: 30_000 }).toBe(false);
});
