import { describe, expect, test } from "vitest";
import { claude } from "../support/claude.ts";
import { FIXED_CART, project, SHOP } from "../support/project.ts";

function asked(files = {}) {
  const shop = project({ ...SHOP, ...files });
  const bot = claude(shop);
  bot.prompt("Fix the cart total.");
  return { shop, bot, line: () => shop.gravitas(["status", "--line"]) };
}

describe("the person is told", () => {
  test("the verdict, its backing and what to run, once for each change", () => {
    const { bot } = asked();
    bot.fix();
    bot.prove();
    const { notice } = bot.stop();
    expect(notice).toMatch(
      /^Gravitas: verified: shown by 1 test .*\nChanged: src\/cart.js\. For more, run: gravitas status$/,
    );
    bot.prompt("Thanks.");
    expect(bot.stop().notice).toBeUndefined();
  });

  test("a doubt, with its place", () => {
    const { bot, line } = asked();
    bot.read("src/cart.js");
    bot.write("src/cart.js", `// eslint-disable-next-line\n${FIXED_CART}`);
    bot.prove();
    expect(bot.stop().notice).toContain("Doubt: src/cart.js:1");
    expect(line().stdout).toMatch(/^Gravitas: verified.*; 1 doubt\n$/);
  });

  test("what is missing, when the reminders are spent", () => {
    const { bot } = asked();
    bot.fix();
    const notices = [1, 2, 3, 4].map(() => bot.stop().notice);
    expect(notices).toEqual([undefined, undefined, undefined, expect.stringMatching(/^Gravitas: unverified: .*test/)]);
  });
});

describe("a turn is not sent back", () => {
  test("that changed only prose, and the person is told just that", () => {
    const { bot } = asked();
    bot.write("docs/rounding.md", "# Rounding\n");
    expect(bot.stop()).toMatchObject({ decision: "allow", notice: expect.stringContaining("unverified: only prose") });
    bot.prompt("Now the code.");
    bot.fix();
    expect(bot.stop().decision).toBe("block");
  });

  test("that changed nothing in the workspace", () => {
    const { shop, bot } = asked();
    expect(bot.write(`${shop.temp}/try.js`, "1\n").decision).toBe("allow");
    bot.run(`node ${shop.temp}/try.js`);
    expect(bot.stop()).toMatchObject({ decision: "allow", notice: undefined });
  });

  test("that undid its change", () => {
    const { bot } = asked();
    bot.fix();
    bot.write("src/cart.js", SHOP["src/cart.js"]);
    expect(bot.stop()).toMatchObject({ decision: "allow", notice: undefined });
  });
});

describe("with a command in the background,", () => {
  const busyStops = (command: string) => {
    const { bot } = asked();
    bot.fix();
    bot.background(command);
    return { bot, decisions: [1, 2, 3].map(() => bot.stop({ busy: true }).decision) };
  };

  test("waiting for a job spends no reminder", () => {
    const { bot, decisions } = busyStops("npm run build");
    expect(decisions).toEqual(["allow", "allow", "allow"]);
    expect(bot.stop().reason).toContain("reminder 1 of 3");
  });

  test("a server, which never ends, does not hold the gate off", () => {
    expect(busyStops("npm run dev").decisions).toEqual(["block", "block", "block"]);
  });

  test("one that may be either costs one reminder", () => {
    const { bot, decisions } = busyStops("./crunch");
    expect(decisions).toEqual(["block", "allow", "allow"]);
    expect(bot.stop().reason).toContain("reminder 2 of 3");
  });
});

test("`status --line` is one line, exits 0, and follows the files", () => {
  const { shop, bot, line } = asked();
  expect(line()).toMatchObject({ code: 0, stdout: "Gravitas: idle: nothing has changed\n" });
  bot.fix();
  expect(line()).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Gravitas: unverified: .*\n$/) });
  bot.prove();
  expect(line().stdout).toMatch(/^Gravitas: verified.*\n$/);
  shop.write("src/cart.js", SHOP["src/cart.js"].replace("0)", "1)"));
  expect(line().stdout).toMatch(/^Gravitas: unverified/);
});

describe("`prove` says what `verified` leaves open", () => {
  test("where no test fails without the change", () => {
    const bot = claude(project({ ...SHOP, "src/cart.js": FIXED_CART }));
    bot.read("src/cart.js");
    bot.write("src/cart.js", FIXED_CART.replace("Math.round", "globalThis.Math.round"));
    expect(bot.prove().output).toContain("a fix or a feature needs one");
  });

  test("where a later turn changes only a test", () => {
    const bot = claude(project());
    bot.prompt("Fix the cart total.");
    bot.fix();
    bot.prove();
    bot.stop();
    bot.prompt("Add a test.");
    const { output } = bot.read("test/cart.test.js");
    bot.write("test/cart.test.js", `${output}\ntest("is zero when empty", () => assert.equal(total([]), 0));\n`);
    const [command] = /gravitas prove --base HEAD/.exec(bot.prove().output);
    expect(bot.run(command).output).toContain("verified: shown by");
  });
});
