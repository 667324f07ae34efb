import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { claude } from "../support/claude.ts";
import { FIXED_CART, project, SHOP } from "../support/project.ts";

const CONFIG = ".gravitas/config.json";
const configWith = (settings: object) => JSON.stringify({ ...JSON.parse(SHOP[CONFIG]), ...settings });

function asked(files = {}) {
  const shop = project({ ...SHOP, ...files });
  const bot = claude(shop);
  bot.prompt("Fix the cart total.");
  return { shop, bot };
}

function verified() {
  const { shop, bot } = asked();
  bot.fix();
  bot.prove();
  bot.stop();
  return { shop, bot };
}

describe("a task opens by itself", () => {
  test("at the first change, with the tree before it as its baseline", () => {
    const { bot } = asked();
    bot.read("README.md");
    expect(bot.events("TaskStarted")).toEqual([]);
    expect(bot.fix().decision).toBe("allow");
    expect(bot.status()).toMatchObject({ verdict: "unverified", changed: ["src/cart.js"], task: { openScope: true } });
    expect(bot.prove().code).toBe(0);
    expect(bot.status()).toMatchObject({ verdict: "verified", backing: "shown" });
  });

  test("before a script, whose changes are then the task's", () => {
    const { bot } = asked({ "mend.cjs": `require("fs").writeFileSync("src/cart.js", ${JSON.stringify(FIXED_CART)});` });
    bot.run("node mend.cjs");
    expect(bot.stop()).toMatchObject({ decision: "block", reason: expect.stringContaining("gravitas prove") });
  });

  test.each([{ requireTask: true }, { profile: "deep" }, { profile: "team" }])("but not under %j", (settings) => {
    const { bot } = asked({ [CONFIG]: configWith(settings) });
    expect(bot.fix()).toMatchObject({ decision: "deny", reason: expect.stringContaining("gravitas task start") });
  });

  test("and excuses no loss of the person's work", () => {
    const { shop, bot } = asked();
    shop.write("notes.txt", "Mine\n");
    bot.fix();
    expect(bot.run("rm notes.txt").decision).toBe("ask");
    expect(bot.run("git clean -fd").decision).toBe("ask");
  });

  test("and does not claim what the person edits meanwhile", () => {
    const { shop, bot } = asked();
    bot.fix();
    shop.write("src/mine.js", "export const mine = () => 1;\n");
    bot.prove();
    expect(bot.status()).toMatchObject({ verdict: "verified", changed: ["src/cart.js"] });
  });

  test("and a throwaway script that is left behind is a gap", () => {
    const { bot } = asked();
    bot.write("debug_cart.js", "console.log(1);\n");
    bot.fix();
    expect(bot.prove().output).toContain("debug_cart.js");
    expect(bot.run("rm debug_cart.js").decision).toBe("allow");
    expect(bot.prove().code).toBe(0);
  });

  test("and one that the agent then declares keeps the baseline, and is enforced", () => {
    const { bot } = asked();
    bot.fix();
    bot.run("gravitas task start 'Round the total' --scope src");
    expect(bot.write("lib/new.js", "").reason).toContain("(scope)");
    bot.prove();
    expect(bot.status()).toMatchObject({ verdict: "verified", changed: ["src/cart.js"] });
  });
});

describe("running code to answer a question", () => {
  test("is neither refused nor sent back, even where the tests fail", () => {
    const { bot } = asked();
    expect(bot.run("node test/cart.test.js")).toMatchObject({ decision: "allow", code: 1, context: undefined });
    expect(bot.run(`node -e 'require("fs").writeFileSync("table.csv", "a,b")'`).code).toBe(0);
    expect(bot.stop().decision).toBe("allow");
  });

  test("a table that the agent puts among the source is a change like any other", () => {
    const { bot } = asked();
    bot.write("src/rates.csv", "a,b");
    expect(bot.stop().decision).toBe("block");
  });

  test("shows the person nothing, and leaves the last real work as what `status` and `seal` judge", () => {
    const { shop, bot } = verified();
    bot.prompt("What is 1 + 1?");
    bot.run("node -p 1+1 && node --eval 'require(`fs`)'");
    expect(bot.stop()).toMatchObject({ decision: "allow", notice: undefined });
    expect(bot.status()).toMatchObject({ verdict: "verified", changed: ["src/cart.js"] });
    expect(shop.gravitas(["seal", "--json"]).json()).toMatchObject({ files: ["src/cart.js"] });
    expect(shop.gravitas(["replay", "--check", "--json"]).json().differences).toEqual([]);
  });
});

describe("at the next prompt", () => {
  test("a verified task ends, so later work is no part of its proof", () => {
    const { shop, bot } = verified();
    shop.commit();
    bot.prompt("Bump the version.");
    bot.read("package.json");
    bot.write("package.json", SHOP["package.json"].replace("{", '{"version":"2.0.0",'));
    expect(bot.status()).toMatchObject({ verdict: "unverified", changed: ["package.json"] });
    expect(bot.events("TaskEnded")).toHaveLength(1);
  });

  test("unverified work carries over, and a question about it is not sent back", () => {
    const { bot } = asked();
    bot.fix();
    expect([1, 2, 3, 4].map(() => bot.stop().decision)).toEqual(["block", "block", "block", "allow"]);
    bot.prompt("Why is it unverified?");
    bot.run("node test/cart.test.js | tail -1");
    expect(bot.stop().decision).toBe("allow");
    expect(bot.status()).toMatchObject({ verdict: "unverified", changed: ["src/cart.js"] });
  });

  test("the person's own task stays", () => {
    const { shop, bot } = asked();
    shop.gravitas(["task", "start", "Round", "--scope", "src", "--session", bot.id]);
    bot.fix();
    bot.prove();
    bot.stop();
    bot.prompt("Go on.");
    expect(bot.write("lib/new.js", "").reason).toContain("(scope)");
  });
});

test("a read-only mode lets the project's validators run, and no other code", () => {
  const { bot } = asked();
  bot.run("gravitas task start 'Find the cause' --mode research");
  expect(bot.run("node test/cart.test.js").decision).toBe("allow");
  expect(bot.run("node test/cart.test.js 2>&1 | tail -5").decision).toBe("allow");
  for (const command of ["node other.js", "node test/cart.test.js > out.txt", "node test/cart.test.js --update"])
    expect(bot.run(command).reason, command).toContain("(mode)");
});

describe("with no consent,", () => {
  test("the agent may drop a check that it added, and not the project's", () => {
    const { bot } = asked();
    bot.run("gravitas task start Round --scope src --check 'node --version'");
    const own = bot.status().task.validators.find(({ origin }) => origin === "agent");
    expect(bot.run(`gravitas task amend --drop ${own.id} --reason wrong`)).toMatchObject({
      decision: "allow",
      code: 0,
    });
    expect(bot.run("gravitas task amend --drop test --reason slow").decision).toBe("ask");
  });

  test("the person's newer config is taken up, as `prove` says", () => {
    const { shop, bot } = asked();
    bot.fix();
    shop.write(CONFIG, JSON.stringify({ validators: [{ id: "unit", command: ["node", "--test"] }] }));
    const [reload] = /gravitas task amend .*--reload-config/.exec(bot.prove().output);
    expect(bot.run(reload)).toMatchObject({ decision: "allow", code: 0 });
    expect(bot.status().validators).toMatchObject([{ id: "unit" }]);
  });

  test("a config that the agent's script wrote is not", () => {
    const { bot } = asked({ "empty.cjs": `require("fs").writeFileSync(${JSON.stringify(CONFIG)}, "{}");` });
    bot.fix();
    bot.run("node empty.cjs");
    expect(bot.run("gravitas task amend --reload-config --reason newer").decision).toBe("ask");
  });
});

describe("a subagent in a worktree of its own", () => {
  const inWorktree = (shop) => {
    shop.git("worktree", "add", "-q", ".claude/worktrees/one");
    return claude(shop, { cwd: shop.path(".claude/worktrees/one"), subagent: "one" });
  };

  test("works at once", () => {
    const { shop } = asked();
    const helper = inWorktree(shop);
    expect(helper.fix().decision).toBe("allow");
    expect(helper.prove().code).toBe(0);
  });

  test("is held to its parent's scope, and cannot declare a wider one", () => {
    const { shop, bot } = asked();
    bot.run("gravitas task start Round --scope src");
    const helper = inWorktree(shop);
    expect(helper.fix().decision).toBe("allow");
    expect(helper.write("lib/new.js", "").decision).toBe("deny");
    expect(helper.run("gravitas task start All --scope .").decision).toBe("ask");
    bot.run("gravitas task amend --scope lib --reason needed");
    expect(helper.write("lib/new.js", "").decision).toBe("allow");
  });
});

test("a prompt is kept, masked, outside the ledger, for as long as its session", () => {
  const shop = project();
  const bot = claude(shop);
  const secret = `ghp_${"a1B2".repeat(9)}`;
  bot.prompt(`Push the rounding with ${secret}`);
  const [{ keptAs }] = bot.events("PromptReceived");
  const kept = shop.read(`.gravitas/objects/${keptAs}`);
  expect(kept).toContain("Push the rounding with ");
  expect(kept).not.toContain(secret);
  expect(JSON.stringify(bot.events())).not.toContain("Push the rounding");

  shop.gravitas(["gc", "--apply", "--older-than-days", "0"], { env: { GRAVITAS_SESSION: bot.id } });
  expect(readdirSync(shop.path(".gravitas/objects"))).toContain(keptAs);
  shop.gravitas(["gc", "--apply", "--older-than-days", "0"]);
  expect(readdirSync(shop.path(".gravitas/objects"))).not.toContain(keptAs);
});
