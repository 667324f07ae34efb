// Runs other programs. It builds on `cross-spawn`, because Effect's spawner cannot start the `.cmd` files that stand
// for `npm` and the hosts on Windows.
import spawn from "cross-spawn";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import type { ChildProcess } from "node:child_process";
import { createHash } from "node:crypto";
import type { Digested } from "../domain/primitives.ts";
import { messageOf } from "../domain/problem.ts";
import type { Variables } from "./environment.ts";
import { errorCode } from "./files.ts";
import { endGroupsBelow, groupWatcher } from "./watcher.ts";

interface Launch {
  readonly command: ReadonlyArray<string>;
  readonly cwd: string;
  readonly env: Variables;
  readonly timeoutSeconds: number;
  readonly input?: string;
  /** The command is one line for this shell. `true` is the system's own. */
  readonly shell?: string | true;
  /** The time between asking its processes to end and killing them. None by default. */
  readonly graceSeconds?: number;
}

type ProcessEnd =
  | { readonly type: "exited"; readonly code: number }
  | { readonly type: "killed"; readonly signal: string }
  | { readonly type: "timed-out" }
  | { readonly type: "not-started"; readonly cause: string };

type OnOutput = (chunk: Buffer, from: "stdout" | "stderr") => void;

const ON_WINDOWS = process.platform === "win32";
/** A process that left the group may hold the pipes open for ever. */
const PIPE_GRACE_MS = 500;
const POLL_MS = 10;

/** Whether the group still had a process to signal. */
const signalGroup = (leader: number, signal: NodeJS.Signals | 0): boolean => {
  try {
    return process.kill(-leader, signal);
  } catch {
    return false;
  }
};

const endGroup = Effect.fnUntraced(function* ({ pid, exitCode, signalCode }: ChildProcess, graceSeconds = 0) {
  if (pid === undefined) return;
  if (ON_WINDOWS) return void spawn.sync("taskkill", ["/pid", String(pid), "/t", "/f"]);
  // Held still, it cannot take the death of its own commands for their result, and record that.
  if (graceSeconds === 0) signalGroup(pid, "SIGSTOP");
  if (exitCode === null && signalCode === null) endGroupsBelow(pid);
  const deadline = performance.now() + graceSeconds * 1000;
  if (graceSeconds > 0) signalGroup(pid, "SIGTERM");
  while (performance.now() < deadline && signalGroup(pid, 0)) yield* Effect.sleep(POLL_MS);
  signalGroup(pid, "SIGKILL");
});

const notStarted = (program = "", error: unknown): ProcessEnd => ({
  type: "not-started",
  cause: errorCode(error) === "ENOENT" ? `${program} is not on PATH` : messageOf(error),
});

const start = ({ command: [program = "", ...args], cwd, env, input, shell }: Launch, onOutput: OnOutput) => {
  const stdin = input === undefined ? "ignore" : "pipe";
  const child = spawn(program, args, { cwd, env, shell, stdio: [stdin, "pipe", "pipe"], detached: !ON_WINDOWS });
  // A program may exit before it has read its input. Its exit code then says why.
  child.stdin?.on("error", () => {}).end(input);
  for (const from of ["stdout", "stderr"] as const) child[from]?.on("data", (chunk) => onOutput(chunk, from));
  const ended = new Promise<ProcessEnd>((resolve) => {
    child.on("error", (cause) => resolve(notStarted(program, cause)));
    child.on("exit", (code, signal) =>
      resolve(signal ? { type: "killed", signal } : { type: "exited", code: code ?? 1 }),
    );
  });
  const closed = new Promise((resolve) => child.on("close", resolve));
  const lastOutput = Effect.promise(() => closed).pipe(
    Effect.timeoutOption(PIPE_GRACE_MS),
    Effect.map(() => [child.stdin, child.stdout, child.stderr].forEach((pipe) => pipe?.destroy())),
  );
  return { child, ended, lastOutput };
};

/** Runs a command in a process group of its own, and leaves none of that group behind, even if Gravitas is killed. */
const supervise = Effect.fnUntraced(
  function* (launch: Launch, onOutput: OnOutput) {
    const watcher = yield* Effect.acquireRelease(Effect.sync(groupWatcher), ({ dismiss }) => Effect.sync(dismiss));
    const { child, ended } = yield* Effect.acquireRelease(
      Effect.try({ try: () => start(launch, onOutput), catch: (cause) => notStarted(launch.command[0], cause) }),
      (started) => Effect.andThen(endGroup(started.child, launch.graceSeconds), started.lastOutput),
    );
    if (child.pid !== undefined) watcher.watch(child.pid);
    const end = yield* Effect.timeoutOption(
      Effect.promise(() => ended),
      launch.timeoutSeconds * 1000,
    );
    return end._tag === "Some" ? end.value : ({ type: "timed-out" } satisfies ProcessEnd);
  },
  Effect.scoped,
  Effect.catch(Effect.succeed),
);

interface Execution {
  /** `null` when `note` says how it ended instead. */
  readonly exitCode: number | null;
  readonly note: string | undefined;
  readonly durationMs: number;
  readonly output: Digested;
  /** The end of stdout and stderr together. */
  readonly tail: string;
}

const MOST_TAIL_BYTES = 1024 * 1024;

const noteOn = (end: ProcessEnd, timeoutSeconds: number): string | undefined => {
  if (end.type === "timed-out") return `it timed out after ${timeoutSeconds} s`;
  if (end.type === "not-started") return `it could not start (${end.cause})`;
  return end.type === "killed" ? `it was ended by ${end.signal}` : undefined;
};

/** For a command that may print without limit. `onOutput` gets all of it as it comes, and only the end is kept. */
const execute = Effect.fnUntraced(function* (launch: Launch & { readonly onOutput?: (chunk: Buffer) => void }) {
  const started = performance.now();
  const hash = createHash("sha256");
  const chunks: Array<Buffer> = [];
  let [bytes, held] = [0, 0];
  const end = yield* supervise(launch, (chunk) => {
    launch.onOutput?.(chunk);
    hash.update(chunk);
    chunks.push(chunk);
    bytes += chunk.length;
    held += chunk.length;
    while (held > MOST_TAIL_BYTES && chunks.length > 1) held -= chunks.shift()?.length ?? 0;
  });
  return {
    exitCode: end.type === "exited" ? end.code : null,
    note: noteOn(end, launch.timeoutSeconds),
    durationMs: Math.round(performance.now() - started),
    output: { sha256: hash.digest("hex"), bytes },
    tail: Buffer.concat(chunks).toString(),
  } satisfies Execution;
});

export interface CapturedRun {
  readonly end: ProcessEnd;
  readonly stdout: string;
  readonly stderr: string;
}

/** For a program whose output is its answer, and so is kept whole. */
const capture = Effect.fnUntraced(function* (launch: Launch): Effect.fn.Return<CapturedRun> {
  const chunks: Record<"stdout" | "stderr", Array<Buffer>> = { stdout: [], stderr: [] };
  const end = yield* supervise(launch, (chunk, from) => chunks[from].push(chunk));
  return { end, stdout: Buffer.concat(chunks.stdout).toString(), stderr: Buffer.concat(chunks.stderr).toString() };
});

/** A signal, a timeout and a failure to start all count as 1. */
export const exitCodeOf = ({ end }: CapturedRun): number => (end.type === "exited" ? end.code : 1);

export const nodeProcesses = { execute, capture };

export class Processes extends Context.Service<Processes, typeof nodeProcesses>()("gravitas/Processes") {}
