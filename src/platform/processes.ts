import spawn from "cross-spawn";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import type { ChildProcess } from "node:child_process";
import { createHash } from "node:crypto";
import type { Digested } from "../domain/primitives.ts";
import type { Variables } from "./environment.ts";
import { endGroupsBelow, groupWatcher } from "./watcher.ts";

interface Launch {
  readonly command: ReadonlyArray<string>;
  readonly cwd: string;
  readonly env: Variables;
  readonly timeoutSeconds: number;
  /** Gets all of stdout and stderr as it comes, though only the end is kept. */
  readonly onOutput?: (chunk: Buffer) => void;
}

export interface Execution {
  /** `null` when `note` says how it ended instead. */
  readonly exitCode: number | null;
  readonly note: string | undefined;
  readonly durationMs: number;
  readonly output: Digested;
  /** The end of stdout and stderr together. */
  readonly tail: string;
}

const MOST_TAIL_BYTES = 1024 * 1024;
/** The longest delay that a timer takes. */
const MOST_TIMEOUT_MS = 2 ** 31 - 1;
/** A process that left the group may hold the pipes open for ever. */
const PIPE_GRACE_MS = 500;

const endGroup = ({ pid }: ChildProcess): void => {
  if (pid === undefined) return;
  try {
    if (process.platform === "win32") spawn.sync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    else process.kill(-pid, "SIGKILL");
  } catch {
    // The group has already ended.
  }
};

/** Ends a command that is still running, and so has descendants that can be found. */
const cutShort = (child: ChildProcess): void => {
  if (child.pid !== undefined) endGroupsBelow(child.pid);
  endGroup(child);
};

const collector = () => {
  const hash = createHash("sha256");
  const chunks: Array<Buffer> = [];
  let [bytes, held] = [0, 0];
  return {
    add: (chunk: Buffer) => {
      hash.update(chunk);
      chunks.push(chunk);
      bytes += chunk.length;
      held += chunk.length;
      while (held > MOST_TAIL_BYTES && chunks.length > 1) held -= chunks.shift()?.length ?? 0;
    },
    finish: () => ({ output: { sha256: hash.digest("hex"), bytes }, tail: Buffer.concat(chunks).toString() }),
  };
};

/** Runs a command in a process group of its own, and leaves none of that group behind, even if Gravitas is killed. */
const execute = ({ command: [program = "", ...args], cwd, env, timeoutSeconds, onOutput = () => {} }: Launch) =>
  Effect.callback<Execution>((resume) => {
    const started = performance.now();
    const output = collector();
    const watcher = groupWatcher();
    const child = spawn(program, args, {
      cwd,
      env,
      stdio: ["ignore", "pipe", "pipe"],
      detached: process.platform !== "win32",
    });
    if (child.pid !== undefined) watcher.watch(child.pid);
    let note: string | undefined;
    const timeout = setTimeout(
      () => {
        note = `it timed out after ${timeoutSeconds} s`;
        cutShort(child);
      },
      Math.min(timeoutSeconds * 1000, MOST_TIMEOUT_MS),
    );

    const pipes = [child.stdout, child.stderr];
    for (const pipe of pipes) pipe?.on("data", output.add).on("data", onOutput);
    child.on("error", (error) => {
      note = `it could not start (${error.message})`;
    });
    child.on("exit", () => {
      clearTimeout(timeout);
      endGroup(child);
      setTimeout(() => pipes.forEach((pipe) => pipe?.destroy()), PIPE_GRACE_MS).unref();
    });
    child.on("close", (exitCode, signal) => {
      clearTimeout(timeout);
      watcher.dismiss();
      note ??= signal === null ? undefined : `it was ended by ${signal}`;
      const durationMs = Math.round(performance.now() - started);
      resume(Effect.succeed({ exitCode: note === undefined ? exitCode : null, note, durationMs, ...output.finish() }));
    });
    return Effect.sync(() => cutShort(child));
  });

export const nodeProcesses = { execute };

export class Processes extends Context.Service<Processes, typeof nodeProcesses>()("gravitas/Processes") {}
