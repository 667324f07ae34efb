// The copy of Gravitas that hooks run. It lives in the user's data folder, so that it survives `npx`, an npm upgrade
// and a project's `node_modules`, and lies outside what the agent may write.
import * as Effect from "effect/Effect";
import { basename, join } from "node:path";
import { stopServices } from "../daemon/control.ts";
import { hookVariables, launcherText } from "../daemon/launcher.ts";
import { installedRuntime, type Runtime, type RuntimeLayout, runtimeLayout } from "../daemon/layout.ts";
import { isNewer } from "../domain/version.ts";
import { thisBuild } from "../platform/bundle.ts";
import { Environment } from "../platform/environment.ts";
import { Files } from "../platform/files.ts";
import { type BundleFile, bundleFilesIn, ownBuild } from "../platform/own-build.ts";
import { exitCodeOf, Processes } from "../platform/processes.ts";

/** In the order of writing. A launcher names a bundle only once that is whole, so a hook sees the old or the new. */
const runtimeFiles = Effect.fnUntraced(function* (layout: RuntimeLayout, runtime: Runtime) {
  const text = (path: string, content: string, mode = 0o644) => ({ path, content: Buffer.from(content), mode });
  return [
    ...(yield* bundleFilesIn(layout.bundle(runtime))),
    text(layout.launcher, launcherText(layout, runtime, hookVariables), 0o755),
    text(layout.nodeLauncher, `require(${JSON.stringify(layout.cli(runtime))});\n`),
    text(layout.record, `${JSON.stringify(runtime, undefined, 2)}\n`),
  ];
});

const differing = Effect.fnUntraced(function* (wanted: ReadonlyArray<BundleFile>) {
  const files = yield* Files;
  return yield* Effect.filter(wanted, ({ path, content }) =>
    Effect.map(files.readBytes(path), (present) => !present?.equals(content)),
  );
});

/** What is installed, beside this CLI's own build. It changes nothing. */
export const inspectRuntime = Effect.gen(function* () {
  const layout = runtimeLayout(yield* Environment);
  const cli = yield* ownBuild;
  const installed = installedRuntime(layout);
  const stateOf = Effect.fnUntraced(function* (runtime: Runtime) {
    if (isNewer(runtime.version, cli.version)) {
      return (yield* answersHooks(layout)) ? ("newer" as const) : ("newer-damaged" as const);
    }
    if (runtime.build !== cli.build) return "other-build" as const;
    const damaged = yield* differing(yield* runtimeFiles(layout, runtime));
    if (damaged.length > 0) return "damaged" as const;
    return (yield* (yield* Files).stat(runtime.node)) === undefined ? ("node-moved" as const) : ("current" as const);
  });
  const state = installed === undefined ? ("missing" as const) : yield* stateOf(installed);
  const needsInstalling = state !== "current" && state !== "newer";
  return { state, needsInstalling, installed, cli, folder: layout.data, launcher: layout.launcher };
});

/** A hook that is just starting may still need the bundle before this one. */
const removeOldBundles = Effect.fnUntraced(function* (layout: RuntimeLayout, kept: ReadonlyArray<Runtime>) {
  const files = yield* Files;
  const keptNames = kept.map((runtime) => basename(layout.bundle(runtime)));
  for (const name of (yield* files.list(layout.runtimes)) ?? []) {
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
  const changes = yield* differing(yield* runtimeFiles(layout, runtime));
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
  // A bundle that is older than its record says would ask itself the same, without end.
  const manifest = yield* (yield* Files).readText(join(layout.bundle(runtime), "package.json"));
  if (!manifest?.includes(JSON.stringify(runtime.version))) return false;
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
