import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { project, SHOP } from "../support/project.ts";

function fixed(script: string, { files = {}, validator = {} } = {}) {
  const validators = [
    { id: "test", command: ["sh", "-c", `node test/cart.test.js && { ${script}; }`], required: true, ...validator },
  ];
  const shop = project({ ...SHOP, ...files, ".gravitas/config.json": JSON.stringify({ validators }) });
  shop.git("checkout", "-qb", "work");
  const bot = agent(shop);
  bot.start();
  bot.fix();
  return { shop, bot, verdict: () => bot.status().verdict };
}

const runsIn = ({ output }: { output: string }) => output.match(/^Running test/gm)?.length;

describe("nothing that can change a result is outside the digest", () => {
  test("a file that the validator reformats", () => {
    const file = "src/rates.json";
    const { shop, bot, verdict } = fixed(`grep -qv broken ${file} && echo formatted > ${file}`);
    bot.script(`fs.writeFileSync("${file}", "unformatted")`);
    bot.prove();
    expect(bot.prove().code).toBe(0);
    expect(bot.status().changed).toContain(file);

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

  test("a file that someone saves after the tests have looked", () => {
    const { bot, verdict } = fixed("[ ! -e case.json ] || exit 1; echo failing > case.json");
    expect(bot.prove().code).toBe(1);
    expect(verdict()).toBe("unverified");
  });

  test("a data file that one validator fails on, and the next one reformats", () => {
    const validators = [
      { id: "test", command: ["sh", "-c", "! grep -q broken src/rates.json"] },
      {
        id: "format",
        command: ["sh", "-c", 'tr -d " " < src/rates.json > "$TMPDIR/new"; cp "$TMPDIR/new" src/rates.json'],
      },
    ];
    const bot = agent(project({ ...SHOP, ".gravitas/config.json": JSON.stringify({ validators }) }));
    bot.start();
    bot.script('fs.writeFileSync("src/rates.json", " fine")');
    expect(bot.prove().code).toBe(0);
    bot.script('fs.writeFileSync("src/rates.json", " broken")');
    expect(bot.prove().code).toBe(1);
  });

  test("one that was committed, and that a later task deletes", () => {
    const { shop, bot } = fixed("[ -e seed.json ] || echo 1 > seed.json");
    expect(bot.prove().code).toBe(0);
    shop.commit();
    bot.prove();
    bot.start();
    bot.script('fs.rmSync("seed.json")');
    expect(bot.status()).toMatchObject({ verdict: "unverified", changed: ["seed.json"] });
  });

  test("code that the validator generates anew each time, until git ignores it", () => {
    const { bot } = fixed('echo "// $$" > src/version.js');
    expect(bot.prove()).toMatchObject({ code: 1, output: expect.stringContaining("have git ignore it") });
    bot.write("src/.gitignore", "version.js\n");
    expect(bot.prove().code).toBe(0);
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

  test("so does any other once the work is sealed, however often the tests run again", () => {
    const { shop, bot } = fixed(REPORTING);
    expect(bot.run("node -v && gravitas prove && gravitas seal").code).toBe(0);
    shop.write("report.xml", "<testsuite/>");
    shop.commit();
    expect([gate(shop).code, bot.status().verdict]).toEqual([0, "verified"]);
  });

  test("one that is committed first is covered by the receipt, and nothing else is", () => {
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
