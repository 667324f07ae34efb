import { describe, expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { project, SHOP } from "../support/project.ts";

function started(files = {}) {
  const shop = project({ ...SHOP, ...files });
  const bot = agent(shop);
  /** What the hook says of each command. None of them runs. */
  const expectAll = (decision: string, ...commands: string[]) => {
    const decisions = commands.map((line) => [line, bot.begin("run_command", { CommandLine: line }).decision]);
    expect(Object.fromEntries(decisions)).toEqual(Object.fromEntries(commands.map((line) => [line, decision])));
  };
  bot.start("--scope .");
  return { shop, bot, expectAll };
}

test("a failed call is banned for the agent that made it, and not for another", () => {
  const { shop, bot } = started();
  const [first, second] = ["first", "second"].map((id) => agent(shop, { id, parent: bot.id }));
  expect(first.run("cat missing.txt").code).toBe(1);
  expect(second.run("cat missing.txt").decision).toBe("allow");
  expect(first.run("cat missing.txt").reason).toContain("(retry)");
  expect(second.run("cat missing.txt").reason).toContain("(retry)");
});

describe("git's destructive verbs", () => {
  const VERBS = ["branch -D topic", "reset --hard HEAD~1", "stash drop", "reflog expire --all", "gc --prune=now"];

  test("pass in a clone in a temp folder, but not when they reach out of it", () => {
    const { shop, expectAll } = started();
    const clone = `${shop.temp}/clone`;
    shop.git("clone", "-q", ".", clone);
    expectAll(
      "allow",
      ...VERBS.map((verb) => `git -C ${clone} ${verb}`),
      `cd ${clone}/src; git reset --hard; git clean -fdx`,
      `git clone . ${clone}2 && cd ${clone}2 && git reset --hard HEAD~1`,
    );
    expectAll(
      "force_ask",
      `cd ${clone} && git push --force`,
      `cd ${clone} && git --git-dir=${shop.root}/.git branch -D topic`,
      `cd ${clone} && GIT_DIR=${shop.root}/.git git branch -D topic`,
      `cd ${clone}-missing; git branch -D topic`,
      `git -C ${clone} branch -D topic; git branch -D topic`,
    );
  });

  test("are asked about in a temp folder that shares the workspace's repository", () => {
    const { shop, expectAll } = started();
    const linked = `${shop.temp}/linked`;
    shop.git("worktree", "add", "-q", linked);
    expectAll(
      "force_ask",
      ...VERBS.map((verb) => `git -C ${linked} ${verb}`),
      `git worktree add ${linked}2 && cd ${linked}2 && git branch -D topic`,
      `ln -s ${shop.root} ${linked}3 && cd ${linked}3 && git branch -D topic`,
    );
  });
});
