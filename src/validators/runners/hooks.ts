// Meets each known runner where it starts, wherever that is inside the command, by way of the environment alone.
import * as Effect from "effect/Effect";
import { basename, delimiter, join, resolve } from "node:path";
import which from "which";
import { relativeInside, withSlashes } from "../../domain/paths.ts";
import { Environment, userFolders, type Variables } from "../../platform/environment.ts";
import { Files, orIfUnreadable, realPath } from "../../platform/files.ts";
import { scratchFolder } from "../../platform/scratch.ts";
import { HOOK_FILES } from "./hook-files.ts";
import { standInsFor, WRAPPED } from "./stand-ins.ts";

/** What the hooks read from `request.json`. */
export interface HookRequest {
  /** By its real path. */
  readonly root: string;
  readonly only: ReadonlyArray<string> | undefined;
  /** A runner whose only failures are these exits 0, so that the steps after it run. */
  readonly knownFailures: ReadonlyArray<string>;
  readonly keepsSnapshots: boolean;
}

interface Launch {
  readonly command: ReadonlyArray<string>;
  readonly cwd: string;
  readonly env: Variables;
}

const SCRIPT_FILES = [
  "package.json",
  "pnpm-workspace.yaml",
  "Makefile",
  "justfile",
  "Justfile",
  "Taskfile.yml",
  "mise.toml",
];
const MOST_SCRIPT_BYTES = 64 * 1024;
const MOST_NAMED_SCRIPTS = 20;
/** Under its permission model, Node refuses to load the hooks. */
const LIMITS_NODE = /--(?:experimental-)?permission\b/;

/** A script that gives one of these a default, or adds to an empty one, would do otherwise if it were set. */
const READS = {
  NODE_OPTIONS: /\$\{NODE_OPTIONS:?[-=]|NODE_OPTIONS\s*\?=/,
  PYTHONPATH: /\$[{(]?PYTHONPATH|PYTHONPATH\s*\?=/,
};

const joined = (separator: string, ...parts: Array<string | undefined>) => parts.filter(Boolean).join(separator);

/** The command, the files that define the project's scripts, and the shell scripts that those name. */
const scriptsAround = Effect.fnUntraced(function* ({ command, cwd, env }: Launch) {
  const files = yield* Files;
  const read = (name: string) =>
    files.readEnd(resolve(cwd, name), "head", MOST_SCRIPT_BYTES).pipe(orIfUnreadable(undefined));
  const near = [command.join(" "), env.NODE_OPTIONS, ...(yield* Effect.forEach(SCRIPT_FILES, read))].join("\n");
  const named = near
    .split(/[^\w./-]+/)
    .filter((word) => /\.(?:ba)?sh$|^(?:\.\/)?(?:scripts?|bin|\.?ci)\/[\w-]+$/.test(word));
  return [near, ...(yield* Effect.forEach([...new Set(named)].slice(0, MOST_NAMED_SCRIPTS), read))].join("\n");
});

/** Gives the folder to put on PATH, if anything stands in it. */
const placeStandIns = Effect.fnUntraced(function* (folder: string, standIns: Array<[string, string]>, path = "") {
  const files = yield* Files;
  // A script may ask whether a program is there.
  const present = standIns.filter(([program]) => which.sync(program, { path, nothrow: true }) !== null);
  if (process.platform === "win32" || present.length === 0) return undefined;
  for (const [program, text] of present) {
    yield* files.write(join(folder, "bin", program), text, { mode: 0o755, fsync: false });
  }
  return join(folder, "bin");
});

/** A `go` or `cargo` that the validator names by its path passes by the stand-ins, as any does on Windows. */
const wrapped = (folder: string, launch: Launch): Launch => {
  const { command, cwd, env } = launch;
  const [program = "", ...args] = command;
  const name = basename(program, ".exe");
  const passesBy = name !== program || process.platform === "win32";
  if (!passesBy || !WRAPPED.includes(name) || !args.includes("test")) return launch;
  return {
    command: [process.execPath, join(folder, `${name}.cjs`), ...command],
    cwd,
    env: { ...env, NODE_OPTIONS: undefined, GRAVITAS_NODE_OPTIONS: env.NODE_OPTIONS },
  };
};

/** Gives the launch that leads to the hooks, and the folder that their records will be in. */
export const placeHooks = Effect.fnUntraced(function* (request: HookRequest, launch: Launch) {
  const files = yield* Files;
  const temp = yield* realPath(userFolders(yield* Environment).temp);
  // In the tree, the project's linters would find them.
  if (relativeInside(withSlashes(request.root), temp) !== undefined) return undefined;

  const folder = yield* scratchFolder("run");
  const scripts = yield* scriptsAround(launch);
  const preload = `--require ${JSON.stringify(join(folder, "preload.cjs"))}`;
  const texts = { ...HOOK_FILES, "request.json": JSON.stringify({ ...request, preload }) };
  for (const [name, text] of Object.entries(texts)) yield* files.write(join(folder, name), text, { fsync: false });

  const { NODE_OPTIONS, PYTHONPATH, PATH } = launch.env;
  const hooksNode = !LIMITS_NODE.test(scripts);
  const wanted = standInsFor(folder, preload, scripts).filter(([program]) => hooksNode || program !== "node");
  const standIns = yield* placeStandIns(folder, wanted, PATH);
  // The stand-ins then set it, once the script has had its turn.
  const maySet = (name: keyof typeof READS) => launch.env[name] !== undefined || !READS[name].test(scripts);
  const env: Variables = {
    ...launch.env,
    ...(hooksNode && maySet("NODE_OPTIONS") && { NODE_OPTIONS: joined(" ", preload, NODE_OPTIONS) }),
    ...(standIns && { PATH: joined(delimiter, standIns, PATH) }),
    ...(maySet("PYTHONPATH") && { PYTHONPATH: joined(delimiter, folder, PYTHONPATH) }),
  };
  return { folder, ...wrapped(folder, { ...launch, env }) };
});
