// `go test` prints the same `ok` whether a package's tests passed or were all skipped. Only `-v` tells them apart, so
// a run gets that flag, and what it adds is taken out of the output that is shown.
import * as Effect from "effect/Effect";
import { basename, delimiter, join } from "node:path";
import which from "which";
import type { Variables } from "../platform/environment.ts";
import { Files, orIfUnreadable } from "../platform/files.ts";
import { scratchFolder } from "../platform/scratch.ts";

/**
 * Stands first on PATH, for a `go test` inside a Makefile or a script. Setting GOFLAGS would be simpler, but would
 * override a Makefile's `GOFLAGS ?=` and the person's `go env -w`. It leaves PATH first, so that a version manager's
 * own stand-in cannot find it again.
 */
const STAND_IN = `#!/bin/sh
own=\${0%/*}:
case $PATH in *"$own"*) PATH=\${PATH%%"$own"*}\${PATH#*"$own"} ;; esac
if [ "$1" = test ]; then
  flags=$(go env GOFLAGS)
  GOFLAGS="-v $flags"
  export GOFLAGS
fi
exec go "$@"
`;

const placeStandIn = Effect.gen(function* () {
  const folder = yield* scratchFolder("go");
  yield* (yield* Files).write(join(folder, "go"), STAND_IN, { mode: 0o755, fsync: false });
  return folder;
});

/** `-C DIR` has to be the first flag, before or after the verb. */
const endOfVerb = (args: ReadonlyArray<string>): number | undefined => {
  const verb = args[0] === "-C" ? 2 : 0;
  if (args[verb] !== "test") return undefined;
  if (args[verb + 1] === "-C") return verb + 3;
  return args[verb + 1]?.startsWith("-C=") ? verb + 2 : verb + 1;
};

/** The command and the variables with which each `go test` of a run lists its tests. Nothing else that `go` does changes. */
export const withVerboseGo = Effect.fnUntraced(function* (command: ReadonlyArray<string>, env: Variables) {
  const [program = "", ...args] = command;
  const place = basename(program, ".exe") === "go" ? endOfVerb(args) : undefined;
  if (place !== undefined) {
    const verbose = [program, ...args.slice(0, place), "-v", ...args.slice(place)];
    return { command: verbose, env, listsGoTests: !args.some((word) => /^--?(?:test\.)?v=/.test(word)) };
  }
  const hasGo = process.platform !== "win32" && which.sync("go", { path: env.PATH, nothrow: true }) !== null;
  // A temp folder that cannot be written is no reason to fail a run.
  const folder = hasGo ? yield* placeStandIn.pipe(orIfUnreadable(undefined)) : undefined;
  const PATH = [folder, env.PATH].join(delimiter);
  return { command, env: folder === undefined ? env : { ...env, PATH }, listsGoTests: false };
});
