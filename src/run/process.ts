import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as ChildProcess from "effect/process/ChildProcess";
import * as Stream from "effect/Stream";
import type { Variables } from "../platform/environment.ts";
import { endGroupsBelow, groupWatcher } from "../platform/watcher.ts";
import type { Finished, ProcessEnd } from "./outcome.ts";

interface Launch {
  readonly program: string;
  readonly args: ReadonlyArray<string>;
  readonly cwd: string;
  readonly env: Variables;
  readonly stdin: string;
  readonly timeoutSeconds: number;
}

// Time for a host to save its conversation.
const GRACE = "3 seconds";
// A background process may keep the pipes open long after the host has gone.
const LAST_OUTPUT = "1 second";

const collect = <E>(stream: Stream.Stream<Uint8Array, E>, chunks: Array<Uint8Array>) =>
  Effect.ignore(Stream.runForEach(stream, (chunk) => Effect.sync(() => chunks.push(chunk))));

/** Runs a program to its end or its time limit. Its whole process group ends with it, and on an interruption. */
export const runToEnd = Effect.fnUntraced(function* ({ program, args, cwd, env, stdin, timeoutSeconds }: Launch) {
  const stdout: Array<Uint8Array> = [];
  const stderr: Array<Uint8Array> = [];
  const supervised = Effect.gen(function* () {
    const watcher = yield* Effect.acquireRelease(Effect.sync(groupWatcher), ({ dismiss }) => Effect.sync(dismiss));
    const child = yield* ChildProcess.make(program, args, { cwd, env, extendEnv: false, forceKillAfter: GRACE });
    watcher.watch(child.pid);
    // A program that exits without reading its input has its say through its exit code.
    yield* Effect.forkScoped(Effect.ignore(Stream.run(Stream.make(Buffer.from(stdin)), child.stdin)));
    const output = yield* Effect.forkScoped(
      Effect.all([collect(child.stdout, stdout), collect(child.stderr, stderr)], { concurrency: 2 }),
    );
    const exited = Effect.onInterrupt(child.exitStatus, () => Effect.sync(() => endGroupsBelow(child.pid)));
    const status = yield* Effect.timeoutOption(exited, timeoutSeconds * 1000);
    if (status._tag === "None") return { type: "timed-out" } as const;
    yield* Effect.timeoutOption(Fiber.await(output), LAST_OUTPUT);
    const exit = status.value;
    return exit._tag === "Exited"
      ? ({ type: "exited", code: exit.code } as const)
      : ({ type: "killed", signal: exit.signal } as const);
  });
  const end: ProcessEnd = yield* Effect.catch(Effect.scoped(supervised), (error) => {
    const cause = error.reason._tag === "NotFound" ? "is not on PATH" : `could not start (${error.reason._tag})`;
    return Effect.succeed({ type: "not-started", cause: `${program} ${cause}.` } as const);
  });
  return { end, stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString() } satisfies Finished;
});
