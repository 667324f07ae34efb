// How `prove` runs the validators: related tests first, `select`, old failures and flaky tests.
import { rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { suiteProject, testFile } from "../support/suite.ts";

describe("related tests first", () => {
  test("a change that breaks them is reported without the rest, or any other validator", () => {
    const { shop, start, ran, prove } = suiteProject({}, [{ id: "slow", command: ["node", "-e", "1"] }, {}]);
    start();
    shop.write("src/ship.js", "export const ship = (kg) => kg * 3;\n");
    const { verdict, gaps, runs, oldFailures } = prove();
    expect({ verdict, oldFailures }).toEqual({ verdict: "unverified", oldFailures: [] });
    expect(runs).toMatchObject([{ validator: "test", result: "FAIL", selection: { by: "near", files: 1 } }]);
    expect(gaps.map(({ message }) => message).join()).toContain('New: "test/ship.test.js > ships"');
    expect(ran()).toEqual(["ship"]);
  });

  test("their pass is no pass of the suite", () => {
    const loadsUnseen = 'const [send] = Object.values(await import("../src/sh" + "ip.js"));';
    const far = testFile("far", `${loadsUnseen}\ntest("far", () => assert.equal(send(0), 0));`);
    const { shop, start, prove } = suiteProject({ "test/far.test.js": far });
    start();
    shop.write("src/ship.js", "export const ship = (kg) => (kg === 0 ? 1 : kg * 2);\n");
    const { runs } = prove();
    expect(runs).toMatchObject([{ result: "FAIL", failures: { new: ["test/far.test.js > far"] } }]);
    expect(runs[0].selection).toBeUndefined();
  });

  test("a new test that fails only when it runs alone passes at the next prove, with a doubt", () => {
    const { shop, start, prove } = suiteProject({}, [{ command: ["node", "--test", "--test-concurrency=1"] }]);
    start();
    const afterOthers = 'test("late", () => assert.match(fs.readFileSync(process.env.LOG, "utf8"), /pay/));';
    shop.write("test/zone.test.js", testFile("zone", afterOthers));
    expect(prove().verdict).toBe("unverified");
    expect(prove()).toMatchObject({ verdict: "verified", doubts: [{ path: "test/zone.test.js", line: 6 }] });
  });

  test("prove --base stops at them too, and says how to run the rest", () => {
    const { shop, ran } = suiteProject({}, [{ id: "slow", command: ["node", "-e", "1"] }, {}]);
    shop.write("src/ship.js", "export const ship = (kg) => kg * 3;\n");
    const { gaps, runs } = shop.gravitas(["prove", "--base", "HEAD", "--json"]).json();
    expect(runs).toMatchObject([{ validator: "test", result: "FAIL", selection: { by: "near" } }]);
    expect(ran()).toEqual(["ship"]);
    expect(gaps[0].next).toMatch(/gravitas prove --base HEAD --force$/);
    expect(shop.gravitas(["prove", "--base", "HEAD", "--force", "--json"]).json().runs).toHaveLength(2);
  });

  test("prove --base has no next time, so it tries a new test that fails alone in the whole suite", () => {
    const { shop } = suiteProject({}, [{ command: ["node", "--test", "--test-concurrency=1"] }]);
    const afterOthers = 'test("late", () => assert.match(fs.readFileSync(process.env.LOG, "utf8"), /pay/));';
    shop.write("test/zone.test.js", testFile("zone", afterOthers));
    expect(shop.gravitas(["prove", "--base", "HEAD", "--json"]).json().verdict).toBe("verified");
  });

  test("a runner that is not known runs once, and --force runs the suite once", () => {
    const script = 'import fs from "node:fs";\nfs.appendFileSync(process.env.LOG, "script\\n");\n';
    const validators = [{ id: "script", command: ["node", "check.js"], trials: false }, { trials: false }];
    const { shop, start, ran, prove } = suiteProject({ "check.js": script }, validators);
    start();
    shop.write("src/ship.js", "export const ship = (kg) => kg + kg;\n");
    prove("script");
    expect(ran()).toEqual(["script"]);
    prove("test", "--force");
    expect(ran()).toEqual(["pay", "ship", "tax"]);
  });
});

describe("select: related", () => {
  const related = [{ select: "related" }];

  test("runs the related tests alone, and says so", () => {
    const { shop, start, ran, prove } = suiteProject({}, related);
    start();
    shop.write("src/ship.js", "export const ship = (kg) => kg + kg;\n");
    expect(prove()).toMatchObject({ verdict: "verified", validators: [{ select: "related", testFiles: 1 }] });
    expect(ran()).toEqual(["ship"]);
    expect(shop.gravitas(["status"]).stdout).toContain("test ran only the 1 test file related to the change");
  });

  test("a receipt says so too", () => {
    const { shop, start, prove } = suiteProject({}, related);
    start();
    shop.write("src/ship.js", "export const ship = (kg) => kg + kg;\n");
    prove();
    const { receipt } = shop.gravitas(["seal", "--json"]).json();
    expect(shop.read(receipt)).toContain('"select":"related","testFiles":1');
    expect(shop.gravitas(["verify-chain", receipt]).code).toBe(0);
  });

  test("runs the whole suite where it cannot tell, and nothing for prose", () => {
    const { shop, start, ran, prove } = suiteProject({}, related);
    start();
    shop.write("README.md", "# Ships\n");
    expect(prove()).toMatchObject({ verdict: "verified", validators: [{ testFiles: 0 }] });
    expect(ran()).toEqual([]);
    shop.write("src/rates.json", "{}\n");
    expect(prove().support).toEqual([expect.stringContaining("ran its whole suite")]);
    expect(ran()).toEqual(["pay", "ship", "tax"]);
  });
});

describe("old failures", () => {
  const RED = { "test/tax.test.js": testFile("tax", 'test("taxes", () => assert.equal(tax(1), 5));') };

  test("are named as old, after the whole suite has run", () => {
    const { shop, start, ran, prove } = suiteProject(RED);
    start();
    shop.write("src/ship.js", "export const ship = (kg) => kg + kg;\n");
    expect(prove()).toMatchObject({
      verdict: "unverified",
      oldFailures: ["test/tax.test.js > taxes"],
      gaps: [{ kind: "old-failures", next: expect.stringContaining("gravitas validators --record-known-failures") }],
    });
    expect(ran()).toEqual(["pay", "ship", "ship", "tax"]);
  });

  test("one that fails in another way after the change is old still, and the rest of the suite runs", () => {
    const { shop, start, ran, prove } = suiteProject(RED);
    start();
    shop.write("src/tax.js", "export const tax = (sum) => sum.rate.value;\n");
    expect(prove().oldFailures).toEqual(["test/tax.test.js > taxes"]);
    expect(ran()).toEqual(["pay", "ship", "tax", "tax"]);
  });

  test("prove --base names them too", () => {
    const { shop, prove } = suiteProject(RED, []);
    shop.git("checkout", "-qb", "work");
    shop.write("src/ship.js", "export const ship = (kg) => kg + kg;\n");
    shop.commit();
    expect(prove("--base", "main")).toMatchObject({ oldFailures: ["test/tax.test.js > taxes"], backing: "exercised" });
    expect(shop.exists(".gravitas")).toBe(false);
  });

  test("a mix says which are which", () => {
    const { shop, start, prove } = suiteProject(RED);
    start();
    shop.write("src/ship.js", "export const ship = (kg) => kg * 3;\n");
    const [gap] = prove("--force").gaps;
    expect(gap.kind).toBe("evidence");
    expect(gap.message).toMatch(/New: "test\/ship.test.js > ships". Old, .*: "test\/tax.test.js > taxes"/);
  });

  test("a test that the copy makes fail is not old", () => {
    const body =
      'test("ships", () => {\n  assert.equal(fs.statSync(".").ino, Number(process.env.HERE));\n  assert.equal(ship(1), 2);\n});';
    const { shop, start, prove } = suiteProject({ "test/ship.test.js": testFile("ship", body) });
    start();
    shop.write("src/ship.js", "export const ship = (kg) => kg * 3;\n");
    expect(prove()).toMatchObject({ oldFailures: [], gaps: [{ kind: "evidence" }] });
  });

  test.each([
    ["a build that the command does not make", { ".gitignore": "dist\n" }, "dist/ship.js", "dist/ship.js"],
    ["a package that was upgraded", { ".gitignore": "node_modules\n" }, "node_modules/rate/ship.js", "yarn.lock"],
  ])("a test that fails in %s is not taken for old", (_what, files, loaded, cause) => {
    const tests = testFile("ship", 'test("ships", () => assert.equal(ship(1), 2));').replace("src/ship.js", loaded);
    const { shop, start, prove } = suiteProject({ ...files, "test/ship.test.js": tests, "yarn.lock": "rate 1.0.0\n" });
    start();
    for (const path of ["src/ship.js", loaded]) shop.write(path, "export const ship = (kg) => kg * 3;\n");
    shop.write("node_modules/rate/package.json", '{ "type": "module" }');
    if (cause === "yarn.lock") shop.write(cause, "rate 2.0.0\n");
    expect(prove()).toMatchObject({ oldFailures: [], gaps: [{ message: expect.stringContaining(cause) }] });
  });

  test("a file that did not load is old only while it does not load", () => {
    const { shop, start, prove } = suiteProject({ "src/tax.js": "export const levy = 1;\n" });
    start();
    shop.write("src/tax.js", "export const levy = 2;\n");
    expect(prove().oldFailures).toEqual(["test/tax.test.js"]);
    shop.write("src/tax.js", "export const tax = () => 7;\n");
    expect(prove()).toMatchObject({ oldFailures: [], gaps: [{ kind: "evidence" }] });
  });
});

describe("flaky", () => {
  const SECRET = "ghp_abcdefghijklmnopqrstuvwxyz0123456789";
  const flaky = (name = "ships") =>
    testFile("ship", `test("${name}", () => assert.ok(ship(1) === 2 && !fs.existsSync(process.env.LOG + ".jam")));`);

  test.each([
    ["the same files", () => {}],
    [
      "only prose or comments changed",
      (shop) => {
        shop.write("README.md", "# Ships\n");
        shop.write("src/pay.js", `// Pays.\n${shop.read("src/pay.js")}`);
      },
    ],
  ])("a test that failed and then passed is a doubt: %s", (words, between) => {
    const { shop, log, start, prove } = suiteProject({ "test/ship.test.js": flaky(`ships ${SECRET}`) });
    start();
    shop.write("src/ship.js", "export const ship = (kg) => kg + kg;\n");
    writeFileSync(`${log}.jam`, "");
    expect(prove().verdict).toBe("unverified");
    rmSync(`${log}.jam`);
    between(shop);
    const doubts = [{ path: "test/ship.test.js", line: 6, message: expect.stringContaining(words) }];
    expect(prove()).toMatchObject({ verdict: "verified", doubts });
    expect(prove("--force").doubts).toMatchObject(doubts);
    const { session } = prove();
    expect(shop.read(`.gravitas/sessions/${session}/events.jsonl`)).not.toContain(SECRET);
    shop.write("src/ship.js", "export const ship = (kg) => 2 * kg;\n");
    expect(prove().doubts).toEqual([]);
  });

  test.each([
    ["process.exit(1)", 1],
    ["process.exit(127)", 0],
    ['throw new Error("listen EPERM: operation not permitted")', 0],
  ])("by exit code, after %s", (failure, count) => {
    const script = `import fs from "node:fs";\nif (fs.existsSync(process.env.LOG + ".jam")) ${failure};\n`;
    const { shop, log, start, prove } = suiteProject({ "check.js": script }, [{ command: ["node", "check.js"] }]);
    start();
    shop.write("README.md", "# Ships\n");
    writeFileSync(`${log}.jam`, "");
    prove();
    rmSync(`${log}.jam`);
    expect(prove().doubts).toMatchObject(Array(count).fill({ path: "check.js", line: 1 }));
  });
});
