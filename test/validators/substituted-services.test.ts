// The gate's I/O, with a service in place of the real one to bring about what is slow or rare.
import * as Effect from "effect/Effect";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { GitError } from "../../src/domain/problem.ts";
import { storeManifest } from "../../src/observe/tree/manifest.ts";
import { survey } from "../../src/observe/tree/survey.ts";
import { Git, nodeGit } from "../../src/platform/git.ts";
import { Processes } from "../../src/platform/processes.ts";
import { judgeRun } from "../../src/policy/runs.ts";
import { failingNow } from "../../src/validators/known-failures.ts";
import { runValidator } from "../../src/validators/run.ts";
import { given, payload, taskStarted, TEST_VALIDATOR } from "../support/given.ts";
import { runPromise } from "../support/platform.ts";

const workspace = (...folders: Array<string>) => {
  const root = mkdtempSync(join(tmpdir(), "gate-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const folder of folders) mkdirSync(join(root, folder));
  return root;
};

describe("with Processes substituted", () => {
  const REPORTING = { ...TEST_VALIDATOR, report: "report.xml" };
  const report = (failing: string) => `<testsuite><testcase name="${failing}"><failure/></testcase></testsuite>`;

  /** `program` stands for whatever is run, and gives how it ended. */
  const running = (work, program) => {
    const execute = (launch) => Effect.sync(() => ({ durationMs: 1, output: payload, tail: "", ...program(launch) }));
    return runPromise(Effect.provideService(work, Processes, { execute }));
  };

  test("a run has ten minutes, and fails when they are up", async () => {
    const run = await running(runValidator(workspace(), TEST_VALIDATOR), ({ timeoutSeconds }) => ({
      exitCode: null,
      note: `it timed out after ${timeoutSeconds} s`,
    }));
    expect(judgeRun(TEST_VALIDATOR, run)).toEqual({ passed: false, note: "it timed out after 600 s" });
  });

  test("a runner's word that no tests ran is reported", async () => {
    const run = await running(runValidator(workspace(), TEST_VALIDATOR), ({ onOutput }) => {
      onOutput(Buffer.from("===== no tests ran in 0.01s =====\n"));
      return { exitCode: 0 };
    });
    expect(run).toMatchObject({ exitCode: 0, noTestsRan: true });
  });

  test("only a report that this run wrote is read", async () => {
    const root = workspace();
    writeFileSync(join(root, "report.xml"), report("earlier"));
    expect((await running(runValidator(root, REPORTING), () => ({ exitCode: 1 }))).report).toBeUndefined();
    const run = await running(runValidator(root, REPORTING), () => {
      writeFileSync(join(root, "report.xml"), report("now"));
      return { exitCode: 1 };
    });
    expect(run.report).toEqual({ ran: 1, failed: ["now"] });
  });

  test("no known failure is recorded from a run that was killed", async () => {
    const root = workspace();
    const refusal = await running(Effect.flip(failingNow(root, REPORTING)), () => {
      writeFileSync(join(root, "report.xml"), report("first"));
      return { exitCode: null, note: "it was ended by SIGKILL" };
    });
    expect(refusal.message).toBe("test gave no result (it was ended by SIGKILL), so nothing was recorded.");
  });
});

describe("with Git substituted", () => {
  /** Looks at a repository that was empty when the task began, and now holds `a.js` and `ignored.js`. */
  const surveying = (records) =>
    Effect.gen(function* () {
      const root = workspace(".git");
      const state = given(taskStarted({}, { baseline: { tree: yield* storeManifest(root, new Map()) } }));
      for (const name of ["a.js", "ignored.js"]) writeFileSync(join(root, name), "");
      return yield* survey({ root, id: "session" }, state, state.task);
    }).pipe(Effect.provideService(Git, { ...nodeGit, records }));

  test("the changes are the files that git lists, each with its time", async () => {
    const { observed } = await runPromise(surveying(() => Effect.succeed(["? a.js"])));
    expect(observed.changes).toMatchObject([{ path: "a.js", kind: "added", by: "other" }]);
    expect(Math.abs(observed.facts.since + observed.facts.changedAfter[0] - Date.now())).toBeLessThan(60_000);
  });

  test("a git that fails is an error, and never a tree without changes", async () => {
    const error = new GitError({ message: "fatal: index file corrupt", next: "Fix what git reports." });
    expect(await runPromise(Effect.flip(surveying(() => Effect.fail(error))))).toBe(error);
  });
});
