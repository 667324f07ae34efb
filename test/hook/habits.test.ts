import { expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { project, SHOP } from "../support/project.ts";

const started = (files: Record<string, string> = {}) => {
  const shop = project({ ...SHOP, ...files });
  const bot = agent(shop);
  bot.start("--scope src/cart.js --scope lib");
  return { shop, bot };
};

test("helper scripts, working copies and a reproducer's folder pass, and must be gone by the gate", () => {
  const { bot } = started({ "update_docs.sh": "true\n" });
  bot.fix();
  expect(bot.run("echo > apply_fix.py; git diff > a.patch; cp src/cart.js src/cart.js.bak")).toMatchObject({ code: 0 });
  expect(bot.write("repro_app/models.py", "pass\n").decision).toBe("allow");
  expect(bot.run("cp package.json package.json.bak").reason).toContain("(scope)");
  expect(bot.run("echo >> update_docs.sh").reason).toContain("(scope)");
  expect(bot.prove().output).toContain("still there: a.patch, apply_fix.py, repro_app/models.py, src/cart.js.bak.");
  expect(bot.run("rm -r apply_fix.py a.patch src/cart.js.bak repro_app")).toMatchObject({ code: 0 });
  expect(bot.prove().code).toBe(0);
});

test("one read lifts the refusal of an edit to many files", () => {
  const { bot } = started({ "lib/a.js": "a\n", "lib/b.js": "a\n", "lib/c.js": "a\n" });
  const sweep = "perl -pi -e s/a/b/ lib/*.js";
  const [, read] = bot.run(sweep).reason.split("run: ");
  expect(read).toBe("head -n 40 lib/a.js lib/b.js lib/c.js");
  bot.run(read);
  expect(bot.run(sweep)).toMatchObject({ code: 0 });
});

test("a formatter's stray changes can be undone by folder, once the person agrees", () => {
  const { bot } = started({ "docs/a.md": "a\n", "docs/b.md": "b\n" });
  bot.script('fs.appendFileSync("docs/a.md", "\\n")');
  expect(bot.run("git checkout -- docs", { approve: true })).toMatchObject({ decision: "force_ask", code: 0 });
  expect(bot.status().verdict).toBe("idle");
});

test("a scope given as a list is refused with the flags that were meant", () => {
  const bot = agent(project());
  const { reason, output } = bot.start("--scope src/cart.js,test");
  expect(reason + output).toContain("--scope src/cart.js --scope test");
  expect(bot.start("--scope '{src,test}/**'").code).toBe(0);
});

test("calls that failed before a task do not make it start with a new plan", () => {
  const bot = agent(project());
  bot.run("cat missing.txt");
  bot.prompt("Try again.");
  bot.run("cat missing.txt");
  expect(bot.start().output).toContain("Plan: direct");
});

test("text that echo puts in a file is recorded as its digest, on the command's one line", () => {
  const { bot } = started();
  bot.run("echo 'private words' > debug.txt");
  const { call } = bot.events().findLast(({ type }) => type === "CallAllowed");
  expect(call.command).toMatch(/^echo \[15 bytes, sha256 \w+\] > debug.txt$/);
});
