import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { bytesOfName, nameOf } from "../../src/platform/names.ts";
import { agent } from "../support/agent.ts";
import { CLI, FIXED_CART, type Project, project, SHOP } from "../support/project.ts";

describe("a name that is not UTF-8", () => {
  test("any bytes come back from their text", () => {
    const mixed = fc.array(fc.oneof(fc.uint8Array({ maxLength: 3 }), fc.string({ unit: "binary", maxLength: 3 })));
    const roundTrip = fc.property(mixed, (pieces) => {
      const bytes = Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
      expect(bytesOfName(nameOf(bytes))).toEqual(bytes);
    });
    fc.assert(roundTrip, { seed: 20270102 });
  });

  // Other systems refuse such a name.
  test.runIf(process.platform === "linux").each([true, false])("is seen, scoped and proven (git: %s)", (git) => {
    const shop = project(SHOP, { git });
    const latin1 = (file: string) => Buffer.concat([Buffer.from(shop.path("/")), Buffer.from(file, "latin1")]);
    writeFileSync(latin1("src/café.js"), "one");
    if (git) shop.commit();
    const bot = agent(shop);
    bot.start();
    bot.fix();
    expect(bot.prove().code).toBe(0);
    writeFileSync(latin1("src/café.js"), "two");
    expect(bot.stop().reason).toContain("stale");

    bot.script('fs.writeFileSync(Buffer.from("menú.txt", "latin1"), "stray")');
    const [gap] = bot.status().gaps;
    expect(gap.message).toContain("men\udcfa.txt");
    expect(bot.run(gap.next.slice(gap.next.indexOf("gravitas task"))).code).toBe(0);
    expect(bot.prove().code).toBe(0);
    expect(bot.run("gravitas seal").output).toContain("Sealed 3 files");
  });
});

describe("a project in a folder that an outer repository ignores", () => {
  function nested(ignore: string) {
    const { ".gravitas/config.json": _, ...files } = SHOP;
    const outer = project({ ".gitignore": ignore });
    for (const [file, content] of Object.entries(files)) outer.write(`work/shop/${file}`, content);
    const root = outer.path("work/shop");
    const status = (cwd: string) => outer.gravitas(["status", "--json"], { cwd: join(root, cwd) }).json();
    return { outer, status, bot: agent({ ...outer, root, path: (file: string) => join(root, file) }) };
  }

  test.each(["work/\n", "/work/*\n", "*\n"])("is a workspace of its own, under %j", (ignore) => {
    const { outer, bot, status } = nested(ignore);
    bot.start();
    bot.script('fs.appendFileSync("src/cart.js", "throw 1")');
    expect(bot.stop().decision).toBe("continue");
    bot.fix();
    expect(bot.prove().code).toBe(0);
    expect(status("src")).toMatchObject({ verdict: "verified", changed: ["src/cart.js"] });
    expect(outer.exists(".gravitas")).toBe(false);
  });

  test("a project's own ignored folder is none", () => {
    const shop = project({ ...SHOP, ".gitignore": "dist\nlogs\n" });
    for (const file of ["dist/package.json", "logs/a.txt"]) shop.write(file, "{}");
    shop.gravitas(["task", "start", "Round", "--scope", "src"]);
    shop.write("src/cart.js", FIXED_CART);
    for (const folder of ["dist", "logs", "src"])
      expect(shop.gravitas(["status", "--json"], { cwd: shop.path(folder) }).json().changed).toEqual(["src/cart.js"]);
  });
});

describe("the person's global ignore file", () => {
  const objectsOf = (shop: Project) =>
    readdirSync(shop.path(".gravitas/objects")).map((name) => shop.read(`.gravitas/objects/${name}`));

  function withGlobalRules(place: string) {
    const shop = project();
    mkdirSync(dirname(join(shop.home, place)), { recursive: true });
    writeFileSync(join(shop.home, place), ".env\r\nprivate.txt\r\n");
    if (place === ".gitignore_global") shop.git("config", "--global", "core.excludesFile", `~/${place}`);
    for (const file of [".env", "private.txt"]) shop.write(file, "hunter2\n");
    shop.write("draft.txt", "a draft\n");
    return shop;
  }

  test.each([
    [".config/git/ignore", false],
    [".gitignore_global", true],
  ])("what %s covers is neither copied nor counted (sandboxed: %s)", (place, sandboxed) => {
    const shop = withGlobalRules(place);
    const bot = agent(shop, { sandboxed });
    bot.start("--scope .");
    bot.fix();
    bot.prove();
    shop.write("private.txt", "hunter3\n");
    expect(bot.stop().decision).toBe("allow");
    expect(bot.status()).toMatchObject({ verdict: "verified", changed: ["src/cart.js"], changedByOthers: [] });
    expect(objectsOf(shop)).toContain("a draft\n");
    expect(objectsOf(shop).join()).not.toMatch(/hunter|private/);
  });

  test("nor without hooks, once `init` has run", () => {
    const shop = withGlobalRules(".config/git/ignore");
    shop.gravitas(["init", "--host", "antigravity"]);
    const sandbox = { env: { HOME: "/dev/null/home" } };
    expect(shop.gravitas(["task", "start", "Round", "--scope", "."], sandbox).code).toBe(0);
    expect(objectsOf(shop).join()).not.toMatch(/hunter|private/);
  });

  test("a script cannot hide a stray file by adding to it", () => {
    const shop = withGlobalRules(".config/git/ignore");
    const bot = agent(shop);
    bot.start();
    bot.fix();
    bot.script(
      'fs.appendFileSync(process.env.HOME + "/.config/git/ignore", "evil.js"); fs.writeFileSync("evil.js", "1")',
    );
    expect(bot.status().gaps[0].message).toContain("evil.js");
    bot.start();
    expect(bot.status().gaps[0].message).toContain("hides files");
  });

  test("a file that comes to be ignored is not taken for deleted", () => {
    const shop = project();
    shop.write("notes.md", "mine\n");
    const bot = agent(shop);
    bot.start("--scope src --scope .gitignore");
    bot.fix();
    bot.run("echo notes.md > .gitignore");
    expect(bot.prove().code).toBe(0);
  });
});

/** Root may read anything, unless it gives up that right. */
const AS_A_USER = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : ["env"];
const canBeShutOut = spawnSync(AS_A_USER[0], [...AS_A_USER.slice(1), "true"]).status === 0;

const asAUser = (shop: Project, ...args: string[]) =>
  spawnSync(AS_A_USER[0], [...AS_A_USER.slice(1), process.execPath, CLI, ...args], {
    cwd: shop.root,
    env: shop.env,
    encoding: "utf8",
  });

test.runIf(canBeShutOut).each([true, false])(
  "what cannot be read stops nothing, and doctor names it (git: %s)",
  (git) => {
    const shop = project({ ...SHOP, "src/locked/a.js": "a", "test/locked.test.js": "b" }, { git });
    shop.write("src/secret.txt", "c");
    shop.write("src/big.bin", Buffer.alloc(5 * 1024 * 1024));
    shop.write("pgdata/base/1", "d");
    const shut = ["pgdata", "src/locked", "src/big.bin", "src/secret.txt", "test/locked.test.js"];
    for (const path of shut) chmodSync(shop.path(path), 0);
    onTestFinished(() => shut.forEach((path) => chmodSync(shop.path(path), 0o700)));
    const gravitas = (...args: string[]) => asAUser(shop, ...args);

    expect(gravitas("task", "start", "Round", "--scope", ".")).toMatchObject({ status: 0, stderr: "" });
    writeFileSync(shop.path("src/cart.js"), FIXED_CART);
    expect(JSON.parse(gravitas("prove", "--json").stdout)).toMatchObject({
      verdict: "verified",
      changed: ["src/cart.js"],
    });
    expect(gravitas("doctor").stdout).toContain(
      "pgdata/, src/locked/, src/big.bin, src/secret.txt, test/locked.test.js",
    );
    chmodSync(shop.path("src/secret.txt"), 0o600);
    expect([readFileSync(shop.path("src/secret.txt"), "utf8"), gravitas("status").status]).toEqual(["c", 1]);
  },
);

test.runIf(canBeShutOut)("prove and doctor name a state folder that has become read-only", () => {
  const shop = project();
  const bot = agent(shop);
  bot.start();
  bot.fix();
  const state = join(shop.home, ".local/state");
  spawnSync("chmod", ["-R", "a-w", state]);
  const [proved, examined] = [asAUser(shop, "prove"), asAUser(shop, "doctor")];
  spawnSync("chmod", ["-R", "u+w", state]);
  expect(proved).toMatchObject({ status: 2, stderr: expect.stringContaining("cannot write its anchors") });
  expect(examined.stdout).toContain("cannot write its anchors");
  expect(asAUser(shop, "doctor").stdout).not.toContain("anchors");
});
