import { describeRunner, javaScriptCase } from "../../support/runner-contract.ts";
import { runnerProject } from "./support.ts";

describeRunner("Vitest", runnerProject, javaScriptCase("vitest", "vitest run --globals --bail 1 --dir test"));
describeRunner("Jest", runnerProject, javaScriptCase("jest", "jest --bail -i --roots test"));
describeRunner("Mocha", runnerProject, javaScriptCase("mocha", "mocha --bail"));
