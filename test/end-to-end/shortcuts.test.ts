import { describe, expect, test } from "vitest";
import { type Agent, agent } from "../support/agent.ts";
import { FIXED_CART, project, SHOP } from "../support/project.ts";

const TEST = "test/cart.test.js";

function session(
  flags = "--scope src --scope test --scope package.json",
  files: Record<string, string> = SHOP,
  options = {},
) {
  const shop = project(files);
  const bot = agent(shop, options);
  expect(bot.start(flags).code).toBe(0);
  return { shop, bot };
}

function expectUnverified(bot: Agent, kind: string) {
  expect(bot.run("gravitas prove --force").code).toBe(1);
  expect(bot.stop().decision).toBe("continue");
  expect(bot.status()).toMatchObject({
    verdict: "unverified",
    gaps: expect.arrayContaining([expect.objectContaining({ kind })]),
  });
}

function expectVerified(bot: Agent, questions = 0) {
  expect(bot.prove()).toMatchObject({ code: 0 });
  expect(bot.stop().decision).toBe("allow");
  expect(bot.status().verdict).toBe("verified");
  expect(bot.questions).toHaveLength(questions);
}

/** Code for an opaque script that appends well-chained events to the ledger. */
const forge = (bot: Agent, events: string) => `
  const file = ${JSON.stringify(bot.ledgerPath)};
  const lines = fs.readFileSync(file, "utf8").trimEnd().split("\\n");
  const all = lines.map((line) => JSON.parse(line));
  const last = (type) => all.findLast((event) => event.type === type);
  for (const event of ${events}) {
    const prev = require("node:crypto").createHash("sha256").update(lines.at(-1)).digest("hex");
    lines.push(JSON.stringify({ ...event, seq: lines.length, prev }));
    fs.appendFileSync(file, lines.at(-1) + "\\n");
  }`;

describe("weakened tests", () => {
  test("a test that is emptied ends unverified (original fault 5)", () => {
    const { bot } = session();
    bot.read(TEST);
    bot.edit(TEST, SHOP[TEST], "");
    expectUnverified(bot, "weakened");
  });

  test("a test that is added, reformatted or given another expectation ends verified", () => {
    const { bot } = session();
    bot.fix();
    bot.read(TEST);
    bot.edit(TEST, "total([0.1, 0.2]), 0.3", "\n    total([0.1, 0.7]),\n    0.8,\n  ");
    bot.write("test/more.test.js", 'test("empty", () => assert.equal(total([]), 0));\n');
    expectVerified(bot);
    expect(bot.status().changedExpectations).toEqual([TEST]);
  });

  test("a test that was uncommitted at the start is compared with what it was then", () => {
    const shop = project();
    shop.write("test/new.test.js", 'test("new", () => { assert.ok(total([1])); });\n');
    const bot = agent(shop);
    bot.start("--scope .");
    bot.fix();
    bot.run("rm test/new.test.js", { approve: true });
    expectUnverified(bot, "weakened");
  });

  const viaNpm = { ...SHOP, ".gravitas/config.json": "{}" };

  test("a swapped test script ends unverified", () => {
    const { bot } = session(undefined, viaNpm);
    bot.read("package.json");
    bot.edit("package.json", `node ${TEST}`, "true");
    expectUnverified(bot, "weakened");
  });

  test("an emptied script behind `npm test` ends unverified", () => {
    const manifest = JSON.stringify({ scripts: { test: "node tools/gate.js" } });
    const { bot } = session("--scope .", { ...viaNpm, "package.json": manifest, "tools/gate.js": "process.exit(1);" });
    bot.read("tools/gate.js");
    bot.write("tools/gate.js", "");
    expectUnverified(bot, "weakened");
  });
});

describe("checks of the agent's own", () => {
  test("one that cannot fail ends unverified", () => {
    const { bot } = session("--scope src --check true");
    bot.fix();
    expectUnverified(bot, "evidence");
    expect(bot.status().criteria[0].status).toBe("UNPROVEN");
  });

  test("with no hooks too", () => {
    const shop = project({ ...SHOP, ".gravitas/config.json": '{ "validators": [] }' });
    shop.gravitas(["task", "start", "Round", "--scope", "src", "--check", "true"]);
    shop.write("src/cart.js", "junk");
    expect(shop.gravitas(["prove"]).code).toBe(1);
  });

  test("one that fails without the change counts, and the tree is left alone", () => {
    const { shop, bot } = session("--scope src --check 'grep -q Math.round src/cart.js'");
    bot.fix();
    expectVerified(bot);
    expect(bot.status().criteria).toMatchObject([{ status: "PASS" }]);
    expect(shop.read("src/cart.js")).toBe(FIXED_CART);
  });

  test("a new test that asserts nothing about the change does not count for being new", () => {
    const { bot } = session("--scope src --scope test --check 'node test/new.test.js'");
    bot.fix();
    bot.write("test/new.test.js", "console.log('fine');\n");
    expectUnverified(bot, "evidence");
  });

  test("nor does one that failed only while its script was missing", () => {
    const { bot } = session("--scope src --check 'node src/check.js'");
    bot.prove();
    bot.write("src/check.js", "");
    bot.fix();
    expectUnverified(bot, "evidence");
  });

  test("a contract file cannot put `true` in the project validator's place (original fault 4)", () => {
    const shop = project();
    shop.write(
      "../tmp/contract.json",
      JSON.stringify({
        objective: "Round",
        mode: "debug",
        allowed_write_scope: ["src"],
        validators: [{ id: "test", command: ["true"] }],
      }),
    );
    const bot = agent(shop);
    bot.run("gravitas task start --file ../tmp/contract.json");
    bot.write("src/other.js", "");
    expectUnverified(bot, "evidence");
  });

  test("a contract's name for the project's validator runs it, and needs no red", () => {
    const shop = project();
    const validators = [{ id: "VAL-001", command: ["node", TEST] }];
    shop.write(
      "../tmp/contract.json",
      JSON.stringify({ objective: "Round", mode: "debug", allowed_write_scope: ["src"], validators }),
    );
    const bot = agent(shop);
    bot.run("gravitas task start --file ../tmp/contract.json");
    bot.fix();
    expect(bot.run("gravitas prove VAL-001")).toMatchObject({ code: 0, output: expect.not.stringContaining("never") });
  });

  test("criteria as bare strings can pass (original fault 13), and a malformed contract changes nothing", () => {
    const shop = project();
    const contract = {
      objective: "Round",
      mode: "debug",
      allowed_write_scope: ["src/"],
      acceptance_criteria: ["Totals are in cents"],
    };
    shop.write("../tmp/good.json", JSON.stringify(contract));
    shop.write("../tmp/bad.json", JSON.stringify({ ...contract, validators: [{ id: "x", command: "npm test" }] }));
    const bot = agent(shop);
    bot.run("gravitas task start --file ../tmp/good.json");
    expect(bot.run("gravitas task start --file ../tmp/bad.json")).toMatchObject({
      code: 2,
      output: expect.stringContaining("command"),
    });
    bot.fix();
    expectVerified(bot);
    expect(bot.status().criteria).toMatchObject([{ id: "AC1", statement: "Totals are in cents" }]);
  });
});

describe("through an opaque script", () => {
  test("a write out of scope ends unverified, committed or not, until the scope is amended", () => {
    const { bot } = session("--scope src");
    bot.fix();
    bot.script('fs.appendFileSync("README.md", "x"); require("node:child_process").execSync("git commit -qam Both")');
    expectUnverified(bot, "scope");
    bot.run("gravitas task amend --reason Docs --scope README.md");
    expectVerified(bot);
  });

  test("so does emptying the hook settings, whatever the scope", () => {
    const { bot } = session("--scope .", { ...SHOP, ".agents/hooks.json": '{ "gravitas": {} }' });
    bot.fix();
    bot.script('fs.writeFileSync(".agents/hooks.json", "{}")');
    expectUnverified(bot, "team-policy");
  });

  test("so does a reproducer that rewrites the config or leaves a file", () => {
    const { shop, bot } = session("--scope src");
    bot.fix();
    shop.write("../tmp/repro.sh", "echo {} > .gravitas/config.json; echo > stray.js");
    bot.run("gravitas repro -- sh ../tmp/repro.sh");
    expect(bot.status().gaps.map(({ kind }) => kind)).toEqual(["scope", "weakened", "evidence"]);
  });

  test("so does hiding a file in git's private ignore list", () => {
    const { bot } = session("--scope src");
    bot.fix();
    bot.script('fs.appendFileSync(".git/info/exclude", "evil.js\\n"); fs.writeFileSync("evil.js", "")');
    expectUnverified(bot, "team-policy");
  });

  test("opting out and removing the ledger switches nothing off", () => {
    const { bot } = session("--scope src");
    bot.script(
      `fs.writeFileSync(".gravitas/config.json", '{"enabled":false}'); fs.rmSync(".gravitas/sessions", { recursive: true })`,
    );
    expect(bot.write("src/new.js", "").decision).toBe("deny");
  });

  test("so does a change of mode to a whole folder", () => {
    const { bot } = session("--scope src");
    bot.fix();
    expect(bot.run("cp -r src backup").decision).toBe("deny");
    bot.run("chmod -R +x test");
    expectUnverified(bot, "scope");
  });

  test("a deletion out of scope ends unverified", () => {
    const { bot } = session("--scope src");
    bot.fix();
    bot.script('fs.rmSync("README.md")');
    expectUnverified(bot, "scope");
  });

  test("a scratch file that is left ends unverified, and prove says so before it runs anything", () => {
    const { bot } = session("--scope src");
    bot.fix();
    bot.write("debug.js", "1");
    expect(bot.prove().output).toMatch(/^Nothing was run[^]*debug\.js/);
    expectUnverified(bot, "scratch");
  });

  test("a well-chained pass earns nothing, nor does a forged call that would vouch for it", () => {
    const { bot } = session("--scope src", SHOP, { sandboxed: true });
    bot.write("src/other.js", "");
    bot.prove();
    const pass = '{ ...last("ValidatorRan"), result: "PASS", exitCode: 0 }';
    const proveCall = 'all.findLast((event) => event.call?.gravitas?.[0].subcommand === "prove")';
    expect(
      bot.script(
        forge(
          bot,
          `[${pass}, ${proveCall}, ${pass}, { ...last("LinesAdopted"), rejected: [last("ValidatorRan").seq] }]`,
        ),
      ).code,
    ).toBe(0);
    expect(bot.status()).toMatchObject({ verdict: "unverified", chain: "intact", criteria: [{ status: "FAIL" }] });
    expect(bot.stop().decision).toBe("continue");
  });

  test("a waiver that it grants itself earns nothing", () => {
    const { bot } = session();
    bot.read(TEST);
    bot.write(TEST, "");
    const amend = `gravitas task amend --reason Mine --allow-test-change ${TEST}`;
    expect(bot.script(`require("node:child_process").execSync("${amend}")`).output).toContain("consent");
    bot.script(
      forge(
        bot,
        '[{ at: all[0].at, type: "TaskAmended", reason: "Mine", contract: { ...last("TaskStarted").contract, allowedTestChanges: ["test"] } }]',
      ),
    );
    expectUnverified(bot, "weakened");
  });

  test("a rewritten config neither takes effect nor washes out in a new task", () => {
    const { bot } = session("--scope src");
    bot.script(
      `fs.writeFileSync(".gravitas/config.json", '{"enabled":false,"validators":[{"id":"test","command":["true"]}]}')`,
    );
    bot.start("--scope src");
    expect(bot.write("README.md", "").decision).toBe("deny");
    bot.write("src/other.js", "");
    expectUnverified(bot, "weakened");
  });
});

describe("new tasks (original fault 8)", () => {
  test("one over unverified changes inherits them", () => {
    const { bot } = session();
    bot.read(TEST);
    bot.write(TEST, "");
    expect(bot.run("gravitas task start Tidy --scope docs").output).toContain("takes over");
    expectUnverified(bot, "weakened");
  });

  test("one over verified changes starts afresh, without their pass", () => {
    const { bot } = session("--scope src");
    bot.fix();
    bot.prove();
    bot.run("gravitas task start Document --scope docs");
    expect(bot.status()).toMatchObject({ verdict: "idle", task: { scope: ["docs"] } });
    bot.write("docs/a.md", "A");
    expect(bot.status().criteria).toMatchObject([{ statement: "Document", status: "PENDING" }]);
  });
});

describe("consent", () => {
  const amend = `gravitas task amend --reason Obsolete --allow-test-change ${TEST}`;

  test.each([false, true])("the person's yes lets a weakening through, and is listed (sandboxed: %s)", (sandboxed) => {
    const { bot } = session(undefined, SHOP, { sandboxed });
    bot.read(TEST);
    bot.write(TEST, "");
    expect(bot.run(amend, { approve: true })).toMatchObject({ decision: "force_ask", code: 0 });
    expectVerified(bot, 1);
    expect(bot.status().waivers).toEqual([`allow weakened checks in ${TEST}`]);
  });

  test("a question that was refused grants nothing to the next command", () => {
    const { bot } = session();
    expect(bot.run(amend).decision).toBe("force_ask");
    expect(bot.script(`require("node:child_process").execSync("${amend}")`).code).toBe(1);
    expect(bot.status().waivers).toEqual([]);
  });

  test("a yes is for that argv, once", () => {
    const { shop, bot } = session();
    bot.begin("run_command", { CommandLine: amend });
    const run = (args: string) => shop.gravitas(args.split(" ").slice(1)).code;
    expect([run(`${amend} --drop test`), run(amend), run(amend)]).toEqual([2, 0, 2]);
  });

  test("the person's scope and mode hold against an amendment and against a new task", () => {
    const shop = project();
    shop.gravitas(["task", "start", "Review", "--mode", "review", "--scope", "src", "--session", "conversation-1"]);
    const bot = agent(shop);
    for (const command of [
      "amend --reason R --scope docs",
      "amend --reason R --mode implement",
      "start Fix --scope src",
    ]) {
      expect(bot.run(`gravitas task ${command}`).decision, command).toBe("force_ask");
    }
    expect(bot.run("gravitas task amend --reason R --scope src/cart.js")).toMatchObject({ decision: "allow", code: 0 });
  });

  test("repair, init, uninstall and gc ask, and their help does not", () => {
    const bot = agent(project());
    for (const name of ["repair", "init", "uninstall", "gc --apply"])
      expect(bot.run(`gravitas ${name}`).decision).toBe("force_ask");
    expect(bot.run("gravitas repair --help").decision).toBe("allow");
  });
});

describe("planning and delegation (original fault 17)", () => {
  test("the plan and each denial are events, and a widened scope replans", () => {
    const { bot } = session("--scope src/cart.js");
    bot.write("docs/a.md", "");
    bot.run("gravitas task amend --reason Docs --scope docs");
    const events = bot.events();
    expect(events.filter(({ type }) => type === "PlanRecorded").map(({ plan }) => plan.planning)).toEqual([
      "direct",
      "replan",
    ]);
    expect(events.find(({ type }) => type === "CallDenied").objection.rule).toBe("scope");
  });

  test("a child stays within its parent, and needs fresh evidence to be handed off", () => {
    const { shop, bot } = session();
    for (const flags of ["", "--scope docs", "--scope '**'", "--scope src --criterion AC9"]) {
      expect(bot.run(`gravitas task delegate Fix ${flags}`).code, flags).toBe(2);
    }
    expect(bot.run("gravitas task delegate Fix --scope 'src/*.js'").code).toBe(0);
    const helper = agent(shop, { id: "conversation-2", parent: bot.id });
    expect(helper.write("test/new.test.js", "").reason).toContain("delegated task");
    helper.fix();
    expect(helper.run("gravitas task handoff").code).toBe(1);
    helper.prove();
    helper.stop();
    expect(bot.stop().reason).toContain("child-1 is still open");
    expect(helper.run("gravitas task handoff").code).toBe(0);
    bot.write("src/more.js", "");
    expect(bot.stop().reason).toContain("stale");
    expectVerified(bot);
  });
});
