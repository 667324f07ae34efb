import { readdirSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { piecesOf } from "../../src/trials/hunks.ts";
import { agent } from "../support/agent.ts";
import { FIXED_CART, project, SHOP } from "../support/project.ts";

function started(files = SHOP, ...flags: string[]) {
  const shop = project(files);
  expect(shop.gravitas(["task", "start", "Round the total", "--scope", "src", ...flags]).code).toBe(0);
  return shop;
}

test("decide plans from signals without a task, and from the task without signals", () => {
  const shop = project();
  expect(shop.gravitas(["decide", "--signals", '{"files":2}']).json()).toEqual({
    planning: "compact",
    context_depth: "dependency",
    verification_depth: "impact",
    delegation: "none",
    reason_codes: ["multiple-files"],
  });
  expect(shop.gravitas(["decide", "--signals", "[]"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--signals"),
  });
  shop.gravitas(["task", "start", "Round the total", "--scope", "src"]);
  shop.gravitas(["task", "amend", "--reason", "Docs too", "--scope", "README.md"]);
  expect(shop.gravitas(["decide"]).stdout).toContain("replan (scope-expanded)");
});

test("context takes a path from the current folder, and refuses one that is not there", () => {
  const shop = project();
  expect(shop.gravitas(["context", "cart.js"], { cwd: shop.path("src") }).stdout).toMatch(
    /^6 +test\/cart.test.js +covers-target/,
  );
  expect(shop.gravitas(["context", "src/none.js"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("src/none.js"),
  });
});

test("edge-cases prints values around its seeds", () => {
  const { stdout } = project({}, { git: false }).gravitas(["edge-cases", "--seeds", "[255]"]);
  expect(stdout).toMatch(/256 +just above/);
});

describe("validators", () => {
  test("plans rungs from a file's own tests to everything", () => {
    const { plan } = project({
      "package.json": JSON.stringify({ scripts: { test: "vitest run", lint: "eslint ." } }),
      "src/cart.js": "",
      "src/pay.js": 'import "./cart.js";\n',
      "test/cart.test.js": "",
      "test/pay.test.js": "",
      "test/mail.test.js": "",
    })
      .gravitas(["validators", "--changed", "src/cart.js", "--json"])
      .json();
    expect(plan.map(({ rung, steps }) => [rung, ...steps.map(({ command }) => command.join(" "))])).toEqual([
      ["targeted", "npx --no-install vitest run test/cart.test.js"],
      ["impact", "npx --no-install vitest run test/cart.test.js test/pay.test.js", "npm run lint"],
      ["full", "npm test", "npm run lint"],
    ]);
  });

  const command = ["node", "--test", "test/cart.test.js"];
  const configWith = (validator) =>
    `{\r\n  // Ours.\r\n  "validators": [${JSON.stringify({ id: "test", command, ...validator })}]\r\n}\r\n`;

  test("records known failures, keeps the config's comments, and the next task passes with them", () => {
    const shop = project({ ...SHOP, ".gravitas/config.json": configWith({}) });
    expect(shop.gravitas(["validators", "--record-known-failures"]).stdout).toContain("rounds to cents");
    expect(shop.read(".gravitas/config.json")).toMatch(/^\{\r\n {2}\/\/ Ours\.\r\n/);

    shop.gravitas(["task", "start", "Add tax", "--scope", "src"]);
    shop.write("src/cart.js", `// Adds up.\n${shop.read("src/cart.js")}`);
    expect(shop.gravitas(["prove", "--json"]).json()).toMatchObject({
      verdict: "verified",
      knownFailures: ["test/cart.test.js > rounds to cents"],
    });
  });

  test.each([{}, { report: "elsewhere.xml" }])("records nothing from an unknown runner with no report: %j", (more) => {
    const validator = { command: ["node", "-e", "process.exit(1)"], ...more };
    const shop = project({ ...SHOP, ".gravitas/config.json": configWith(validator) });
    expect(shop.gravitas(["validators", "--record-known-failures"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("report"),
    });
    expect(shop.read(".gravitas/config.json")).toBe(configWith(validator));
  });
});

describe("repro", () => {
  const REPRO = 'import { total } from "./src/cart.js";\nprocess.exit(total([0.1, 0.2]) === 0.3 ? 0 : 1);\n';

  test("a sandboxed agent's scratch reproducer supports the verdict after it is removed", () => {
    const shop = project();
    const careful = agent(shop, { sandboxed: true });
    careful.start();
    careful.write("repro.js", REPRO);
    expect(careful.run("gravitas repro -- node repro.js")).toMatchObject({
      code: 0,
      output: expect.stringContaining("it fails"),
    });
    careful.fix();
    expect(careful.run("gravitas repro -- node repro.js")).toMatchObject({
      code: 0,
      output: expect.stringContaining("passes now"),
    });
    careful.run("rm repro.js");
    careful.prove();
    expect(careful.status()).toMatchObject({
      verdict: "verified",
      support: ["reproducer repro failed before the change and passes now"],
    });
  });

  test("rewriting the reproducer until it passes is no fix, and a missing program is no failure", () => {
    const shop = started({ ...SHOP, "repro.js": REPRO }, "--scope", "repro.js");
    const finding = (...words) => shop.gravitas(["repro", "--json", "--", ...words]).json().runs[0].finding;
    expect(finding("node repro.js")).toBe("reproduced");
    shop.write("repro.js", "");
    expect(finding("node", "repro.js")).toBe("not-reproduced");
    expect(finding("no-such-program", "x")).toBe("void");
    expect(shop.gravitas(["status", "--json"]).json().support).toEqual([]);
  });

  test("it runs the contract's reproducers, and --phase after wants green", () => {
    const contract = { objective: "Round", reproducers: [{ id: "cents", command: ["node", "repro.js"] }] };
    const shop = started({ ...SHOP, "repro.js": REPRO, "task.json": JSON.stringify(contract) }, "--file", "task.json");
    expect(shop.gravitas(["repro", "--phase", "after"]).code).toBe(1);
    shop.write("src/cart.js", FIXED_CART);
    expect(shop.gravitas(["repro", "--phase", "after"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("cents:"),
    });
  });
});

describe("probe", () => {
  const PADDING = "\n// One\n// Two\n";

  test("lists the files and hunks that no test misses, and leaves the tree alone", () => {
    const shop = started({ ...SHOP, "src/cart.js": `${SHOP["src/cart.js"]}${PADDING}export const tax = 0;\n` });
    shop.write("src/cart.js", `${FIXED_CART}${PADDING}export const tax = 1;\n`);
    shop.write("src/unused.js", "export const unused = 1;\n");
    const before = shop.git("diff") + shop.git("status", "--short");

    const probed = shop.gravitas(["probe", "--json"]);
    expect([probed.code, probed.json().unnoticed]).toEqual([1, ["src/unused.js", "src/cart.js:5"]]);
    expect(shop.git("diff") + shop.git("status", "--short")).toBe(before);
    expect(readdirSync(shop.temp).filter((name) => name.includes("copy"))).toEqual([]);
    expect(shop.gravitas(["status", "--json"]).json().support).toEqual([expect.stringContaining("src/unused.js")]);
  });

  test("a red suite shows nothing, and a tested fix passes", () => {
    const shop = started();
    shop.write("src/cart.js", "export const total = () => 0;\n");
    expect(shop.gravitas(["probe"])).toMatchObject({ code: 2, stderr: expect.stringContaining("nothing undone") });
    shop.write("src/cart.js", FIXED_CART);
    expect(shop.gravitas(["probe"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("noticed    src/cart.js"),
    });
  });

  test("a hunk is undone byte for byte", () => {
    const pieces = (path, before, after) => piecesOf(path, before, after).map(({ label, undone }) => [label, undone]);
    expect(pieces("a.js", "a\r\nb\r\nc\r\nd\r\ne", "A\r\nb\r\nc\r\nd\r\n")).toEqual([
      ["a.js:1", "a\r\nb\r\nc\r\nd\r\n"],
      ["a.js:5", "A\r\nb\r\nc\r\nd\r\ne"],
    ]);
  });
});

test("summarize says what is proven, by what, and which related tests were never read", () => {
  const careful = agent(project());
  careful.start();
  careful.fix();
  const unproven = careful.run("gravitas summarize").output;
  expect(unproven).toMatch(/Not proven:\n.*test \(node test\/cart.test.js\) PENDING/);
  expect(unproven).toContain("Related tests never read: test/cart.test.js");

  careful.read("test/cart.test.js");
  careful.prove();
  const proven = careful.run("gravitas summarize").output;
  expect(proven).toMatch(
    /Verdict: verified\nBacking: shown by 1 test[^]*Proven:\n.*by test \(node test\/cart.test.js\)/,
  );
  expect(proven).not.toContain("never read");
});

test("gc deletes only with --apply, and keeps what a newer session needs", () => {
  const shop = project();
  const start = (session, draft) => {
    shop.write("src/draft.js", draft);
    shop.gravitas(["task", "start", "Round", "--scope", "src"], { env: { GRAVITAS_SESSION: session } });
  };
  start("old", "// Old\n");
  start("new", "// New\n");
  const objects = () => readdirSync(shop.path(".gravitas/objects")).map((name) => `.gravitas/objects/${name}`);
  for (const file of [...objects(), ".gravitas/sessions/old/events.jsonl"]) utimesSync(shop.path(file), 0, 0);

  expect(shop.gravitas(["gc"]).stdout).toContain("would delete 1 session and 2 unused objects");
  expect(objects()).toHaveLength(4);
  expect(shop.gravitas(["gc", "--apply"]).code).toBe(0);
  expect(readdirSync(shop.path(".gravitas/sessions"))).toEqual(["new"]);
  expect(objects().map(shop.read)).toContain("// New\n");
  expect(shop.gravitas(["status", "--json"]).json()).toMatchObject({ verdict: "idle", chain: "intact" });
  expect(shop.gravitas(["status", "--session", "old"]).stderr).toContain("no session old");
});
