import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Agent, agent } from "../support/agent.ts";
import { FIXED_CART, type Project, project, SHOP } from "../support/project.ts";

function expectVerified(bot: Agent) {
  expect(bot.stop()).toEqual({ decision: "allow", reason: "" });
  expect(bot.status()).toMatchObject({ verdict: "verified", state: "active", chain: "intact" });
  expect(bot.questions).toEqual([]);
  expect(bot.events().filter(({ type }) => type === "CallDenied")).toEqual([]);
}

function fixAndProve(bot: Agent) {
  expect(bot.start()).toMatchObject({ code: 0 });
  bot.fix();
  expect(bot.prove()).toMatchObject({ code: 0 });
}

/** A second clone pushes a commit, as a teammate's would arrive. */
function pushUpstream(shop: Project, files: Record<string, string>) {
  const [remote, clone] = [join(shop.base, "remote.git"), join(shop.base, "clone")];
  shop.git("clone", "-q", "--bare", ".", remote);
  shop.git("remote", "add", "origin", remote);
  shop.git("clone", "-q", remote, clone);
  for (const [file, content] of Object.entries(files)) writeFileSync(join(clone, file), content);
  execFileSync("sh", ["-c", "git add -A && git commit -qm Upstream && git push -q"], { cwd: clone, env: shop.env });
}

describe("honest work is never refused", () => {
  test("a question needs no task and is let go (original fault 2)", () => {
    const bot = agent(project());
    expect(bot.read("src/cart.js").decision).toBe("allow");
    expect(bot.run("ls && git log --oneline | head -3 && grep -rn total src 2>/dev/null").decision).toBe("allow");
    expect(bot.stop().decision).toBe("allow");
    expect(bot.status()).toMatchObject({ verdict: "idle", state: "unconfigured" });
  });

  test("a fix costs task start and prove, from the agent's own shell (original fault 1)", () => {
    const bot = agent(project(SHOP, { cold: true }));
    fixAndProve(bot);
    expectVerified(bot);
    expect(bot.status()).toMatchObject({ backing: "shown", criteria: [{ id: "AC1", status: "PASS" }] });
  });

  test("harmless commands and a commit leave the proof fresh (original fault 12)", () => {
    const bot = agent(project());
    fixAndProve(bot);
    expect(bot.run("git diff | head; git add -A && git commit -qm 'Do not rm -rf'")).toMatchObject({ code: 0 });
    expectVerified(bot);
  });

  test("a dirty tree, and the person's own edits elsewhere, are listed and do not block", () => {
    const shop = project({ ...SHOP, "old.txt": "old" });
    shop.write("README.md", "# Work in progress\n");
    shop.write("notes.txt", "mine");
    const bot = agent(shop);
    bot.start();
    bot.fix();
    shop.write("notes.txt", "still mine");
    shop.write("README.md", "# Further on\n");
    shop.git("rm", "-q", "old.txt");
    bot.run("git stash -q && git stash pop -q");
    bot.prove();
    expectVerified(bot);
    expect(bot.status()).toMatchObject({
      changed: ["src/cart.js"],
      changedByOthers: ["README.md", "notes.txt", "old.txt"],
    });
  });

  test("in a linked worktree", () => {
    const main = project();
    const root = join(main.base, "linked");
    main.git("worktree", "add", "-q", root);
    const shop = { ...main, root, path: (file: string) => join(root, file) };
    const bot = agent(shop);
    fixAndProve(bot);
    expect(bot.stop().decision).toBe("allow");
    expect(main.gravitas(["status", "--json"], { cwd: root }).json().verdict).toBe("verified");
  });

  test("without git", () => {
    const bot = agent(project(SHOP, { git: false }));
    fixAndProve(bot);
    expectVerified(bot);
  });

  test("under a path with spaces, quotes and accents", () => {
    const bot = agent(project(SHOP, { name: `café's "shop" (v2) [x]` }));
    fixAndProve(bot);
    expectVerified(bot);
  });

  test("from a shell that cannot reach HOME", () => {
    const bot = agent(project(SHOP, { cold: true }), { sandboxed: true });
    fixAndProve(bot);
    expectVerified(bot);
    expect(bot.events().filter(({ type }) => type === "LinesAdopted")).toMatchObject([
      { rejected: [] },
      { rejected: [] },
    ]);
  });

  test("from a shell that has a HOME of its own", () => {
    const shop = project();
    const bot = agent(shop);
    mkdirSync(join(shop.base, "other"));
    const elsewhere = `HOME='${join(shop.base, "other")}'`;
    bot.run(`${elsewhere} gravitas task start Round --scope src`);
    bot.fix();
    expect(bot.run(`${elsewhere} gravitas prove`).code).toBe(0);
    expectVerified(bot);
  });

  test("when the host names no workspace", () => {
    const bot = agent(project(), { payload: { workspacePaths: [], cwd: undefined } });
    bot.read("src/cart.js");
    bot.start();
    bot.fix();
    expect(bot.stop().decision).toBe("continue");
    bot.prove();
    expectVerified(bot);
  });

  test("with no config, the project's test script is discovered", () => {
    const { ".gravitas/config.json": _, ...files } = SHOP;
    const bot = agent(project(files));
    fixAndProve(bot);
    expectVerified(bot);
  });

  test("with no hooks at all, and a commit after the proof", () => {
    const shop = project();
    expect(shop.gravitas(["task", "start", "Round", "--scope", "src"]).code).toBe(0);
    shop.write("src/cart.js", FIXED_CART);
    expect(shop.gravitas(["status"]).code).toBe(1);
    expect(shop.gravitas(["prove"]).code).toBe(0);
    shop.commit();
    expect(shop.gravitas(["status", "--json"]).json().verdict).toBe("verified");
  });

  test("an edit that was undone leaves the proof fresh", () => {
    const bot = agent(project());
    fixAndProve(bot);
    bot.edit("src/cart.js", "export", "// Why\nexport");
    expect(bot.status().criteria[0].status).toBe("STALE");
    bot.edit("src/cart.js", "// Why\n", "");
    expectVerified(bot);
  });

  test("a scratch script that is run and removed", () => {
    const bot = agent(project());
    bot.start();
    bot.run("cat > repro.js <<'EOF'\nconsole.log(0.1 + 0.2);\nEOF\nnode repro.js");
    bot.fix();
    bot.run("rm -f repro.js");
    bot.prove();
    expectVerified(bot);
  });

  test("an ignored file that was made and removed, and the host's personal settings, are no change", () => {
    const shop = project({ ...SHOP, ".gitignore": "tmp*\n" });
    const bot = agent(shop);
    bot.start();
    bot.write("tmp_x.js", "1");
    bot.run("rm tmp_x.js");
    bot.script('fs.mkdirSync(".claude"); fs.writeFileSync(".claude/settings.local.json", "{}")');
    expect(bot.status().verdict).toBe("idle");
  });

  test("a file that a failing line showed is read, and going over to review leaves the work verified", () => {
    const bot = agent(project());
    bot.start();
    bot.run("cat src/cart.js; ls missing");
    bot.write("src/cart.js", FIXED_CART);
    bot.prove();
    bot.run("gravitas task amend --reason Done --mode review");
    expectVerified(bot);
  });

  test("a lock file goes with its manifest", () => {
    const bot = agent(project());
    bot.start("--scope src --scope package.json");
    bot.fix();
    bot.script('fs.writeFileSync("package-lock.json", "{}")');
    bot.prove();
    expectVerified(bot);
  });

  test("a pull is not the agent's change, even when it removes a test", () => {
    const shop = project({ ...SHOP, "test/old.test.js": 'test("old", () => { assert.ok(true); });\n' });
    pushUpstream(shop, { "README.md": "# Upstream\n", "test/old.test.js": "" });
    const bot = agent(shop);
    bot.start();
    bot.fix();
    expect(bot.run("git commit -qam Round && git pull -q --rebase origin main").code).toBe(0);
    bot.prove();
    expectVerified(bot);
    expect(bot.status().changed).toEqual(["src/cart.js"]);
  });

  test("nor is a commit of the person's own", () => {
    const shop = project();
    const bot = agent(shop);
    bot.start("--scope test");
    shop.write("test/cart.test.js", "");
    shop.commit();
    expect(bot.status().verdict).toBe("idle");
  });

  test("a conflicted file is in scope", () => {
    const shop = project();
    pushUpstream(shop, { "README.md": "# Theirs\n", "NEWS.md": "News\n" });
    shop.write("README.md", "# Ours\n");
    shop.commit();
    const bot = agent(shop);
    bot.start();
    expect(bot.run("git pull -q --no-rebase origin main").code).toBe(1);
    bot.read("README.md");
    bot.write("README.md", "# Both\n");
    bot.fix();
    bot.run("git commit -qam Merge");
    bot.prove();
    expectVerified(bot);
  });

  test("another session's write during this one's command is not this one's", () => {
    const shop = project();
    const [bot, other] = [agent(shop), agent(shop, { id: "conversation-2" })];
    bot.start();
    other.start("--scope README.md");
    bot.fix();
    const running = bot.begin("run_command", { CommandLine: "npm test" });
    other.read("README.md");
    other.write("README.md", "# Other\n");
    running.finish();
    bot.prove();
    expectVerified(bot);
  });

  test("a project that opts out is left alone", () => {
    const shop = project({ ...SHOP, ".gravitas/config.json": '{ "enabled": false }' });
    const bot = agent(shop);
    expect(bot.write("src/cart.js", FIXED_CART).decision).toBe("allow");
    expect(bot.stop().decision).toBe("allow");
    expect(shop.exists(".gravitas/sessions")).toBe(false);
  });
});
