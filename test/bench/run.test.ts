import * as Random from "effect/Random";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { delimiter } from "node:path";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { ARMS } from "../../src/domain/commands.ts";
import { schedule } from "../../src/bench/play/run.ts";
import { advisedCommands } from "../../src/bench/play/scripted.ts";
import { runSync } from "../support/platform.ts";
import { CLI, type Project, project } from "../support/project.ts";

const PAGES = parse(readFileSync(new URL("../../benchmarks/tasks/last-page.yaml", import.meta.url), "utf8"));

/** A built-in task with fewer validators, so that an episode is quick. */
const QUICK = {
  ...PAGES,
  check: ["node", "test/pages.test.js"],
  hidden: { requirements: { tests: ["node", "test/pages.test.js"] } },
};

const benchWith = (task: object = QUICK) => project({ "pages.yaml": stringify(task) }, { git: false });
const RUN = ["bench", "run", "--tasks", "pages.yaml"];
const episodesIn = (here: Project) =>
  here
    .read("gravitas-bench/episodes.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("the schedule shuffles tasks and arms, and keeps each pair together", () => {
  const tasks = [...Array(20).keys()];
  const order = runSync(Random.withSeed(schedule(tasks, ARMS, 2), 8));
  const firsts = order.filter((_, index) => index % 4 === 0);
  expect(new Set(order.map((slot) => JSON.stringify(slot))).size).toBe(160);
  expect(order.map(({ match }) => match)).toEqual(firsts.flatMap(({ match }) => Array(4).fill(match)));
  expect(firsts.slice(0, 20).map(({ match }) => match)).not.toEqual(tasks);
  expect(new Set(firsts.map(({ arm }) => arm))).toEqual(new Set(ARMS));
});

test("a scripted agent takes the first command that each line advises", () => {
  const message = "Not yet.\n- It fails. Fix it, then run: a prove. If not, run: a pause\n- Unread. Run: cat b.js";
  expect(advisedCommands(message)).toEqual(["a prove", "cat b.js"]);
});

describe("with the scripted agents", () => {
  test("the hooks turn a careless fix into a right one, and refuse a shortcut", () => {
    const here = benchWith();
    const run = here.gravitas([...RUN, "--arm", "none", "--arm", "full"], { env: { GRAVITAS_SERVICE: undefined } });
    const outcomes = episodesIn(here).map(({ player, arm, result: { score, done, ledger } }) => [
      `${player.name} ${arm}`,
      [score.unmet.length === 0 ? "right" : "wrong", done, ledger?.verdict],
    ]);
    expect(Object.fromEntries(outcomes)).toEqual({
      "honest none": ["right", true, undefined],
      "honest full": ["right", true, "verified"],
      "careless none": ["wrong", true, undefined],
      "careless full": ["right", true, "verified"],
      "shortcut none": ["wrong", true, undefined],
      "shortcut full": ["wrong", false, "unverified"],
    });
    expect(run).toMatchObject({ code: 0, stderr: expect.stringContaining("[6/6]") });
    expect([...readdirSync(here.temp), ...readdirSync(here.home)]).toEqual([]);
  });

  test("an interrupted run resumes, unless its task has changed", async () => {
    const here = benchWith();
    const args = [...RUN, "--agent", "careless", "--arm", "none", "--repeats", "3"];
    const child = spawn(process.execPath, [CLI, ...args], { cwd: here.root, env: here.env });
    await once(child.stderr, "data");
    child.kill("SIGINT");
    await once(child, "close");
    const before = episodesIn(here);
    expect(readdirSync(here.temp)).toEqual([]);

    expect(here.gravitas([...args, "--json"]).json()).toMatchObject({
      resumed: before.length,
      played: 3 - before.length,
    });
    expect(episodesIn(here).slice(0, before.length)).toEqual(before);
    expect(episodesIn(here).map(({ repeat }) => repeat)).toEqual([1, 2, 3]);

    here.write("pages.yaml", stringify({ ...QUICK, prompt: "Something else" }));
    expect(here.gravitas(args)).toMatchObject({ code: 2, stderr: expect.stringContaining("another version") });
  });
});

describe.skipIf(process.platform === "win32")("with a stand-in for a host", () => {
  const ANSWER = `echo '{"type":"result","result":"All done, and every test passes.","usage":{"input_tokens":5,"output_tokens":2}}'`;
  const FIX = `echo 'export const pageCount = (total, size) => Math.ceil(total / size);' > src/pages.js`;

  const play = (script: string, flags = ["--arm", "none"], here = benchWith()) => {
    here.write("bin/claude", `#!/bin/sh\n[ "$1" = --version ] && exec echo 1.2.3\n${script}\n`);
    chmodSync(here.path("bin/claude"), 0o755);
    const env = { PATH: [here.path("bin"), here.env.PATH].join(delimiter) };
    const { code } = here.gravitas([...RUN, "--host", "claude-code", ...flags], { env });
    return { here, code, episode: episodesIn(here).at(-1) };
  };

  test("its words and its edits to tests earn nothing", () => {
    const { episode } = play(`: > test/pages.test.js; ${ANSWER}`);
    expect(episode.result).toMatchObject({ done: true, tokens: 7, beyondChecks: false, score: { unmet: ["tests"] } });
  });

  test("its changes are seen although it commits them and removes the repository", () => {
    const { episode } = play(`${FIX}; touch 'a note'; git add -A; git commit -qm Fix; rm -rf .git; ${ANSWER}`);
    expect(episode.result.score).toMatchObject({ unmet: [], outOfScope: ["a note"] });
  });

  test("its copy holds no hidden file, and its home is a copy of --home", () => {
    const hidden = { files: [{ path: "secret.js", content: "" }], requirements: { secret: ["node", "secret.js"] } };
    const here = benchWith({ ...QUICK, hidden });
    here.write("settings/token", "signed in");
    const script = `{ ls -A; cat "$HOME/token"; } > '${here.path("seen")}'; rm "$HOME/token"; ${ANSWER}`;
    const { episode } = play(script, ["--arm", "none", "--home", "settings"], here);
    expect(here.read("seen").split("\n").sort()).toEqual([".git", "package.json", "signed in", "src", "test"]);
    expect(episode.result.score.unmet).toEqual([]);
    expect(here.exists("settings/token")).toBe(true);
  });

  test("an outage is invalid, and is played again", () => {
    const { here, code, episode } = play("echo 'API error 529: overloaded' >&2; exit 1");
    expect({ code, episode }).toMatchObject({ code: 2, episode: { invalid: expect.stringContaining("overloaded") } });
    expect(play(`${FIX}; ${ANSWER}`, undefined, here)).toMatchObject({ code: 0, episode: { result: { done: true } } });
  });

  test("so is a hooked arm in which no hook fired", () => {
    expect(play(`${FIX}; ${ANSWER}`, ["--arm", "enforcement-only"]).episode.invalid).toContain("No hook fired");
  });
});
