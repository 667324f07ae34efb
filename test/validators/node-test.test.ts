import { describeRunner, javaScriptCase } from "../support/runner-contract.ts";
import { project } from "../support/project.ts";

const HEADER = 'const { after, describe, it } = require("node:test");';

describeRunner("node --test", project, {
  ...javaScriptCase("node:test", "", HEADER),
  command: "node --test test/*.test.js",
});
