import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { FIXED_CART, project, SHOP } from "../support/project.ts";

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

/** Plays a command that this machine may lack. A file's times come from a coarser clock than the ledger's. */
function during(bot, command: string, act: () => void) {
  const { finish } = bot.begin("run_command", { CommandLine: command });
  spawnSync("sleep", ["0.02"]);
  act();
  finish();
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

  test("pass in the workspace as a dry run", () => {
    const { expectAll } = started();
    expectAll("allow", "git reflog expire --dry-run --all", "git reflog expire -n --expire=now HEAD | head -5");
    expectAll("force_ask", "git reflog expire --expire=now --all");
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

const PERSONS_LINE = "// The person's line\n";
const editCart = (bot, file = "src/cart.js") => bot.edit(file, "export", "// More\nexport");

test.each(["mv", "git mv"])("what was read stays known through `%s` of its folder", (move) => {
  const { shop, bot } = started({ "src/tax.js": "export {};\n", "src/fee.js": "export {};\n" });
  bot.read("src/cart.js");
  bot.read("src/fee.js");
  shop.write("src/fee.js", `export {};\n${PERSONS_LINE}`);
  bot.run(`${move} src lib`);
  expect(editCart(bot, "lib/cart.js").decision).toBe("allow");
  expect(editCart(bot, "lib/tax.js").reason).toContain("has not been read");
  expect(bot.write("lib/fee.js", "").reason).toContain("has changed since it was read");
});

describe("a format-on-edit hook", () => {
  const FORMATTED = FIXED_CART.replace("=> Math", "=>\n  Math").replace("(prices)", "prices");

  test("leaves the file known, and the agent's own", () => {
    const { shop, bot, expectAll } = started();
    bot.fix();
    shop.write("src/cart.js", FORMATTED);
    expect(editCart(bot).decision).toBe("allow");
    bot.write("src/new.js", "export const a = 'a'\n");
    shop.write("src/new.js", 'export const a = "a";\n');
    expectAll("allow", "git checkout src/cart.js", "rm src/new.js");
  });

  test("does not cover for a change of the person's", () => {
    const { shop, bot, expectAll } = started();
    bot.fix();
    shop.write("src/cart.js", FORMATTED.replace("/ 100", "/ 10"));
    expect(editCart(bot).reason).toContain("has changed since it was read");
    expectAll("force_ask", "git checkout src/cart.js");
  });
});

describe("a pre-commit hook of the agent's commit", () => {
  function withHook(exitCode: number) {
    const parts = started();
    parts.shop.write(".git/hooks/pre-commit", `#!/bin/sh\necho '// Licence' >> src/cart.js\nexit ${exitCode}\n`);
    chmodSync(parts.shop.path(".git/hooks/pre-commit"), 0o755);
    parts.bot.fix();
    return parts;
  }

  test.each([0, 1])("that exits with %i leaves the file editable, and the agent's own", (exitCode) => {
    const { bot, expectAll } = withHook(exitCode);
    bot.run("git commit -qam Round");
    expect(editCart(bot).decision).toBe("allow");
    expectAll("allow", "git checkout src/cart.js");
  });

  test("that mended a file and failed makes the same commit worth another try", () => {
    const { bot } = withHook(1);
    expect(bot.run("git commit -qam Round").code).toBe(1);
    expect(bot.run("git commit -qam Round").decision).toBe("allow");
  });

  test.each(["before", "after"])("does not cover for a change that the person made %s the commit", (order) => {
    const { shop, bot, expectAll } = withHook(1);
    if (order === "after") bot.run("git commit -qam Round");
    shop.write("src/cart.js", shop.read("src/cart.js") + PERSONS_LINE);
    if (order === "before") bot.run("git commit -qam Round");
    expect(editCart(bot).reason).toContain("has changed since it was read");
    expectAll("force_ask", "git checkout src/cart.js");
  });

  test("is not blamed where there is none", () => {
    const { shop, bot } = started();
    bot.fix();
    const commit = bot.begin("run_command", { CommandLine: "git commit -qam Round" });
    shop.write("src/cart.js", FIXED_CART + PERSONS_LINE);
    commit.finish();
    expect(editCart(bot).reason).toContain("has changed since it was read");
  });
});

describe("what the agent's own script did", () => {
  const PATCH = "echo '// Patched' >> src/cart.js\nmkdir -p site && echo page > site/index.html\n";

  test("may be taken back unasked, and git keeps a copy that the replay names", () => {
    const { shop, bot } = started();
    bot.read("src/cart.js");
    bot.write("patch.sh", PATCH);
    bot.run("sh patch.sh");
    const patched = shop.read("src/cart.js");
    expect(bot.run("git checkout src/cart.js")).toMatchObject({ decision: "allow", code: 0 });
    expect(bot.run("rm -r site")).toMatchObject({ decision: "allow", code: 0 });
    const story = shop.gravitas(["replay", "--session", bot.id]).stdout;
    const [, blob] = /src\/cart\.js held is kept: git show (\w+)/.exec(story);
    expect(bot.run(`git show ${blob}`).output).toBe(patched);
  });

  test.each(["before", "after"])("is asked about once it is mixed with what the person did %s it", (order) => {
    const { shop, bot, expectAll } = started();
    bot.read("src/cart.js");
    bot.write("patch.sh", PATCH);
    if (order === "after") bot.run("sh patch.sh");
    shop.write("src/cart.js", shop.read("src/cart.js") + PERSONS_LINE);
    shop.write("site/index.html", PERSONS_LINE);
    if (order === "before") bot.run("sh patch.sh");
    expectAll("force_ask", "git checkout src/cart.js", "rm -r site");
  });

  test.each(["uv run gen.py", "bun gen.ts", "bun run gen.ts", "deno run -A gen.ts", "go run gen.go"])(
    "may be removed unasked when `%s` ran it",
    (command) => {
      const { shop, bot, expectAll } = started();
      bot.write(command.slice(command.lastIndexOf(" ") + 1), "// Writes table.csv\n");
      during(bot, command, () => shop.write("table.csv", "1,2\n"));
      expectAll("allow", "rm table.csv");
    },
  );

  test("is asked about where there is no git to keep a copy", () => {
    const bot = agent(project(SHOP, { git: false }));
    bot.start("--scope .");
    bot.write("patch.sh", PATCH);
    bot.run("sh patch.sh");
    expect(bot.run("rm -r site").decision).toBe("force_ask");
  });

  test("a project's script is not the agent's own, but what it generates in the agent's folder is", () => {
    const { shop, bot, expectAll } = started({ "build.sh": `${PATCH}echo page > repro/page.html\n` });
    bot.read("src/cart.js");
    bot.run("mkdir repro");
    bot.run("sh build.sh");
    expectAll("force_ask", "git checkout src/cart.js", "rm -r site");
    bot.read("README.md");
    shop.write("repro/notes.md", PERSONS_LINE);
    expectAll("force_ask", "rm -r repro");
    expectAll("allow", "rm repro/page.html");
  });
});

describe("the output that a tool was told to make", () => {
  test.each([
    ["go build -o app ./cmd/app", "app", "rm app"],
    ["dot -Tsvg graph.dot -o graph.svg", "graph.svg", "rm graph.svg"],
    ["npx tsc --outDir=emitted", "emitted/cart.js", "rm -r emitted"],
    ["python -m sphinx -b html docs pages", "pages/index.html", "rm -r pages"],
  ])("by `%s` may be removed unasked, and nothing beside it", (command, output, removal) => {
    const { shop, bot, expectAll } = started();
    during(bot, command, () => {
      shop.write(output, "Made\n");
      shop.write("notes.md", PERSONS_LINE);
    });
    expectAll("allow", removal);
    expectAll("force_ask", "rm notes.md");
  });

  test("may be cleared and made again any number of times", () => {
    const { shop, bot, expectAll } = started();
    during(bot, "tsc --outDir emitted", () => shop.write("emitted/cart.js", "Made\n"));
    during(bot, "rm -r emitted && tsc --outDir emitted", () => shop.write("emitted/tax.js", "Made\n"));
    expectAll("allow", "rm -r emitted");
  });

  test("is asked about if the place was there before, or the person has since saved in it", () => {
    const { shop, bot, expectAll } = started();
    shop.write("site/notes.md", PERSONS_LINE);
    during(bot, "tsc --outDir site", () => shop.write("site/cart.js", "Made\n"));
    during(bot, "tsc --outDir emitted", () => shop.write("emitted/cart.js", "Made\n"));
    bot.read("README.md");
    shop.write("emitted/cart.js", PERSONS_LINE);
    expectAll("force_ask", "rm site/cart.js", "rm -r emitted");
  });
});

describe("work outside the workspace, under an open scope", () => {
  const amendment = (reason: string) => reason.slice(reason.indexOf("gravitas task amend"));

  test("costs one amendment for a folder, and not one for each file", () => {
    const shop = project(SHOP);
    const bot = agent(shop);
    const { reason } = bot.write(`${shop.home}/code/api/a.js`, "a\n");
    expect(bot.run(amendment(reason)).code).toBe(0);
    expect(bot.write(`${shop.home}/code/api/b.js`, "b\n").decision).toBe("allow");
    expect(bot.write(`${shop.home}/code/web/c.js`, "c\n").reason).toContain("(scope)");
  });

  test("goes on in the next task that opens by itself", () => {
    const shop = project(SHOP);
    const bot = agent(shop);
    bot.run(amendment(bot.write(`${shop.home}/code/api/a.js`, "a\n").reason));
    bot.fix();
    expect(bot.prove().code).toBe(0);
    bot.stop();
    bot.prompt("Now do the same in the other project.");
    expect(bot.write(`${shop.home}/code/api/b.js`, "b\n").decision).toBe("allow");
    expect(bot.events().filter(({ type }) => type === "TaskStarted")).toHaveLength(2);
  });

  test("takes in the folder that the agent works in", () => {
    const shop = project(SHOP);
    const cwd = `${shop.home}/code/api`;
    mkdirSync(cwd, { recursive: true });
    const { reason } = agent(shop).begin("run_command", { CommandLine: "echo a > src/a.js", Cwd: cwd });
    expect(reason).toMatch(/--scope \S*code\/api$/);
  });

  test.each([".zshrc", ".ssh/config"])("takes in ~/%s alone", (file) => {
    const shop = project(SHOP);
    expect(agent(shop).write(`${shop.home}/${file}`, "a\n").reason.endsWith(`/${file}`)).toBe(true);
  });
});
