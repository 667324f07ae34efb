import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { runIn } from "../support/runs.ts";

test.each([
  ["ss", false],
  ["s.", true],
])("by its output alone, whether unittest passes with the marks `%s` and `skipped=2` is %s", async (marks, passed) => {
  const output = `${marks}\n${"-".repeat(70)}\nRan 2 tests in 0.000s\n\nOK (skipped=2)`;
  const run = await runIn(project(), { command: ["node", "-e", `console.error(${JSON.stringify(output)})`] });
  expect(run.passed).toBe(passed);
});
