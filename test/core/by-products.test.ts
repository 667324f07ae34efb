import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { project, SHOP } from "../support/project.ts";

function fixed(script: string, { files = {}, validator = {} } = {}) {
  const validators = [{ id: "test", command: ["sh", "-c", script], required: true, ...validator }];
  const shop = project({ ...SHOP, ...files, ".gravitas/config.json": JSON.stringify({ validators }) });
  shop.git("checkout", "-qb", "work");
  const bot = agent(shop);
  bot.start();
  bot.fix();
  return { shop, bot, verdict: () => bot.status().verdict };
}

const runsIn = ({ output }: { output: string }) => output.match(/^Running test/gm)?.length;

describe("nothing that can change a result is outside the digest", () => {
  /** It formats the file, and then fails if the file is broken or gone. */
  const formatting = (file: string) =>
    `echo formatted > "$TMPDIR/new"; grep -qv broken ${file} && cp "$TMPDIR/new" ${file}`;

  test.each(["src/rate.js", "src/build/rate.js", "src/rates.json"])("%s, which the validator reformats", (file) => {
    const { shop, bot, verdict } = fixed(formatting(file));
    bot.script(`fs.mkdirSync("src/build"); fs.writeFileSync("${file}", "unformatted")`);
    bot.prove();
    expect(bot.prove().code).toBe(0);

    shop.write(file, "broken\n");
    expect(verdict()).toBe("unverified");
    rmSync(shop.path(file));
    expect(verdict()).toBe("unverified");
    shop.write(file, "formatted\n");
    shop.commit();
    expect(bot.prove().code).toBe(0);
    shop.write(file, "broken\n");
    expect(verdict()).toBe("unverified");
  });

  test.each(["test/new.test.js", "cases/new.json"])("%s, which someone saves while the tests run", (file) => {
    // The save comes once, after the tests have looked.
    const save = `[ -e "$TMPDIR/saved" ] || { touch "$TMPDIR/saved"; mkdir -p cases; echo failing > ${file}; }`;
    const { bot, verdict } = fixed(`[ ! -e ${file} ] || exit 1; ${save}`);
    expect(bot.prove().code).toBe(1);
    expect(verdict()).toBe("unverified");
  });

  test("an ignored build that the agent writes by name", () => {
    const { bot, verdict } = fixed("true", { files: { ".gitignore": "dist\n" } });
    bot.prove();
    bot.write("src/dist/cart.js", "throw 1");
    expect(verdict()).toBe("unverified");
  });
});

describe("a run's own output does not stand in the way", () => {
  test("reports, a coverage page and a lock file take one run, and may be cleared away", () => {
    const write =
      "for f in junit.xml coverage/lcov.info coverage/lcov-report/sorter.js Cargo.lock; do echo $$ > $f; done";
    const { shop, bot, verdict } = fixed(`mkdir -p coverage/lcov-report; ${write}`);
    expect(runsIn(bot.prove())).toBe(1);
    expect(bot.status()).toMatchObject({ verdict: "verified", changed: ["src/cart.js"], changedByOthers: [] });
    rmSync(shop.path("coverage"), { recursive: true });
    expect(verdict()).toBe("verified");
  });

  test("any other output takes a second run, once", () => {
    const { bot } = fixed("mkdir -p dist; echo $$ > timings.dat; echo $$ > dist/cart.js");
    const first = bot.prove();
    expect([first.code, runsIn(first)]).toEqual([0, 2]);
    bot.edit("src/cart.js", "export", "// More\nexport");
    const second = bot.prove();
    expect([second.code, runsIn(second)]).toEqual([0, 1]);
    expect(bot.status().changed).toEqual(["src/cart.js"]);
  });

  test("output that someone else rewrites is stale, until prove has run again", () => {
    const { bot } = fixed("echo $$ > junit.xml");
    bot.prove();
    bot.script('fs.writeFileSync("junit.xml", "by hand")');
    expect(bot.stop().reason).toContain("stale");
    expect(bot.prove().code).toBe(0);
  });
});

describe("a report and `git add -A`", () => {
  const REPORTING = `echo "<testsuite><testcase name='$$'/></testsuite>" > report.xml`;
  const gate = (shop: ReturnType<typeof project>) => shop.gravitas(["verify-chain", "--base", "main"]);

  test("the one that the config names stays out of the commit, and CI accepts it if it is forced in", () => {
    const { shop, bot } = fixed(REPORTING, { validator: { report: "report.xml" } });
    bot.prove();
    expect(bot.run("gravitas seal && git add -A && git commit -qm Round").code).toBe(0);
    expect(shop.git("ls-files")).not.toContain("report.xml");
    expect(bot.status().verdict).toBe("verified");
    shop.git("add", "--force", "report.xml");
    shop.commit();
    expect(gate(shop).code).toBe(0);
  });

  test("any other is committed, and the receipt covers it and nothing else", () => {
    const { shop, bot } = fixed(REPORTING);
    bot.prove();
    expect(bot.run("git add -A && git commit -qm Round && gravitas seal").code).toBe(0);
    shop.commit();
    expect(gate(shop).code).toBe(0);
    shop.write("other-report.xml", "<a/>");
    shop.commit();
    expect(gate(shop).code).toBe(1);
  });
});
