import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import { GitError, messageOf } from "../domain/problem.ts";
import { commandLine } from "../domain/text.ts";
import { Environment } from "./environment.ts";
import { bytesOfName, nameOf } from "./names.ts";

interface GitResult {
  readonly exitCode: number;
  readonly stdout: Buffer;
  readonly stderr: string;
}

// Hooks run outside the sandbox, so git must not start a program that the repository names.
const SAFE_SETTINGS = ["-c", "core.fsmonitor=false", "-c", "core.quotePath=false", "-c", "safe.directory=*"];
const REDIRECTING_VARIABLES = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

const gitEnvironment = Effect.map(Environment, (variables) => ({
  ...variables,
  ...REDIRECTING_VARIABLES,
  GIT_OPTIONAL_LOCKS: "0",
  LC_ALL: "C",
}));

const run = Effect.fnUntraced(function* (cwd: string, args: ReadonlyArray<string>, input?: string | Buffer) {
  const env = yield* gitEnvironment;
  // An ordinary hook never runs git, and should not pay to load this.
  const { execFile } = yield* Effect.promise(() => import("node:child_process"));
  return yield* Effect.callback<GitResult, GitError>((resume, signal) => {
    const options = { cwd, env, signal, encoding: "buffer", maxBuffer: Infinity, windowsHide: true } as const;
    const child = execFile("git", [...SAFE_SETTINGS, ...args], options, (error, stdout, stderr) => {
      const exitCode = error === null ? 0 : error.code;
      if (typeof exitCode === "number") return resume(Effect.succeed({ exitCode, stdout, stderr: stderr.toString() }));
      const message = `Could not run git in ${cwd}: ${error?.message}.`;
      resume(Effect.fail(new GitError({ message, next: "Install git and put it on PATH." })));
    });
    // git may exit before it has read its input. Its exit code then says why.
    child.stdin?.on("error", () => {}).end(typeof input === "string" ? bytesOfName(input) : input);
  });
});

const output = Effect.fnUntraced(function* (cwd: string, args: ReadonlyArray<string>, input?: string | Buffer) {
  const { exitCode, stdout, stderr } = yield* run(cwd, args, input);
  if (exitCode === 0) return stdout;
  const message = `\`${commandLine(["git", ...args])}\` failed in ${cwd}: ${stderr.trim()}`;
  return yield* new GitError({ message, next: "Fix what git reports, then try again." });
});

/** The contents of blobs named by id or as `REF:path`, in order. `undefined` stands for one that git lacks. */
const blobs = Effect.fnUntraced(function* (cwd: string, names: ReadonlyArray<string>) {
  if (names.length === 0) return [];
  const batch = yield* output(cwd, ["cat-file", "--batch"], `${names.join("\n")}\n`);
  let offset = 0;
  return names.map((): Buffer | undefined => {
    const bodyStart = batch.indexOf("\n", offset) + 1;
    const header = /^[0-9a-f]+ (\w+) (\d+)\n$/.exec(batch.toString("utf8", offset, bodyStart));
    const bodyEnd = bodyStart + Number(header?.[2] ?? -1);
    offset = bodyEnd + 1;
    return header?.[1] === "blob" ? batch.subarray(bodyStart, bodyEnd) : undefined;
  });
});

/** Hands a blob to `take` a chunk at a time, until that returns false. Neither git nor this process holds it whole. */
const streamBlob = Effect.fnUntraced(function* (cwd: string, id: string, take: (chunk: Buffer) => boolean) {
  const env = yield* gitEnvironment;
  const args = [...SAFE_SETTINGS, "-c", "core.bigFileThreshold=1m", "cat-file", "blob", id];
  const stream = async (signal: AbortSignal) => {
    const { spawn } = await import("node:child_process");
    const child = spawn("git", args, { cwd, env, signal, stdio: ["ignore", "pipe", "ignore"] });
    const exitCode = new Promise((resolve) => child.on("close", resolve).on("error", resolve));
    for await (const chunk of child.stdout) if (!take(chunk)) return;
    if ((await exitCode) !== 0) throw new Error("git could not supply it");
  };
  const next = "Run `git fsck`, and check that the disk has room.";
  yield* Effect.tryPromise({
    try: stream,
    catch: (cause) => new GitError({ message: `Could not read the blob ${id}: ${messageOf(cause)}.`, next }),
  });
});

export const nodeGit = {
  /** Any exit code is a result. */
  run,
  /** Fails unless git exits 0. */
  output,
  /** The records of a command that was given `-z`. */
  records: (cwd: string, args: ReadonlyArray<string>, input?: string) =>
    Effect.map(output(cwd, args, input), (stdout) => nameOf(stdout).split("\0").slice(0, -1)),
  /** The trimmed output, or `undefined` when git says no. */
  answer: (cwd: string, args: ReadonlyArray<string>) =>
    Effect.map(run(cwd, args), ({ exitCode, stdout }) => (exitCode === 0 ? stdout.toString().trim() : undefined)),
  blobs,
  streamBlob,
};

export class Git extends Context.Service<Git, typeof nodeGit>()("gravitas/Git") {}
