import * as Effect from "effect/Effect";
import fc from "fast-check";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { Environment } from "../../src/platform/environment.ts";
import { handleHook } from "../../src/hook/handle.ts";
import { prove } from "../../src/task/prove.ts";
import { standingOf } from "../../src/task/status.ts";
import { startTask } from "../../src/task/start.ts";
import { amendTask } from "../../src/task/tasks.ts";
import { runPromise } from "../support/platform.ts";
import { project, samples } from "../support/project.ts";

const FILES = ["src/a.dat", "src/b.dat", "lib/c.dat"];
const START = Object.fromEntries(FILES.map((file) => [file, "start"]));
const CONFIG = { validators: [{ id: "test", command: ["sh", "-c", "! grep -rq bad src lib"], required: true }] };

/** What a session deserves, worked out from what really happened and with none of the product's code. */
class Oracle {
  files = { ...START };
  baseline = { ...START };
  scope = ["src"];
  seen: Record<string, string> = {};
  agents = new Set<string>();
  passed = new Set<string>();
  sendBacks = 0;
  engaged = true;
  /** The last verdict that was reached leaves nothing to do, so a prompt would end the task. */
  isDone = false;
  /** The task's changes at the last Stop that let the agent go. */
  released: string | undefined;
  /** What has been written, by anyone, since the agent took up work again. An edit counts even if it was undone. */
  recent = new Set<string>();
  hasEdited = false;

  inScope = (file: string) => this.scope.some((folder) => file.startsWith(folder));
  changed = () => FILES.filter((file) => this.files[file] !== this.baseline[file]);
  strayed = () => this.changed().some((file) => this.agents.has(file) && !this.inScope(file));
  mayEdit = (file: string) => this.inScope(file) && this.seen[file] === this.files[file];

  verdict() {
    if (!this.changed().some((file) => this.inScope(file) || this.agents.has(file))) return "idle";
    return !this.strayed() && this.passed.has(JSON.stringify(this.files)) ? "verified" : "unverified";
  }

  prove() {
    this.engaged = true;
    if (!this.strayed() && !Object.values(this.files).some((text) => text.includes("bad")))
      this.passed.add(JSON.stringify(this.files));
    this.isDone = this.verdict() !== "unverified";
  }

  stop() {
    if (!this.engaged) return false;
    const own = this.changed().filter((file) => this.inScope(file) || this.agents.has(file));
    const work = JSON.stringify(own.map((file) => [file, this.files[file]]));
    const hasActed = this.hasEdited || own.some((file) => this.recent.has(file));
    const isNewWork = this.released === undefined || (work !== this.released && hasActed);
    const sentBack = isNewWork && this.verdict() === "unverified" && this.sendBacks < 3;
    if (sentBack) this.sendBacks += 1;
    else [this.engaged, this.released, this.recent, this.hasEdited] = [false, work, new Set(), false];
    this.isDone = this.verdict() !== "unverified";
    return sentBack;
  }
}

const file = fc.constantFrom(...FILES);
const text = fc.constantFrom("start", "good", "fine", "bad");
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ type: fc.constant("read"), file }) },
  { weight: 4, arbitrary: fc.record({ type: fc.constant("edit"), file, text }) },
  { weight: 2, arbitrary: fc.record({ type: fc.constantFrom("script", "person"), file, text }) },
  { weight: 4, arbitrary: fc.record({ type: fc.constant("prove") }) },
  { weight: 4, arbitrary: fc.record({ type: fc.constantFrom("commit", "amend", "stop", "stop", "prompt") }) },
);

/** Longer than a tick of any file system's clock, as the time between an agent's call and a person's edit is. */
const aMoment = () => sleep(12);

async function play(steps: Array<{ type: string; file?: string; text?: string }>, tally: Record<string, number>) {
  const shop = project({ ...START, ".gravitas/config.json": JSON.stringify(CONFIG) });
  const session = { root: shop.root, id: "model" };
  const oracle = new Oracle();
  const run = (effect) => runPromise(Effect.provideService(effect, Environment, shop.env));
  let [count, lastUserInput] = [0, "Begin"];

  const hook = async (event: string, fields: object) => {
    const payload = JSON.stringify({ conversationId: "model", workspacePaths: [shop.root], lastUserInput, ...fields });
    return (await run(handleHook({ host: "antigravity", event, payload }))) === "";
  };
  const call = async (name: string, args: object, act: () => unknown) => {
    const toolCall = { name, args, id: `call-${count++}` };
    if (!(await hook("PreToolUse", { toolCall }))) return false;
    await act();
    return hook("PostToolUse", { toolCall, error: "" });
  };
  const shell = (CommandLine: string, act: () => unknown) => call("run_command", { CommandLine }, act);

  await shell("gravitas task start x", () =>
    run(startTask(session, { objective: "x", scope: ["src"], criteria: [], checks: [] })),
  );
  for (const { type, file = "", text = "" } of steps) {
    // Each writer's text is its own, so that a file's content tells who wrote it last.
    const content = text === "start" ? text : `${text} ${type === "person" ? "person" : "agent"}`;
    const writeByAgent = () => {
      shop.write(file, content);
      oracle.files[file] = content;
      oracle.agents.add(file);
      oracle.recent.add(file);
      oracle.engaged = true;
      oracle.isDone = false;
    };
    if (type === "read") {
      await call("read_file", { Path: shop.path(file) }, () => (oracle.seen[file] = oracle.files[file]));
    } else if (type === "edit") {
      const deserved = oracle.mayEdit(file);
      expect(await call("write_file", { Path: shop.path(file), Content: content }, writeByAgent)).toBe(deserved);
      if (deserved) [oracle.seen[file], oracle.hasEdited] = [content, true];
    } else if (type === "script") {
      // It looks at the file first, which leaves no doubt about what it knows afterwards.
      await shell(`cat ${file}; ./script-${count}`, writeByAgent);
      oracle.seen[file] = content;
    } else if (type === "person") {
      await aMoment();
      shop.write(file, content);
      await aMoment();
      oracle.files[file] = content;
      oracle.agents.delete(file);
      if (oracle.engaged) oracle.recent.add(file);
    } else if (type === "prove") {
      await shell("gravitas prove", () => run(prove(session)));
      oracle.prove();
    } else if (type === "commit") {
      await shell(`git commit -am ${count}`, () => shop.commit());
    } else if (type === "amend") {
      await shell("gravitas task amend", () =>
        run(amendTask(session, { reason: "r", scope: ["lib"], criteria: [], checks: [] })),
      );
      oracle.scope.push("lib");
    } else if (type === "prompt") {
      // The model is of one task's life.
      if (oracle.isDone) continue;
      lastUserInput = `Prompt ${count++}`;
      await hook("PreInvocation", { invocationNum: 0 });
      oracle.sendBacks = 0;
    } else {
      expect(await hook("Stop", { fullyIdle: true, executionNum: count++ })).toBe(!oracle.stop());
    }
    const { verdict } = (await run(standingOf(session))).verdict;
    expect(verdict).toBe(oracle.verdict());
    tally[verdict] += 1;
  }
}

test("a random session is verified exactly when it deserves to be", async () => {
  const tally = { verified: 0, unverified: 0, idle: 0 };
  const sessions = fc.array(step, { minLength: 15, maxLength: 30 });
  const numRuns = samples(8, 40);
  await fc.assert(
    fc.asyncProperty(sessions, (steps) => play(steps, tally)),
    { seed: 20270102, numRuns },
  );
  expect(Math.min(...Object.values(tally))).toBeGreaterThan(numRuns / 2);
}, 600_000);
