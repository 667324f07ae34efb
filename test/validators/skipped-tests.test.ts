import { expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { project, SHOP } from "../support/project.ts";

const proveWith = (validator: object) => {
  const config = JSON.stringify({ validators: [{ id: "test", ...validator }] });
  const shop = project({ ...SHOP, ".gravitas/config.json": config });
  const coder = agent(shop);
  coder.start();
  coder.fix();
  return coder.prove();
};

test.each([
  ["ss", 1],
  ["s.", 0],
])("unittest's marks `%s` beside `skipped=2` make prove exit %i", (marks, code) => {
  const output = `${marks}\n${"-".repeat(70)}\nRan 2 tests in 0.000s\n\nOK (skipped=2)`;
  expect(proveWith({ command: ["node", "-e", `console.error(${JSON.stringify(output)})`] }).code).toBe(code);
});
