import { expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { project, SHOP } from "../support/project.ts";

const FAILS_UNLESS_NARROWED = 'process.exit(process.env.PYTEST_ADDOPTS === "-q" ? 1 : 0)';

const proveWith = (env?: object) => {
  const validators = [{ id: "test", command: ["node", "-e", FAILS_UNLESS_NARROWED], env }];
  const shop = project({ ...SHOP, ".gravitas/config.json": JSON.stringify({ validators }) });
  shop.env.PYTEST_ADDOPTS = "-q -k 'not slow'";
  const coder = agent(shop);
  coder.start();
  coder.fix();
  return coder.prove().output;
};

test("an inherited variable cannot choose the tests, and the run says so", () => {
  expect(proveWith()).toMatch(/FAIL test.*\n  It ran without -k "not slow" in PYTEST_ADDOPTS.*validator's "env"/);
});

test("the validator's own variable can", () => {
  const output = proveWith({ PYTEST_ADDOPTS: "-k fast" });
  expect(output).toContain("PASS test");
  expect(output).not.toContain("ran without");
});
