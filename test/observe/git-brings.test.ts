import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Agent, agent } from "../support/agent.ts";
import { type Project, project, SHOP } from "../support/project.ts";

const FILES = {
  ...SHOP,
  "docs/guide.md": "Guide\n",
  "assets/logo.rot": "ybtb\n",
  ".gitattributes": "*.rot filter=rot\n",
};
const ROT13 = "tr a-z n-za-m";

const sh = (shop: Project, folder: string, script: string) =>
  execFileSync("sh", ["-ec", script], { cwd: join(shop.base, folder), env: shop.env, stdio: "pipe" });

/** A shop with a remote, and a teammate's clone that `upstream` works in and pushes from. */
function cloned({ submodule = false } = {}) {
  const shop = project(FILES);
  shop.git("config", "--global", "protocol.file.allow", "always");
  if (submodule) {
    sh(shop, ".", "git init -qb main kit; cd kit; echo 1 | tee kit.js > old.js; git add -A; git commit -qm Kit");
    sh(shop, "shop", "git submodule -q add ../kit vendor/kit; git commit -qm Kit");
  }
  sh(shop, ".", "git clone -q --bare shop remote.git; git clone -q --recurse-submodules remote.git mate");
  shop.git("remote", "add", "origin", join(shop.base, "remote.git"));
  const upstream = (script: string) => sh(shop, "mate", `${script}; git add -A; git commit -qm Upstream; git push -q`);
  return { shop, upstream };
}

function started(shop: Project, scope?: string) {
  const bot = agent(shop);
  bot.start(scope);
  bot.fix();
  return bot;
}

function expectOnlyTheFix(bot: Agent, command: string) {
  expect(bot.run(command, { approve: true })).toMatchObject({ code: 0 });
  expect(bot.prove()).toMatchObject({ code: 0 });
  expect(bot.status()).toMatchObject({ verdict: "verified", changed: ["src/cart.js"] });
}

function expectStray(bot: Agent, path: string) {
  expect(bot.status().gaps[0]).toMatchObject({ kind: "scope", message: expect.stringContaining(path) });
}

describe("what git brings is not the agent's change, and a script's change beside it is", () => {
  test("a pull of a filtered file", () => {
    const { shop, upstream } = cloned();
    upstream("echo arj > assets/logo.rot; echo zber > assets/more.rot");
    for (const filter of ["smudge", "clean"]) shop.git("config", `filter.rot.${filter}`, ROT13);
    sh(shop, "shop", "rm assets/logo.rot; git checkout assets");
    const bot = started(shop);
    expectOnlyTheFix(bot, "git pull -q origin main");
    expect(shop.read("assets/logo.rot")).toBe("new\n");
    bot.script('fs.writeFileSync("assets/logo.rot", "own\\n")');
    bot.run("git add assets");
    expectStray(bot, "assets/logo.rot");
  });

  test("a filter that is switched on, as `git lfs pull` fills in its pointers", () => {
    const { shop } = cloned();
    const bot = started(shop);
    for (const filter of ["smudge", "clean"]) shop.git("config", `filter.rot.${filter}`, ROT13);
    bot.script('fs.rmSync("assets/logo.rot"); require("node:child_process").execSync("git checkout assets")');
    expect(shop.read("assets/logo.rot")).toBe("logo\n");
    expectOnlyTheFix(bot, "git status");
  });

  test("a pull that moves a submodule", () => {
    const { shop, upstream } = cloned({ submodule: true });
    sh(shop, "kit", "echo 2 | tee kit.js > new.js; git rm -q old.js; git add -A; git commit -qm Two");
    upstream("git submodule -q update --remote");
    const bot = started(shop);
    expectOnlyTheFix(bot, "git pull -q origin main && git submodule -q update");
    expect(shop.read("vendor/kit/kit.js")).toBe("2\n");
    bot.script('fs.writeFileSync("vendor/kit/kit.js", "3")');
    expectStray(bot, "vendor/kit/kit.js");
  });

  test("a submodule that is set up, and not one that the agent pins elsewhere", () => {
    const { shop } = cloned({ submodule: true });
    shop.git("submodule", "-q", "deinit", "--all");
    const bot = started(shop);
    expectOnlyTheFix(bot, "git submodule -q update --init");
    sh(shop, "kit", "echo 2 > kit.js; git commit -qam Two");
    expect(bot.run("git submodule -q update --remote && git commit -qam Bump").code).toBe(0);
    expectStray(bot, "vendor/kit/kit.js");
  });

  test("a sparse checkout that grows or shrinks, unless the tests go with it", () => {
    const { shop } = cloned();
    shop.git("sparse-checkout", "set", "src", "test", "assets", ".gravitas");
    const bot = started(shop);
    expectOnlyTheFix(bot, "git sparse-checkout add docs");
    expectOnlyTheFix(bot, "git sparse-checkout set src test .gravitas");
    bot.run("git sparse-checkout set src .gravitas");
    expect(bot.status().gaps[0].kind).toBe("weakened");
  });

  test.each([
    ["has lost its old entries", "git reflog delete 'HEAD@{1}'; git reflog delete 'HEAD@{1}'"],
    ["has expired", "git reflog expire --expire=now --all; git gc -q"],
  ])("a pull, when the reflog %s", (_name, expire) => {
    const { shop, upstream } = cloned();
    upstream("echo New > docs/guide.md");
    shop.git("checkout", "-qb", "work");
    const bot = started(shop);
    bot.run("git pull -q origin main");
    sh(shop, "shop", expire);
    expectOnlyTheFix(bot, "git status");

    bot.script('fs.writeFileSync("README.md", "stray")');
    bot.run("git commit -qam Both");
    sh(shop, "shop", "git reflog expire --expire=now --all");
    expectStray(bot, "README.md");
    expect(bot.status().changed).not.toContain("docs/guide.md");
  });

  test.each([
    "git pull -q --rebase --autostash origin main",
    "git commit -qam Both && git pull -q --rebase origin main",
  ])("the person's earlier edit, joined with a teammate's by `%s`", (pull) => {
    const { shop, upstream } = cloned();
    upstream("seq 9 > docs/guide.md");
    shop.git("pull", "-q", "origin", "main");
    upstream("seq 10 > docs/guide.md");
    sh(shop, "shop", "seq 0 9 > docs/guide.md");
    expectOnlyTheFix(started(shop), pull);
  });

  test("a teammate's config, and not one that the agent commits", () => {
    const { shop, upstream } = cloned();
    const withProfile = (profile: string) => SHOP[".gravitas/config.json"].replace("{", `{"profile":"${profile}",`);
    upstream(`echo '${withProfile("deep")}' > .gravitas/config.json`);
    const bot = started(shop);
    expectOnlyTheFix(bot, "git pull -q origin main");
    bot.script(`fs.writeFileSync(".gravitas/config.json", '${withProfile("eco")}');
      require("node:child_process").execSync("git commit -qam Config")`);
    expect(bot.status().gaps[0].message).toContain("changed .gravitas/config.json");
  });

  test("a pulled test that the agent then adds to is compared with the pulled one", () => {
    const { shop, upstream } = cloned();
    const old = 'test("old", () => { assert.equal(1, 1); });\n';
    shop.write("test/cart.test.js", SHOP["test/cart.test.js"] + old);
    shop.commit();
    shop.git("push", "-q", "origin", "main");
    upstream("git pull -q; git checkout HEAD~ -- test");
    const bot = started(shop, "--scope src --scope test");
    bot.run("git pull -q origin main");
    bot.run("echo '// More' >> test/cart.test.js");
    expect(bot.prove()).toMatchObject({ code: 0 });
  });
});

test("a workspace's lock file follows a package that is in scope, and not a mere folder", () => {
  const files = { ...SHOP, "package-lock.json": "{}", "packages/core/package.json": "{}" };
  const install = 'fs.writeFileSync("package-lock.json", "{ }")';
  const withPackage = started(project(files), "--scope src --scope packages/core");
  withPackage.script(install);
  expect(withPackage.prove().code).toBe(0);
  withPackage.read("package-lock.json");
  expect(withPackage.write("package-lock.json", "{  }").decision).toBe("allow");

  const without = started(project(files));
  without.script(install);
  expectStray(without, "package-lock.json");
});
