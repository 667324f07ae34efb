// Kills hooks, the service and `prove` at random moments of a session, and reports whatever was lost or went wrong.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { hookedAgent, SHOP } from "../../../benchmarks/speed/harness/agent.js";
import { CLI } from "../../../benchmarks/speed/harness/scratch.js";

const PASSING = `${SHOP["src/cart.js"]}// Checked.\n`;
const FAILING = "export const total = () => 0;\n";

/** The minimal standard generator, so that a seed gives the same faults in the same order. */
const randomFrom = (seed) => {
  let state = seed;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
};

const signal = (pid, name) => {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
};

/** `ended` gives stdout, or `undefined` if it was killed first. `kill` takes its whole group, as a host's timeout does. */
const start = (agent, [program, ...args], input, env) => {
  const child = spawn(program, args, { cwd: agent.root, env: { ...agent.env, ...env }, detached: true });
  let stdout = "";
  let exited = false;
  child.stdout.on("data", (chunk) => (stdout += chunk));
  child.stderr.resume();
  child.stdin.on("error", () => {}).end(input);
  child.on("exit", () => (exited = true));
  const ended = new Promise((resolve) => child.on("close", (code) => resolve(code === null ? undefined : stdout)));
  return { ended, kill: () => !exited && signal(-child.pid, "SIGKILL") };
};

/** Gives the faults that were seen, as sentences, and the counts of what was done. */
export const runKills = async ({ kills, seed }) => {
  const random = randomFrom(seed);
  const agent = hookedAgent("antigravity");
  const faults = [];
  const acknowledged = [];
  const counts = { hook: 0, service: 0, suspension: 0, prove: 0 };
  let calls = 0;

  /** An answer to this call must be a refusal that names its own path, so a crossed or empty one shows. */
  const startHook = (env) => {
    const id = `call-${calls++}`;
    const call = agent.host.edit(join(agent.root, `docs/${id}.md`), "a", "b");
    const hook = start(agent, agent.argv("PreToolUse"), agent.payload("PreToolUse", id, call), env);
    const ended = hook.ended.then((answer) => {
      if (answer === undefined) return;
      acknowledged.push(id);
      if (!answer.includes('"deny"') || !answer.includes(`${id}.md`)) faults.push(`${id} was answered: ${answer}`);
    });
    return { ...hook, ended };
  };

  const servicePid = () => JSON.parse(agent.gravitas(["service", "start", "--json"], { codes: [0, 1] })).pid;
  /** A moment within the time that this kind of work last took, on a machine of any speed. */
  const durations = { warm: 20, cold: 100, prove: 300 };
  const during = async (kind, work, fault) => {
    const began = performance.now();
    const finished = Promise.all(work.map(({ ended }) => ended)).then(() => "finished");
    const first = await Promise.race([finished, pause(random() * durations[kind])]);
    if (first === "finished") durations[kind] = performance.now() - began;
    else durations[kind] *= 1.05;
    const landed = first !== "finished" && fault();
    await finished;
    return landed;
  };

  const checkVerdict = (content) => {
    const { verdict } = JSON.parse(agent.gravitas(["status", "--json"], { codes: [0, 1] }));
    if (verdict === "verified" && content === FAILING) faults.push("Failing work was verified.");
    return verdict;
  };

  const rounds = {
    hook: () => {
      const isCold = random() < 0.5;
      const hooks = [1, 2, 3].map(() => startHook(isCold ? { GRAVITAS_SERVICE: "off" } : {}));
      return during(isCold ? "cold" : "warm", hooks, () => hooks[Math.floor(random() * hooks.length)].kill());
    },
    service: () => {
      const pid = servicePid();
      return during("warm", [startHook(), startHook(), startHook()], () => signal(pid, "SIGKILL"));
    },
    suspension: async () => {
      const pid = servicePid();
      const landed = await during("warm", [startHook(), startHook()], () => signal(pid, "SIGSTOP"));
      if (landed) signal(pid, "SIGCONT");
      return landed;
    },
    prove: async () => {
      const content = random() < 0.5 ? PASSING : FAILING;
      const call = [`prove-${calls++}`, agent.host.shell("gravitas prove --force")];
      agent.write("src/cart.js", content);
      agent.allowed("PreToolUse", agent.payload("PreToolUse", ...call));
      const prove = start(agent, [process.execPath, CLI, "prove", "--force"], "");
      const landed = await during("prove", [prove], prove.kill);
      agent.allowed("PostToolUse", agent.payload("PostToolUse", ...call));
      checkVerdict(content);
      return landed;
    },
  };

  const order = ["hook", "service", "prove", "hook", "suspension", "hook", "prove", "service", "hook", "hook"];
  for (let done = 0; done < kills; done++) {
    const kind = order[done % order.length];
    while (!(await rounds[kind]()));
    counts[kind]++;
  }

  // The session goes on: honest work is still allowed, and can still be proven.
  agent.write("src/cart.js", PASSING);
  agent.perform("last", agent.host.shell("gravitas prove"), () => agent.gravitas(["prove"]));
  if (checkVerdict(PASSING) !== "verified") faults.push("Proven work is not verified.");
  agent.gravitas(["verify-chain"]);
  agent.gravitas(["service", "stop"]);

  const events = readFileSync(agent.ledger, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const ids = events.map((event) => event.call?.id);
  for (const seq of events.flatMap((event) => event.rejected ?? [])) {
    faults.push(`Event ${seq} (${events[seq].type}) was taken for an outsider's, and does not count.`);
  }
  for (const id of acknowledged) {
    const times = ids.filter((each) => each === id).length;
    if (times !== 1) faults.push(`${id} was answered, and is in the ledger ${times} times.`);
  }
  return { faults, counts, acknowledged: acknowledged.length };
};
