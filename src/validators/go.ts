// `go test` prints the same `ok` whether a package's tests passed or were all skipped. Only `-v` tells them apart, so
// a run gets that flag, and what it adds is taken out of the output that is shown.
import * as Effect from "effect/Effect";
import { basename, delimiter, join } from "node:path";
import which from "which";
import type { Variables } from "../platform/environment.ts";
import { Files } from "../platform/files.ts";
import { scratchFolder } from "../platform/scratch.ts";
import { GO_RESULT } from "./runners.ts";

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
  const folder = hasGo ? yield* Effect.orElseSucceed(placeStandIn, () => undefined) : undefined;
  const PATH = [folder, env.PATH].join(delimiter);
  return { command, env: folder === undefined ? env : { ...env, PATH }, listsGoTests: false };
});

const MOST_LINES = 1000;

const keep = (lines: Array<string>, more: ReadonlyArray<string>) => {
  lines.push(...more);
  if (lines.length > 2 * MOST_LINES) lines.splice(0, lines.length - MOST_LINES);
};

/** Turns the lines of `go test -v` back into those of `go test`: only a test that failed, or never ended, shows its log. */
export const quietGoOutput = () => {
  const shown: Array<string> = [];
  const logs = new Map<string, Array<string>>();
  let current = shown;
  let isVerbose = false;

  const showUnended = () => {
    for (const log of logs.values()) keep(shown, log);
    logs.clear();
    current = shown;
  };

  const add = (line: string) => {
    const running = /^=== (?:RUN|PAUSE|CONT|NAME) +(\S*)/.exec(line)?.[1];
    const [, result, name = ""] = GO_RESULT.exec(line) ?? [];
    if (running !== undefined) {
      isVerbose = true;
      current = logs.get(running) ?? [];
      logs.set(running, current);
    } else if (result !== undefined) {
      if (result === "FAIL") keep(shown, [line, ...(logs.get(name) ?? [])]);
      logs.delete(name);
      current = shown;
    } else if (line !== "PASS") {
      if (/^(?:FAIL|ok {2})\t/.test(line)) showUnended();
      keep(current, [line]);
    }
  };

  /** `undefined` unless the output was that of `go test -v`. */
  const text = () => {
    showUnended();
    return isVerbose ? shown.join("\n") : undefined;
  };
  return { add, text };
};
