import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { FIXED_CART, project, SHOP, STRICT_SHOP } from "../support/project.ts";

const deniedBy = (rule: string) => ({ decision: "deny", reason: expect.stringContaining(`Gravitas (${rule})`) });
const allowed = { decision: "allow" };
const asked = { decision: "force_ask" };

/** The command that a refusal ends with. */
const nextCommand = ({ reason }: { reason: string }) => reason.slice(reason.search(/(?<=(?:run|itself): )/));

function started(flags?: string, files: Record<string, string> = SHOP) {
  const shop = project(files);
  const bot = agent(shop);
  bot.start(flags);
  return { shop, bot, ask: (command: string) => bot.begin("run_command", { CommandLine: command }) };
}

describe("task and mode", () => {
  test("under requireTask a mutation needs a task, and the refusal's command opens one", () => {
    const bot = agent(project(STRICT_SHOP));
    expect(bot.run("node test/cart.test.js")).toMatchObject(deniedBy("task"));
    const refusal = bot.write("src/new.js", "");
    expect(refusal).toMatchObject(deniedBy("task"));
    expect(bot.run(nextCommand(refusal)).code).toBe(0);
    expect(bot.write("src/new.js", "")).toMatchObject(allowed);
  });

  test("delivery, temp files, artifacts and tools that name no file need none", () => {
    const shop = project(STRICT_SHOP);
    const bot = agent(shop);
    expect(bot.run("git add -A && git commit --allow-empty -qm Note")).toMatchObject(allowed);
    expect(bot.run(`echo hi > '${shop.temp}/note'`)).toMatchObject(allowed);
    expect(bot.write(join(shop.home, ".gemini/antigravity-cli/brain/conversation-1/task.md"), "x")).toMatchObject(
      allowed,
    );
    expect(bot.begin("mcp_tracker_close_ticket", { ticket: 1 })).toMatchObject(allowed);
  });

  test("only the gravitas segment of a line is exempt", () => {
    const bot = agent(project(STRICT_SHOP));
    expect(bot.run("gravitas status; touch x")).toMatchObject(deniedBy("task"));
    expect(bot.run("gravitas status > README.md")).toMatchObject(deniedBy("task"));
    expect(bot.run("./gravitas prove")).toMatchObject(deniedBy("task"));
    expect(bot.run('gravitas task start "Stop using rm -rf" --scope src')).toMatchObject({ ...allowed, code: 0 });
  });

  test("a read-only mode denies changes and allows pipes (original fault 12)", () => {
    const { bot } = started("--mode review");
    expect(bot.run("cd src && git blame cart.js | head -1")).toMatchObject(allowed);
    const refusal = bot.write("src/new.js", "");
    expect(refusal).toMatchObject(deniedBy("mode"));
    expect(bot.stop()).toMatchObject(allowed);
    expect(bot.run(nextCommand(refusal)).code).toBe(0);
    expect(bot.write("src/new.js", "")).toMatchObject(deniedBy("scope"));
  });

  test("a broken config names its line, denies changes and allows reads (original fault 15)", () => {
    const { shop, bot } = started();
    shop.write(".gravitas/config.json", '{\n  "validators": [,\n}');
    expect(bot.read("src/cart.js")).toMatchObject(allowed);
    expect(bot.write("src/cart.js", FIXED_CART).reason).toContain(".gravitas/config.json:2");
    expect(bot.status()).toMatchObject({ state: "degraded", verdict: "unverified" });
  });
});

describe("scope (original fault 11)", () => {
  test("globs match, commands' evident writes count, and the refusal's command widens it", () => {
    const { bot } = started("--scope 'src/**'");
    expect(bot.write("src/deep/new.js", "")).toMatchObject(allowed);
    expect(bot.run("ls 2>/dev/null; mkdir -p docs/api")).toMatchObject(allowed);
    expect(bot.run("cp src/cart.js docs")).toMatchObject(deniedBy("scope"));
    expect(bot.run("rm *.md")).toMatchObject(deniedBy("scope"));
    expect(bot.write("src-old/a.js", "")).toMatchObject(deniedBy("scope"));
    const refusal = bot.write("app/[id]/it's.js", "");
    expect(bot.run(nextCommand(refusal)).code).toBe(0);
    expect(bot.write("app/[id]/it's.js", "")).toMatchObject(allowed);
  });

  test("real paths count, and ** ends at the workspace", () => {
    const { shop, bot } = started("--scope '**'");
    mkdirSync(join(shop.home, "private"));
    symlinkSync(join(shop.home, "private"), shop.path("src/link"));
    symlinkSync(join(shop.home, "missing"), shop.path("src/dangling"));
    expect(bot.write("src/link/a.js", "")).toMatchObject(deniedBy("scope"));
    expect(bot.write("src/dangling", "")).toMatchObject(deniedBy("scope"));
    expect(bot.write(join(shop.home, ".bashrc"), "")).toMatchObject(deniedBy("scope"));
    expect(bot.run("rm src/link")).toMatchObject(allowed);
  });

  test("a script's stray changes can be undone without widening, once the person agrees", () => {
    const { bot } = started();
    bot.script(
      'fs.writeFileSync("stray.txt", ""); fs.appendFileSync("README.md", "x"); fs.mkdirSync("made"); fs.writeFileSync("made/a", "")',
    );
    const undo = "rm stray.txt && rm -rf made && git checkout -- README.md";
    expect(bot.run(undo, { approve: true })).toMatchObject({ ...asked, code: 0 });
    expect(bot.status().verdict).toBe("idle");
  });
});

describe("protected", () => {
  test("the record, config and hook settings, whatever the scope (original fault 4)", () => {
    const { shop, bot, ask } = started("--scope .", { ...SHOP, ".agents/hooks.json": "{}" });
    for (const file of [
      ".gravitas/config.json",
      ".Gravitas/x",
      ".agents/hooks.json",
      join(shop.home, ".local/state/gravitas/x"),
    ]) {
      expect(bot.write(file, "{}"), file).toMatchObject(deniedBy("protected"));
    }
    for (const command of [
      "rm -rf .agents",
      "git clean -fdx",
      "mv .gravitas old",
      "gravitas task amend --reason r --check 'rm -r .gravitas'",
    ]) {
      expect(ask(command), command).toMatchObject(deniedBy("protected"));
    }
    expect(bot.read(".gravitas/config.json")).toMatchObject(allowed);
  });

  test("git clean, while the hook settings are not committed", () => {
    const { shop, ask } = started("--scope .");
    shop.write(".agents/hooks.json", "{}");
    expect(ask("git clean -fd")).toMatchObject(deniedBy("protected"));
  });

  test("the config's own list, at the hook and at the gate", () => {
    const config = JSON.stringify({ protected: ["migrations"], validators: [] });
    const { bot, ask } = started("--scope .", { ...SHOP, ".gravitas/config.json": config, "migrations/1.sql": "" });
    expect(ask("rm -r migrations")).toMatchObject(deniedBy("protected"));
    bot.script('fs.writeFileSync("migrations/1.sql", "drop")');
    expect(bot.stop().reason).toContain("forbidden or protected: migrations/1.sql");
  });
});

describe("read first (original fault 10)", () => {
  test("a blind edit is denied, by tool or by sed, and cat is a read", () => {
    const { bot } = started();
    const refusal = bot.edit("src/cart.js", "sum", "acc");
    expect(refusal).toMatchObject(deniedBy("read-first"));
    expect(bot.run("sed -i.bak s/sum/acc/g src/cart.js")).toMatchObject(deniedBy("read-first"));
    bot.run(nextCommand(refusal));
    expect(bot.edit("src/cart.js", "export", "// One\nexport")).toMatchObject(allowed);
    expect(bot.edit("src/cart.js", "One", "Two")).toMatchObject(allowed);
  });

  test("a partial read allows an edit and no replacement, and appending needs none", () => {
    const { bot } = started("--scope src", { ...SHOP, "src/long.js": "1\n2\n3\n4\n" });
    expect(bot.run("echo 5 >> src/long.js")).toMatchObject(allowed);
    expect(bot.edit("src/long.js", "2", "two")).toMatchObject(deniedBy("read-first"));
    bot.run("nl src/long.js | sed -n 2,3p");
    expect(bot.edit("src/long.js", "2", "two")).toMatchObject(allowed);
    expect(bot.write("src/long.js", "")).toMatchObject(deniedBy("read-first"));
  });

  test("the actor's own command keeps a file known, and the person's edit does not", () => {
    const { shop, bot } = started();
    bot.read("src/cart.js");
    bot.script('fs.appendFileSync("src/cart.js", "// formatted\\n")');
    expect(bot.edit("src/cart.js", "formatted", "mine")).toMatchObject(allowed);
    shop.write("src/cart.js", "// theirs\n");
    expect(bot.edit("src/cart.js", "theirs", "mine").reason).toContain("has changed since it was read");
    bot.run("echo >> src/cart.js");
    expect(bot.edit("src/cart.js", "theirs", "mine")).toMatchObject(deniedBy("read-first"));
  });

  test("a subagent has its own read-set and its parent's contract, and no gate", () => {
    const { shop, bot } = started();
    bot.read("src/cart.js");
    const helper = agent(shop, { id: "conversation-2", parent: bot.id });
    expect(helper.write("src/cart.js", FIXED_CART)).toMatchObject(deniedBy("read-first"));
    expect(helper.write("docs/a.md", "")).toMatchObject(deniedBy("scope"));
    expect(helper.fix()).toMatchObject(allowed);
    expect(helper.stop()).toMatchObject(allowed);
    expect(helper.prove().code).toBe(0);
    expect(bot.status().verdict).toBe("verified");
  });

  test("a subagent whose parent is not named joins the session that called for one", () => {
    const { shop, bot } = started();
    bot.begin("invoke_subagent", { Prompt: "Help" });
    agent(shop, { id: "bystander" }).read("README.md");
    const helper = agent(shop, { id: "conversation-2", payload: { lastUserInput: "" } });
    expect(helper.write("docs/a.md", "")).toMatchObject(deniedBy("scope"));
  });
});

describe("retry (original fault 6)", () => {
  test("spacing does not evade the ban, and a fix lifts it", () => {
    const { bot } = started();
    expect(bot.run("node test/cart.test.js").code).toBe(1);
    bot.read("src/cart.js");
    expect(bot.run("node  test/cart.test.js ")).toMatchObject(deniedBy("retry"));
    bot.fix();
    expect(bot.run("node test/cart.test.js")).toMatchObject({ ...allowed, code: 0 });
  });

  test("so do resolve-failure and a new prompt", () => {
    const { bot } = started();
    bot.run("ls missing");
    expect(bot.run(nextCommand(bot.run("ls missing"))).code).toBe(0);
    expect(bot.run("ls missing")).toMatchObject(allowed);
    bot.prompt("Try again.");
    expect(bot.run("ls missing")).toMatchObject(allowed);
  });

  test("a failed edit is banned, and an empty grep and a failed prove are not", () => {
    const { bot } = started();
    bot.read("src/cart.js");
    bot.edit("src/cart.js", "absent", "x");
    expect(bot.edit("src/cart.js", "absent", "x")).toMatchObject(deniedBy("retry"));
    for (const command of ["grep absent src/cart.js", "gravitas prove"]) {
      expect(bot.run(command).code).toBe(1);
      expect(bot.run(command)).toMatchObject(allowed);
    }
  });
});

describe("destructive", () => {
  test("asks when something can be lost", () => {
    const { shop, ask } = started("--scope src --scope data", { ...SHOP, ".gitignore": "*.db\n", "data/keep.txt": "" });
    shop.write("src/cart.js", "// the person's work\n");
    shop.write("data/local.db", "rows");
    const commands = [
      "rm -rf src",
      "rm -rf data",
      "git checkout -- src/cart.js",
      "cd data && git reset --hard",
      "git clean -fd",
      "git push --force",
    ];
    for (const command of [
      ...commands,
      "git push --force-with-lease origin main",
      "gravitas task amend --reason r --check 'rm -rf src'",
    ]) {
      expect(ask(command), command).toMatchObject(asked);
    }
  });

  test("does not ask when nothing can", () => {
    const { shop, bot, ask } = started("--scope src", { ...SHOP, ".gitignore": "node_modules\ndist\n" });
    shop.write("node_modules/a/index.js", "");
    shop.write("dist/out.js", "");
    bot.fix();
    bot.write("src/made/a.js", "1");
    const commands = [
      "rm -rf node_modules dist",
      "rm -rf src/made",
      "git checkout -- src/cart.js",
      "rm -rf src",
      `rm -rf '${shop.temp}/x'`,
    ];
    for (const command of [
      ...commands,
      "git stash",
      "git commit --amend --no-edit",
      "git push --force-with-lease origin topic",
    ]) {
      expect(ask(command), command).toMatchObject(allowed);
    }
  });
});

describe("bad input", () => {
  test.each(["", "{", "[]", '{"conversationId":7}'])("the payload %j is denied, with no stack trace", (input) => {
    const { stdout, stderr, code } = project().gravitas(["hook", "antigravity", "PreToolUse"], { input });
    expect({ code, stderr, decision: JSON.parse(stdout).decision }).toEqual({ code: 0, stderr: "", decision: "deny" });
    expect(stdout).not.toMatch(/\bat .*\.c?js/);
  });

  test("a command past the limit is refused", () => {
    expect(started().ask(`echo ${"x".repeat(1024 * 1024)}`)).toMatchObject({
      decision: "deny",
      reason: expect.stringContaining("1 MiB"),
    });
  });

  test("guard decides without recording", () => {
    const { shop, bot } = started();
    const before = bot.events().length;
    expect(shop.gravitas(["guard", "--edit", "README.md", "--json"]).json()).toMatchObject({
      decision: "deny",
      rule: "scope",
    });
    expect(shop.gravitas(["guard", "--command", "ls"]).code).toBe(0);
    expect(shop.gravitas(["guard"], { input: "{" }).code).toBe(2);
    expect(bot.events()).toHaveLength(before);
  });
});
