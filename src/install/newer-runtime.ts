// A runtime that a newer Gravitas installed. This one cannot know what its files should hold, so it tries them.
import * as Effect from "effect/Effect";
import { join } from "node:path";
import { isNewer } from "../domain/version.ts";
import { thisBuild } from "../platform/bundle.ts";
import { Environment } from "../platform/environment.ts";
import { Files } from "../platform/files.ts";
import { installedRuntime, type Runtime, runtimeLayout, type RuntimeLayout } from "../daemon/layout.ts";
import { exitCodeOf, Processes } from "../platform/processes.ts";

const MOST_SECONDS = 30;

/** What a program prints when it is given no input, or `undefined` if it fails. */
const outputOf = Effect.fnUntraced(function* (...command: ReadonlyArray<string>) {
  const env = { ...(yield* Environment), GRAVITAS_SERVICE: "off" };
  const ran = yield* (yield* Processes).capture({ command, cwd: ".", env, input: "", timeoutSeconds: MOST_SECONDS });
  return exitCodeOf(ran) === 0 ? ran.stdout : undefined;
});

/** Every version denies a call whose payload is empty, and records nothing of it. */
export const answersHooks = (layout: RuntimeLayout) => {
  const hook = ["claude-code", "PreToolUse"];
  const answer =
    process.platform === "win32"
      ? outputOf(process.execPath, layout.nodeLauncher, "hook", ...hook)
      : outputOf("/bin/sh", layout.launcher, ...hook);
  return Effect.map(answer, (stdout) => stdout?.includes('"deny"') === true);
};

/** Has the runtime's own `init` mend it, which works while its bundle is whole. It tells whether that helped. */
export const mendsItself = Effect.fnUntraced(function* (layout: RuntimeLayout, runtime: Runtime) {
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
