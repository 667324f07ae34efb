import { expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { type Project, project } from "../support/project.ts";
import { pretty } from "./support.ts";

/** The root's `pretest` builds `core` into an ignored folder, which is all that `app`'s test loads. */
const MONOREPO = {
  ".gitignore": "dist\n",
  "package.json": pretty({
    workspaces: ["packages/*"],
    scripts: { pretest: "node build.js", test: "npm test --workspaces --if-present" },
  }),
  "build.js": 'require("node:fs").cpSync("packages/core/i.js", "packages/core/dist/i.js");\n',
  "packages/core/package.json": pretty({ name: "core" }),
  "packages/core/i.js": "exports.one = 1;\n",
  "packages/core/dist/i.js": "exports.one = 1;\n",
  "packages/app/package.json": pretty({ name: "app", scripts: { test: "node t.js" }, dependencies: { core: "*" } }),
  "packages/app/t.js": 'require("../core/dist/i.js");\n',
};

const OWN = { id: "test", command: ["npm", "test"], required: true };
const APP = { ...OWN, id: "test-app", cwd: "packages/app", inputs: ["packages/app/**", "packages/core/**", "*"] };

const validatorsOf = (shop: Project) => JSON.parse(shop.read(".gravitas/config.json")).validators;
const configured = (validators: object[], files: object = MONOREPO) =>
  project({ ...files, ".gravitas/config.json": pretty({ validators }) });
const init = (shop: Project, ...flags: string[]) => shop.gravitas(["init", "--host", "codex", ...flags]).stdout;

test("a change that breaks the root's `npm test` is not verified, and a sound one is, with one run", () => {
  const shop = project(MONOREPO);
  init(shop);
  shop.commit();
  const coder = agent(shop);
  coder.start("--scope packages/core");
  coder.read("packages/core/i.js");

  coder.write("packages/core/i.js", "throw 1;\n");
  expect([coder.prove().code, coder.status().verdict]).toEqual([1, "unverified"]);
  coder.write("packages/core/i.js", "exports.one = 2 - 1;\n");
  expect(coder.prove().output.match(/^Running .*/gm)).toEqual(["Running test: npm test"]);
  expect(coder.status().verdict).toBe("verified");
});

test("init and doctor name the test command that a config lacks, and their next step adds it", () => {
  const shop = configured([APP]);
  for (const output of [init(shop), init(shop), shop.gravitas(["doctor"]).stdout]) {
    expect(output).toMatch(/does not run `npm test`[^]*`gravitas init --add-checks`/);
  }
  expect(validatorsOf(shop)).toEqual([APP]);

  expect(shop.gravitas(["init", "--add-checks"]).code).toBe(0);
  expect(validatorsOf(shop)).toEqual([OWN]);
  expect(init(shop) + shop.gravitas(["doctor"]).stdout).not.toContain("--add-checks");
});

test("--add-checks widens inputs that miss a file, and keeps what the person tuned", () => {
  const tuned = { ...APP, timeoutSeconds: 5 };
  const shop = configured([{ ...OWN, inputs: ["packages/app/**"] }, tuned]);
  init(shop, "--add-checks");
  expect(validatorsOf(shop)).toEqual([OWN, tuned]);
});

test.each([[["npm", "run", "test", "--", "--bail"]], [["node", "t.js"]]])("%j is the project's command", (command) => {
  const shop = configured([{ id: "mine", command }], { "package.json": pretty({ scripts: { test: "node t.js" } }) });
  expect(init(shop)).not.toContain("--add-checks");
});
