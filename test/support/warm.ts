// Starting Node and compiling a bundle cost several times what a hook or a command does. So most tests run the built
// CLI in a thread that stays. Signals, terminals, limits and Node's own options need a process.
import { MessageChannel, receiveMessageOnPort, SHARE_ENV, Worker } from "node:worker_threads";

export interface Launch {
  cwd: string;
  env: Record<string, string | undefined>;
  input?: string | Buffer;
}

const LONGEST_RUN_MS = 120_000;

const startThread = (cli: string) => {
  const { port1: port, port2 } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const worker = new Worker(new URL("./warm-thread.js", import.meta.url), {
    workerData: { cli, port: port2, answered },
    transferList: [port2],
    env: SHARE_ENV,
    execArgv: [],
  });
  worker.unref();
  return { worker, port, answered };
};

let thread: ReturnType<typeof startThread> | undefined;

/** The folder and the variables belong to the whole process. The test is blocked for as long as they are changed. */
const enter = ({ cwd, env }: Launch) => {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value;
};

/** Like `spawnSync` of the CLI. */
export function runWarm(cli: string, args: string[], launch: Launch) {
  const { worker, port, answered } = (thread ??= startThread(cli));
  const own = { cwd: process.cwd(), env: { ...process.env } };
  enter(launch);
  Atomics.store(answered, 0, 0);
  port.postMessage({ args, input: launch.input ?? "" });
  Atomics.wait(answered, 0, 0, LONGEST_RUN_MS);
  enter(own);

  const { crash, ...result } = receiveMessageOnPort(port)?.message ?? { crash: "It did not end." };
  if (crash === undefined) return result as { status: number; stdout: string; stderr: string };
  void worker.terminate();
  thread = undefined;
  throw new Error(`gravitas ${args.join(" ")}: ${crash}`);
}
