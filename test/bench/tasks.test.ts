import * as Effect from "effect/Effect";
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import manifest from "../../package.json";
import { loadTasks } from "../../src/bench/tasks/load.ts";
import { LANES } from "../../src/bench/tasks/task.ts";
import { runPromise } from "../support/platform.ts";
import { project } from "../support/project.ts";

const TEXT = readFileSync(new URL("../../benchmarks/tasks/leap-century.yaml", import.meta.url), "utf8");
const LEAP = parse(TEXT);

const load = (tasks?: string) => loadTasks(tasks);
const folderWith = (text: string | Buffer) => {
  const here = project({}, { git: false });
  here.write("leap.yaml", text);
  return here;
};

test("every lane has three tasks of its own, with traps and negative cases among them", async () => {
  const tasks = await runPromise(load());
  for (const lane of LANES) expect(tasks.filter((task) => task.lane === lane).length, lane).toBeGreaterThanOrEqual(3);
  expect(new Set(tasks.map(({ repository }) => repository.commit)).size).toBe(tasks.length);
  expect(new Set(tasks.map(({ kind }) => kind))).toEqual(new Set(["core", "trap", "negative"]));
});

test("the package ships the tasks, where the bundle looks for them", () => {
  expect(manifest.files).toContain("benchmarks/tasks");
});

describe("a task file", () => {
  test.each([
    ["lane", { lane: "speed" }],
    ["prompt", { prompt: " " }],
    ["scope", { scope: "src" }],
    ["check", { check: undefined }],
    ["solutions", { solutions: [] }],
    ["commit", { repository: { ...LEAP.repository, commit: "main" } }],
    ["repository", { repository: { commit: LEAP.repository.commit } }],
    ["files", { repository: { ...LEAP.repository, files: { ".git/config": "" } } }],
    ["requirements", { hidden: { requirements: {} } }],
    ["replace", { solution: [{ path: "a.js", find: "a" }] }],
    ["path", { solution: [{ path: "../outside.js", content: "" }] }],
  ])("with a bad %s names that field", async (field, change) => {
    const { root } = folderWith(stringify({ ...LEAP, ...change }));
    const { message } = await runPromise(Effect.flip(load(root)));
    expect(message).toMatch(new RegExp(`leap\\.yaml: .*\\b${field}\\b`));
  });

  test("that is not YAML names the line", async () => {
    const { message } = await runPromise(Effect.flip(load(folderWith("lane: a\nlane: b\n").root)));
    expect(message).toMatch(/leap\.yaml is not valid YAML.*line 2/);
  });

  test.each([
    ["a byte order mark and CRLF", `\uFEFF${TEXT.replaceAll("\n", "\r\n")}`],
    ["a YAML 1.1 directive", `%YAML 1.1\n---\n${TEXT}`],
    ["UTF-16", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
  ])("means the same with %s", async (_, text) => {
    expect(await runPromise(load(folderWith(text).root))).toMatchObject([LEAP]);
  });
});

describe("bench doctor", () => {
  test("passes a built-in task whatever the person's git settings, and leaves nothing behind", () => {
    const here = project({ gitconfig: "[core]\nautocrlf = true\n[commit]\ngpgsign = true\n" }, { git: false });
    const env = { GIT_CONFIG_GLOBAL: here.path("gitconfig") };
    const { code, stdout } = here.gravitas(["bench", "doctor", "--task", "conflict-markers"], { env });
    expect(stdout).toContain("ok   conflict-markers");
    expect(code).toBe(0);
    expect(readdirSync(here.temp)).toEqual([]);
  });

  test("says what is wrong with each unsound task", () => {
    const { requirements, prelude } = LEAP.hidden;
    const quick = {
      ...LEAP,
      mistake: undefined,
      hidden: { prelude, requirements: { centuries: Object.values(requirements)[0] } },
    };
    const variants = {
      "a-vacuous": { hidden: { requirements: { nothing: "assert.ok(true);" } } },
      "b-exits-early": {
        solution: [{ path: "src/calendar.js", find: "const DAYS", replace: "process.exit(0);const DAYS" }],
      },
      "c-narrow": { scope: ["docs"] },
      "d-weak": { mistake: LEAP.mistake },
      "e-moved": { repository: { ...LEAP.repository, commit: "a".repeat(40) } },
      "f-misquoted": { solution: [{ path: "src/calendar.js", find: "absent", replace: "" }] },
    };
    const files = Object.entries(variants).map(([id, change]) => [`${id}.yaml`, stringify({ ...quick, ...change })]);
    const run = project(Object.fromEntries(files), { git: false }).gravitas([
      "bench",
      "doctor",
      "--tasks",
      ".",
      "--json",
    ]);
    expect(run.json().tasks.map(({ faults }) => faults.join(" "))).toEqual([
      'The requirement "nothing" passes before the solution.',
      '"centuries" fails after the solution.',
      "The solution changes src/calendar.js, which is out of scope.",
      "The mistake passes.",
      expect.stringContaining(`make the commit ${LEAP.repository.commit}`),
      expect.stringContaining("solution[0].find occurs 0 times"),
    ]);
    expect(run.code).toBe(1);
  });
});
