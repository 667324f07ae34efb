import { expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { project, SHOP } from "../support/project.ts";

const TEST = { id: "test", command: ["node", "test/cart.test.js"], required: true };
const config = (fields: object) => ({ ".gravitas/config.json": JSON.stringify({ validators: [TEST], ...fields }) });
const WITH_WEB = {
  ...SHOP,
  "web/package.json": '{"type": "module"}',
  "web/label.js": 'export const label = () => "Total";\n',
};
const IMPORTING = { "test/cart.test.js": `import "../web/label.js";\n${SHOP["test/cart.test.js"]}` };
const NEW_LABEL = 'export const label = () => "Sum";\n';
const TESTS_LABEL = 'import { label } from "../web/label.js";\ntest("has a label", () => assert.ok(label()));\n';

const changed = (files: Record<string, string>, label = NEW_LABEL) => {
  const shop = project(files);
  const coder = agent(shop);
  coder.start("--scope src --scope web");
  coder.fix();
  coder.read("web/label.js");
  coder.write("web/label.js", label);
  return { shop, coder };
};

test("a witness for one file does not verify another that no check can see", () => {
  const { shop, coder } = changed(WITH_WEB);
  const remedy = '{"id":"test-web","command":["npm","test"],"cwd":"web","required":true}';
  const [proof, ofBranch] = [coder.prove(), shop.gravitas(["prove", "--base", "main"])];
  expect([proof.code, ofBranch.code]).toEqual([1, 1]);
  for (const output of [proof.output, ofBranch.stdout]) {
    expect(output).toContain("No check can see web/label.js.");
    expect(output).toContain(remedy);
  }
  expect(JSON.stringify(coder.stop())).toContain("No check can see web/label.js.");
});

test("a file outside a check's inputs is named with that check", () => {
  const { coder } = changed({
    ...WITH_WEB,
    ...config({ validators: [{ ...TEST, command: ["node", "--test"], inputs: ["src"] }] }),
  });
  expect(coder.prove().output).toMatch(/No check can see web\/label\.js[^]*"inputs" of test/);
});

test.each([
  ["no file there changed, and a test imports one for its effects", IMPORTING, WITH_WEB["web/label.js"]],
  ["the tests run it", { "test/cart.test.js": `${SHOP["test/cart.test.js"]}${TESTS_LABEL}` }, NEW_LABEL],
  ["the config excuses it", config({ untested: ["web"] }), NEW_LABEL],
  ["only a comment changed", {}, `// Shown in the cart.\n${WITH_WEB["web/label.js"]}`],
])("a nested package holds nothing up when %s", (_why, files, label) => {
  expect(changed({ ...WITH_WEB, ...files }, label).coder.prove().output).toMatch(/^verified/m);
});
