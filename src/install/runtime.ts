// The copy of Gravitas that hooks run. It lives in the user's data folder, so that it survives `npx`, an npm upgrade
// and a project's `node_modules`, and lies outside what the agent may write.
import * as Effect from "effect/Effect";
import { basename, join } from "node:path";
import { stopServices } from "../daemon/control.ts";
import { hookVariables, launcherText } from "../daemon/launcher.ts";
import { installedRuntime, type Runtime, type RuntimeLayout, runtimeLayout } from "../daemon/layout.ts";
import { isNewer } from "../domain/version.ts";
import { type Build, thisBuild } from "../platform/bundle.ts";
import { Environment } from "../platform/environment.ts";
import { exists, Files, namesIn, textAt } from "../platform/files.ts";
import { bundleFilesIn, ownBuild } from "../platform/own-build.ts";
import { exitCodeOf, Processes } from "../platform/processes.ts";

/** The files of this runtime that are missing or differ, as they should be. */
const faultyFiles = Effect.fnUntraced(function* (layout: RuntimeLayout, runtime: Runtime) {
  const files = yield* Files;
  const text = (path: string, content: string, mode = 0o644) => ({ path, content: Buffer.from(content), mode });
  // In the order of writing. A launcher names a bundle only once that is whole, so a hook sees the old or the new.
  const wanted = [
    ...(yield* bundleFilesIn(layout.bundle(runtime))),
    text(layout.launcher, launcherText(layout, runtime, hookVariables), 0o755),
    text(layout.nodeLauncher, `require(${JSON.stringify(layout.cli(runtime))});\n`),
    text(layout.record, `${JSON.stringify(runtime, undefined, 2)}\n`),
  ];
  return yield* Effect.filter(wanted, ({ path, content }) =>
    Effect.map(files.readBytes(path), (present) => !present?.equals(content)),
  );
});

type RuntimeState = "missing" | "current" | "newer" | "other-build" | "damaged" | "node-moved";

const stateOf = Effect.fnUntraced(function* (layout: RuntimeLayout, installed: Runtime | undefined, cli: Build) {
  if (installed === undefined) return "missing";
  if (isNewer(installed.version, cli.version)) return (yield* answersHooks(layout)) ? "newer" : "damaged";
  if (installed.build !== cli.build) return "other-build";
  if ((yield* faultyFiles(layout, installed)).length > 0) return "damaged";
  return (yield* exists(installed.node)) ? "current" : "node-moved";
});

/** What is installed, beside this CLI's own build. It changes nothing. */
export const inspectRuntime = Effect.gen(function* () {
  const layout = runtimeLayout(yield* Environment);
  const cli = yield* ownBuild;
  const installed = installedRuntime(layout);
  const state: RuntimeState = yield* stateOf(layout, installed, cli);
  return { state, needsInstalling: state !== "current" && state !== "newer", installed, cli, folder: layout.data };
});

/** A hook that is just starting may still need the bundle before this one. */
const removeOldBundles = Effect.fnUntraced(function* (layout: RuntimeLayout, kept: ReadonlyArray<Runtime>) {
  const files = yield* Files;
  const keptNames = kept.map((runtime) => basename(layout.bundle(runtime)));
  for (const name of yield* namesIn(layout.runtimes)) {
    if (!keptNames.includes(name)) yield* files.remove(join(layout.runtimes, name));
  }
});

/**
 * Installs or mends the running build, and gives the paths that it wrote. The service of another build is retired.
 * All of the user's projects share the runtime, so a newer one is replaced only when it is past mending.
 */
export const installRuntime = Effect.gen(function* () {
  const files = yield* Files;
  const layout = runtimeLayout(yield* Environment);
  const previous = installedRuntime(layout);
  const runtime = { ...(yield* ownBuild), node: process.execPath };
  if (previous !== undefined && isNewer(previous.version, runtime.version)) {
    if ((yield* answersHooks(layout)) || (yield* mendsItself(layout, previous))) return [];
  }
  const changes = yield* faultyFiles(layout, runtime);
  for (const { path, content, mode } of changes) yield* files.write(path, content, { mode });
  if (previous !== undefined && previous.build !== runtime.build) {
    yield* files.remove(layout.service(previous));
    yield* removeOldBundles(layout, [previous, runtime]);
  }
  return changes.map(({ path }) => path);
});

/** Stops the service and removes the runtime. Hook entries that remain anywhere then deny every call. */
export const removeRuntime = Effect.gen(function* () {
  const files = yield* Files;
  const layout = runtimeLayout(yield* Environment);
  for (const path of [layout.launcher, layout.nodeLauncher, layout.record]) yield* files.remove(path);
  yield* stopServices(layout);
  yield* files.remove(layout.runtimes);
  if ((yield* files.list(layout.data))?.length === 0) yield* files.remove(layout.data);
});

// A runtime that a newer Gravitas installed. This one cannot know what its files should hold, so it tries them.

const MOST_SECONDS = 30;

/** What a program prints when it is given no input, or `undefined` if it fails. */
const outputOf = Effect.fnUntraced(function* (...command: ReadonlyArray<string>) {
  const env = { ...(yield* Environment), GRAVITAS_SERVICE: "off" };
  const ran = yield* (yield* Processes).capture({ command, cwd: ".", env, input: "", timeoutSeconds: MOST_SECONDS });
  return exitCodeOf(ran) === 0 ? ran.stdout : undefined;
});

/** Every version denies a call whose payload is empty, and records nothing of it. */
const answersHooks = (layout: RuntimeLayout) => {
  const hook = ["claude-code", "PreToolUse"];
  const answer =
    process.platform === "win32"
      ? outputOf(process.execPath, layout.nodeLauncher, "hook", ...hook)
      : outputOf("/bin/sh", layout.launcher, ...hook);
  return Effect.map(answer, (stdout) => stdout?.includes('"deny"') === true);
};

/** Has the runtime's own `init` mend it, which works while its bundle is whole. It tells whether that helped. */
const mendsItself = Effect.fnUntraced(function* (layout: RuntimeLayout, runtime: Runtime) {
  // If the bundle is older than its record says, its `init` would start another in turn, without end.
  const manifest = yield* textAt(join(layout.bundle(runtime), "package.json"));
  if (!manifest.includes(JSON.stringify(runtime.version))) return false;
  yield* outputOf(process.execPath, layout.cli(runtime), "init", "--runtime-only");
  return yield* answersHooks(layout);
});

/** What to tell the person after an `init`, if the runtime that was there `before` is newer than this command. */
export const newerRuntimeNotice = Effect.fnUntraced(function* (before: Runtime | undefined) {
  const { version } = thisBuild();
  if (before === undefined || !isNewer(before.version, version)) return undefined;
  const isKept = installedRuntime(runtimeLayout(yield* Environment))?.version === before.version;
  return isKept
    ? `The hooks keep Gravitas ${before.version}, which is newer than this command (${version}).`
    : `The installed Gravitas ${before.version} was damaged, so the hooks now run the older ${version}. ` +
        `To go back, run \`gravitas init\` with ${before.version}.`;
});
