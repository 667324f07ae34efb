// Starting Node and compiling a bundle cost many times what a hook or a command does. So most tests run the built CLI
// in a thread that stays. Signals, terminals, limits and Node's own options need a process.
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { MessageChannel, receiveMessageOnPort, SHARE_ENV, Worker } from "node:worker_threads";
import type { HookRequest } from "../../src/daemon/protocol.ts";

export const CLI = fileURLToPath(new URL("../../dist/gravitas.js", import.meta.url));

interface Surroundings {
  cwd: string;
  env: Record<string, string | undefined>;
}

const LONGEST_RUN_MS = 120_000;

const startThread = () => {
  if (!existsSync(CLI)) throw new Error("There is no build to test. Run: npm run build");
  const { port1: port, port2 } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const worker = new Worker(new URL("./warm-thread.js", import.meta.url), {
    workerData: { cli: CLI, port: port2, answered },
    transferList: [port2],
    env: SHARE_ENV,
    execArgv: [],
  });
  worker.unref();
  return { worker, port, answered };
};

let thread: ReturnType<typeof startThread> | undefined;

/** The folder and the variables belong to the whole process. The test is blocked for as long as they are changed. */
const enter = ({ cwd, env }: Surroundings) => {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value;
};

const inThread = (job: object, surroundings: Surroundings) => {
  const { worker, port, answered } = (thread ??= startThread());
  const own = { cwd: process.cwd(), env: { ...process.env } };
  enter(surroundings);
  Atomics.store(answered, 0, 0);
  port.postMessage(job);
  Atomics.wait(answered, 0, 0, LONGEST_RUN_MS);
  enter(own);

  const { crash, ...result } = receiveMessageOnPort(port)?.message ?? { crash: "It did not end." };
  if (crash === undefined) return result;
  void worker.terminate();
  thread = undefined;
  throw new Error(`Gravitas failed in its thread. ${crash}`);
};

/** Like `spawnSync` of the CLI: it starts with empty caches each time, and only its compiled code is kept. */
export const runWarm = (
  args: string[],
  { input = "", ...surroundings }: Surroundings & { input?: string | Buffer },
): { status: number; stdout: string; stderr: string } => inThread({ args, input }, surroundings);

/** Has the resident service's handler answer a hook. It remembers ledgers and settings from one hook to the next. */
export const answerWarm = (hook: HookRequest): string => {
  const { stdout } = inThread({ hook }, { cwd: "/", env: hook.variables });
  if (stdout === undefined) throw new Error(`The ${hook.event} hook got no answer.`);
  return stdout;
};
