import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { receiptText } from "../../src/receipts/excerpt.ts";
import { replayReceipt } from "../../src/receipts/replay.ts";
import { agent } from "../support/agent.ts";
import { FIXED_CART, project, SHOP } from "../support/project.ts";

const CONFIG = ".gravitas/config.json";
const TEST = { id: "test", command: ["node", "--test"], required: true };
const config = (rest: object = {}) => JSON.stringify({ validators: [TEST], ...rest });
const GREEN = { ...SHOP, "src/cart.js": FIXED_CART, [CONFIG]: config() };
const TAX = "export function tax(price) {\n  return price * 0.2;\n}\n";

function branch(files: Record<string, string> = GREEN) {
  const shop = project(files);
  shop.git("checkout", "-qb", "change");
  const summaryFile = `${shop.temp}/summary`;
  const env = { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: summaryFile };
  const gate = (...flags: string[]) => shop.gravitas(["verify-chain", "--base", "main", ...flags], { env });
  const seal = (...flags: string[]) => shop.gravitas(["seal", "--base", "main", ...flags]);
  return { ...shop, gate, seal, summary: () => readFileSync(summaryFile, "utf8") };
}

const draftsIn = (text: string) =>
  text
    .trimEnd()
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line))
    .map(({ seq: _seq, prev: _prev, ...draft }) => draft);

describe("untested work", () => {
  test("is annotated by --rerun, and passes with no receipt", () => {
    const shop = branch();
    shop.write("src/cart.js", FIXED_CART + TAX);
    shop.commit();
    const { code, stdout } = shop.gate("--rerun");
    expect(stdout).toMatch(/^::warning file=src\/cart\.js,line=[23],title=verify-chain::Untested: .*tax$/m);
    expect(stdout).toContain("verify-chain: passed, with untested code");
    expect(shop.summary()).toContain("no test runs the new function tax");
    expect(code).toBe(0);
  });

  test("is sealed as that, whatever the receipt claims", () => {
    const shop = branch({ ...GREEN, [CONFIG]: config({ requireReceipts: true }) });
    shop.write("src/cart.js", FIXED_CART + TAX);
    const sealed = shop.seal("--json").json();
    expect(sealed).toMatchObject({ verdict: "unverified", backing: "untested", sealedAs: "untested" });
    const drafts = draftsIn(shop.read(sealed.receipt));
    const claimed = { verdict: "verified", backing: "shown", gaps: [], untested: [] };
    const claiming = drafts.map((draft) =>
      draft.verdict ? { ...draft, verdict: { ...draft.verdict, ...claimed } } : draft,
    );
    shop.write(sealed.receipt, receiptText(claiming));
    shop.commit();

    expect(shop.gate()).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Sealed as untested[^]*::warning file=src\/cart\.js,line=/),
    });
    expect(shop.gate("--rerun", "--json").json()).toMatchObject({
      passed: true,
      backing: "untested",
      receipts: [{ verified: false, sealedAs: "untested" }],
    });
    const untried = receiptText(drafts.filter(({ type }) => type !== "TrialsRan"));
    expect(replayReceipt(Buffer.from(untried)).fault).toContain("has not been tried");
  });

  test("can be sealed in a session too", () => {
    const shop = branch();
    const bot = agent(shop);
    bot.start("--scope src");
    bot.write("src/tax.js", TAX);
    bot.prove();
    expect(bot.run("gravitas seal")).toMatchObject({ code: 0, output: expect.stringContaining("The receipt says so") });
    shop.commit();
    expect(shop.gate("--json").json()).toMatchObject({ passed: true, receipts: [{ sealedAs: "untested" }] });
    expect(shop.gravitas(["status"]).code).toBe(1);
  });
});

test("prose that no check applies to is sealed as that, and code that none applies to is not", () => {
  const shop = branch({ ...GREEN, [CONFIG]: config({ validators: [] }) });
  shop.write("README.md", "# The shop\n");
  expect(shop.seal("--json").json()).toMatchObject({ verdict: "unverified", sealedAs: "prose" });
  shop.commit();
  expect(shop.gate("--rerun")).toMatchObject({ code: 0, stdout: expect.stringContaining("Sealed as prose") });
  shop.write("src/tax.js", TAX);
  expect(shop.seal()).toMatchObject({ code: 2, stdout: expect.stringContaining("Not sealed") });
});

describe("--rerun", () => {
  test("fails a test that was bent to the bug, until the command that it prints has been run", () => {
    const shop = branch({ ...SHOP, [CONFIG]: config() });
    shop.write("test/cart.test.js", SHOP["test/cart.test.js"].replace("0.3)", "0.1 + 0.2)"));
    shop.commit();
    const { code, stdout } = shop.gate("--rerun");
    expect(stdout).toContain("::error file=test/cart.test.js,");
    expect(code).toBe(1);
    const [, printed] = /run: gravitas (seal .*) and commit/.exec(stdout);
    expect(shop.gravitas(printed.split(" ")).code).toBe(0);
    shop.commit();
    expect(shop.gate("--rerun", "--json").json()).toMatchObject({ passed: true, weakenings: [{ waived: true }] });
  });

  test("annotates a doubt, and passes", () => {
    const shop = branch();
    shop.write("src/cart.js", FIXED_CART.replace("/ 100", "/ 100 + 1"));
    shop.write("test/cart.test.js", SHOP["test/cart.test.js"].replace("0.3)", "1.3)"));
    shop.commit();
    expect(shop.gate("--rerun")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^::warning file=test\/cart\.test\.js,line=6,.*::Doubt: .*1\.3/m),
    });
  });

  test("keeps within GitHub's limit, gives each file a turn, and keeps names as text", () => {
    const shop = branch();
    const functions = Array.from({ length: 15 }, (_, index) => TAX.replace("tax", `tax${index}`));
    shop.write("src/a.js", functions.join(""));
    shop.write("src/z,@team::<b>.js", TAX);
    shop.commit();
    const warnings = shop.gate("--rerun").stdout.match(/^::warning .*/gm);
    expect(warnings).toHaveLength(10);
    expect(warnings.join("\n")).toContain("file=src/z%2C@team%3A%3A<b>.js,");
    expect(warnings.at(-1)).toContain("more of these");
    expect(shop.summary()).not.toMatch(/@team|<b>/);
  });

  test("takes no config that the base lacks, and no file that is not committed", () => {
    const { [CONFIG]: _config, ...files } = SHOP;
    const shop = branch(files);
    shop.write(CONFIG, config({ validators: [{ id: "test", command: ["node", "-v"] }] }));
    shop.commit();
    shop.write("src/installed.js", TAX);
    expect(shop.gate("--rerun", "--json").json()).toMatchObject({
      passed: false,
      validators: [{ command: ["npm", "test"], passed: false }],
      untested: [],
    });
  });
});

test("a receipt keeps its trials, without secrets, the machine's paths or other people's tests", () => {
  const shop = branch({ ...SHOP, [CONFIG]: config() });
  const token = `ghp_${"a1B2".repeat(9)}`;
  const named = (name: string) => SHOP["test/cart.test.js"].replace("rounds to cents", name);
  shop.write(CONFIG, config({ validators: [{ ...TEST, command: [process.execPath, "--test"] }] }));
  shop.write("test/diary.test.js", named("a private remark"));
  const bot = agent(shop);
  bot.start("--scope src --scope test/more.test.js");
  bot.write("test/more.test.js", named(`takes ${token} in ${shop.home}/plans`));
  bot.write("src/abandoned.js", TAX);
  bot.fix();
  bot.prove();
  bot.run("rm src/abandoned.js");
  bot.prove();
  expect(bot.run("gravitas seal").code).toBe(0);

  const text = shop.read(`.gravitas/receipts/${bot.id}.jsonl`);
  for (const secret of [token, shop.base, process.execPath, "diary", "private remark", "abandoned"])
    expect(text).not.toContain(secret);
  expect(replayReceipt(Buffer.from(text))).toMatchObject({ verdicts: [{ verdict: "verified", backing: "shown" }] });
});
