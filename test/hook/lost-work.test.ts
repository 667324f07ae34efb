import { describe, expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { FIXED_CART, project, SHOP } from "../support/project.ts";

const FILES = {
  ...SHOP,
  ".gitignore": ".env\n/dist\nnode_modules\n/data\n*.log\n",
  ".env.example": "KEY=\n",
  "ops/deploy.js": "deploy();\n",
  "src/build/index.js": "export const built = 1;\n",
};
const DESTROYING_ADVICE = /undo|revert|restore|checkout|\brm\b|remove|delete/i;

function started(scope = "--scope src", options = {}) {
  const shop = project(FILES, options);
  const bot = agent(shop);
  const start = () => bot.start(scope);
  /** What the hook says of each command. None of them runs. */
  const decisions = (...commands: string[]) =>
    Object.fromEntries(commands.map((line) => [line, bot.begin("run_command", { CommandLine: line }).decision]));
  const expectAll = (decision: string, ...commands: string[]) =>
    expect(decisions(...commands)).toEqual(Object.fromEntries(commands.map((line) => [line, decision])));
  /** The person, or another session, saves while one of the agent's commands runs. */
  const duringTests = (save: () => void) => {
    const running = bot.begin("run_command", { CommandLine: "npm test" });
    save();
    running.finish();
  };
  start();
  return { shop, bot, expectAll, duringTests };
}

describe("timing may blame, and never excuses", () => {
  test("a save during the agent's command is asked about, and the agent is not told to undo it", () => {
    const { shop, bot, expectAll, duringTests } = started();
    bot.fix();
    duringTests(() => {
      shop.write("ops/deploy.js", "deploy('by hand');\n");
      shop.write("notes.md", "mine\n");
      shop.write("debug.md", "mine too\n");
      shop.write("src/theirs.js", "theirs\n");
    });
    const { decision, reason } = bot.stop();
    expect(decision).toBe("continue");
    expect(reason).toContain("debug.md, notes.md, ops/deploy.js");
    expect(reason).not.toMatch(DESTROYING_ADVICE);
    expectAll(
      "force_ask",
      "git checkout -- ops/deploy.js",
      "git restore ops",
      "rm notes.md",
      "unlink debug.md",
      "git clean -f notes.md",
      "rm src/theirs.js",
      "rm -rf src",
    );
    expect(bot.run("echo > debug.md").decision).toBe("deny");
  });

  test("so is another session's recorded write, in this session's scope too", () => {
    const { shop, expectAll, duringTests } = started();
    const other = agent(shop, { id: "conversation-2" });
    other.start();
    duringTests(() => {
      other.fix();
      other.write("src/other.js", "other\n");
    });
    expectAll("force_ask", "git checkout -- src/cart.js", "rm src/other.js", "git clean -fd src");
  });

  test("so is a save during a command that also edits that file", () => {
    const { shop, bot, expectAll } = started();
    bot.read("src/cart.js");
    const running = bot.begin("run_command", { CommandLine: "sed -i s/sum/acc/g src/cart.js && npm test" });
    shop.write("src/cart.js", "// the person's\n");
    running.finish();
    expectAll("force_ask", "git checkout -- src/cart.js", "rm src/cart.js");
    expect(bot.write("src/cart.js", FIXED_CART).decision).toBe("deny");
  });

  test("a question that was refused opens no window, and one that was approved does", () => {
    const { shop, bot } = started();
    bot.fix();
    const risky = "git push --force; node deploy.js";
    bot.begin("run_command", { CommandLine: risky });
    shop.write("notes.md", "mine\n");
    shop.write(".gravitas/config.json", SHOP[".gravitas/config.json"].replace("{", '{"profile":"eco",'));
    expect(bot.prove().code).toBe(0);
    expect(bot.status()).toMatchObject({ verdict: "verified", changedByOthers: ["notes.md"] });
    expect(bot.run("rm notes.md").decision).toBe("deny");

    const approved = bot.begin("run_command", { CommandLine: risky });
    shop.write("stray.md", "the script's\n");
    approved.finish();
    expect(bot.status().gaps[0]).toMatchObject({ kind: "scope", message: expect.stringContaining("stray.md") });
  });

  test("a file that changed during a command may be edited, and is read again before it is replaced", () => {
    const { shop, bot, duringTests } = started();
    bot.read("src/cart.js");
    duringTests(() => shop.write("src/cart.js", `${SHOP["src/cart.js"]}// the person's line\n`));
    expect(bot.write("src/cart.js", FIXED_CART).reason).toContain("has changed since it was read");
    expect(bot.edit("src/cart.js", "export", "// One\nexport").decision).toBe("allow");
    expect(bot.write("src/cart.js", FIXED_CART).decision).toBe("deny");
    expect(bot.run("git checkout -- src/cart.js").decision).toBe("force_ask");
    expect(bot.fix().decision).toBe("allow");
  });

  test("a test that someone else may have weakened is not the agent's to restore", () => {
    const { shop, bot } = started("--scope src --scope test");
    bot.fix();
    shop.write("test/cart.test.js", "");
    expect(bot.status().gaps[0]).toMatchObject({
      kind: "weakened",
      next: expect.not.stringMatching(DESTROYING_ADVICE),
    });
  });
});

describe("content that exists nowhere else", () => {
  test("is not removed or replaced unasked, however the command is spelt", () => {
    const { shop, bot, expectAll } = started("--scope .");
    shop.write(".env", "KEY=real\n");
    shop.write("src/build/new.js", "untracked source\n");
    shop.write("src/venv/core.py", "untracked source\n");
    shop.write("data/out/results.csv", "a month of runs\n");
    shop.write("ops/deploy.js", "deploy('staged');\n");
    shop.git("add", "ops");
    bot.read(".env");
    bot.read("src/build/new.js");
    expectAll(
      "force_ask",
      "rm .env",
      "rm -f ./src/../.env",
      "mv .env.example .env",
      "cp .env.example .env",
      "cat .env.example > .env",
      "cp src/cart.js src/build/new.js",
      "mv .env old && rm old",
      "mv src/build old && rm -r old",
      "rm -rf src/build",
      "rm -rf src/venv",
      "rm -rf data/out",
      "git clean -fdx src/build",
      "rm $(git ls-files --others)",
      "git diff | git apply -R",
      "git diff | patch -R -p1",
      "git reset --merge",
      `mv .env '${shop.temp}'`,
      "mv .env dist/env",
      "git reset --hard",
      "git checkout HEAD -- ops",
    );
    expect(bot.begin("delete_file", { Path: shop.path(".env") }).reason).toContain("what .env holds is not committed");
  });

  test("stays someone else's through a move, and through the agent's edit of it", () => {
    const { shop, bot, expectAll } = started();
    shop.write("src/draft.js", "the person's\n");
    shop.write("src/cart.js", "// the person's\n");
    expect(bot.run("mv src/draft.js src/moved.js").code).toBe(0);
    bot.read("src/cart.js");
    bot.edit("src/cart.js", "person's", "person's, and the agent's");
    expectAll("force_ask", "rm src/moved.js", "git checkout src/cart.js", "rm src/cart.js");
  });

  test("is not covered by a copy of a folder", () => {
    const { shop, expectAll } = started();
    shop.write("../tmp/fresh/build/index.js", "fresh\n");
    expectAll("allow", "cp -r ../tmp/fresh/. src");
    shop.write("src/build/index.js", "// the person's\n");
    expectAll("force_ask", "cp -r ../tmp/fresh/. src");
  });

  test("is not output for lying in an ignored folder in which git tracks source", () => {
    const { shop, expectAll } = started();
    shop.write("src/.gitignore", "build/\n");
    shop.write("src/build/new.js", "the person's\n");
    expectAll("force_ask", "rm -rf src/build", "rm src/build/new.js");
  });

  test("a tracked file in a folder called build is read before it is overwritten", () => {
    const { bot } = started();
    expect(bot.run("echo x > src/build/index.js").reason).toContain("(read-first)");
  });

  test("without git, only ignored output and the session's own files go unasked", () => {
    const { shop, bot, expectAll } = started("--scope .", { git: false });
    shop.write("dist/out.js", "built\n");
    bot.write("src/new.js", "new\n");
    expectAll("allow", "rm -rf dist", "rm src/new.js");
    expectAll("force_ask", "rm ops/deploy.js", "rm -rf src/build");
  });
});

describe("what can be had again goes unasked", () => {
  test("committed content, ignored output, caches and logs", () => {
    const { shop, expectAll } = started("--scope .");
    for (const file of ["dist/out.js", "src/node_modules/a/index.js", "server.log", "src/__pycache__/a.pyc"])
      shop.write(file, "made\n");
    shop.write("ops/notes.md", "mine\n");
    shop.write("env/.venv/pyvenv.cfg", "home = /usr\n");
    shop.write(".env", "KEY=real\n");
    expectAll(
      "allow",
      "rm ops/deploy.js",
      "rm -rf src",
      "rm -rf dist env/.venv",
      "rm dist/out.js server.log",
      "npm test > server.log",
      "mv .env .env.local",
      "mkdir all && mv ops/notes.md all && rmdir ops",
      "mv .env.example ops/deploy.js",
      "git reset --hard",
    );
  });

  test("the session's own writes, across a commit, a task and a move", () => {
    const { bot, expectAll } = started();
    bot.fix();
    bot.write("src/new.js", "new\n");
    bot.prove();
    bot.run("git commit -qam Round");
    bot.start();
    bot.edit("src/cart.js", "export", "// More\nexport");
    bot.run("mv src/new.js src/newer.js");
    bot.run("mv src/build src/made");
    bot.write("src/own/a.js", "own\n");
    bot.run("cp -r src/own src/copy && mv src/own src/moved");
    expectAll("allow", "git checkout -- src/cart.js", "rm src/newer.js", "rm -r src/made src/copy src/moved");
  });

  test("a rewrite by way of a temporary file, of a file that was read", () => {
    const { shop, bot } = started();
    shop.write("src/cart.js", "// the person's\n");
    const rewrite = "sed s/the/a/ src/cart.js > src/cart.js.new && mv src/cart.js.new src/cart.js";
    expect(bot.run(rewrite).decision).toBe("force_ask");
    bot.read("src/cart.js");
    expect(bot.run(rewrite)).toMatchObject({ decision: "allow", code: 0 });
    expect(bot.run("git checkout -- src/cart.js").decision).toBe("force_ask");
  });
});

test("a folder of very many files is decided like a small one, and its files stay out of the ledger", () => {
  const { shop, bot, expectAll } = started();
  for (let index = 0; index < 1001; index += 1) shop.write(`src/many/${index}.txt`, `${index}`);
  expectAll("force_ask", "rm -r src/many");
  shop.git("add", "src/many");
  expectAll("allow", "rm -r src/many");
  expectAll("force_ask", "git checkout HEAD -- src");
  expect(JSON.stringify(bot.events())).not.toContain("src/many/");
});
