// An agent's shell may have no `gravitas` on its PATH, and its sandbox may hide the user's folders. So the workspace
// keeps a copy. The agent can write there, which is why no hook ever runs it.
import * as Effect from "effect/Effect";
import { join } from "node:path";
import { commandLine } from "../domain/text.ts";
import { ensureGravitasFolder, gravitasFolder } from "../ledger/layout.ts";
import { BUNDLE_FILES, CLI_FILE } from "../platform/bundle.ts";
import { Files, textAt } from "../platform/files.ts";
import { bundleFilesIn, ownBuild } from "../platform/own-build.ts";

export const SANDBOX_CLI = ".gravitas/bin/gravitas";

/** Linters, formatters and test runners all leave `node_modules` alone. */
const COPY = "node_modules/gravitas";

const binFolder = (root: string) => `${gravitasFolder(root)}/bin`;

const header = Effect.map(
  ownBuild,
  ({ version, build }) =>
    `#!/bin/sh\n# Gravitas ${version} (${build}), for a shell that cannot see the installed one.\n`,
);

const SH_BODY = `node=${commandLine([process.execPath])}
[ -x "$node" ] || node=node
exec "$node" "$(dirname "$0")/${COPY}/${CLI_FILE}" "$@"
`;

const VERSION_IN_HEADER = /^#!.*\n# Gravitas (\S+) /;

/** Whether the copy is whole, and is the running build or a newer version. */
export const isSandboxCliCurrent = Effect.fnUntraced(function* (root: string) {
  const files = yield* Files;
  for (const name of BUNDLE_FILES) {
    if (!(yield* files.stat(`${binFolder(root)}/${COPY}/${name}`))?.size) return false;
  }
  const script = yield* textAt(`${root}/${SANDBOX_CLI}`);
  if (script.startsWith(yield* header)) return true;
  const { isNewer } = yield* Effect.promise(() => import("../domain/version.ts"));
  return isNewer(VERSION_IN_HEADER.exec(script)?.[1] ?? "", (yield* ownBuild).version);
});

export const removeSandboxCli = Effect.fnUntraced(function* (root: string) {
  yield* (yield* Files).remove(binFolder(root));
});

/** Keeps `SANDBOX_CLI` current. While it is, this costs a few stats and two small reads. */
export const placeSandboxCli = Effect.fnUntraced(function* (root: string) {
  if (yield* isSandboxCliCurrent(root)) return;
  const files = yield* Files;
  yield* ensureGravitasFolder(root);

  const bin = join(yield* files.realPath(gravitasFolder(root)), "bin");
  const copies = [
    ...(yield* bundleFilesIn(join(bin, COPY))),
    { path: join(bin, "gravitas.cmd"), content: `@node "%~dp0${COPY}/${CLI_FILE}" %*\r\n`, mode: 0o644 },
    // Last, because it says that the rest is there.
    { path: join(bin, "gravitas"), content: (yield* header) + SH_BODY, mode: 0o755 },
  ];
  // A hook runs outside the sandbox, and must not be led out of the workspace by a link in here.
  const linked = yield* Effect.filter(copies, ({ path }) => Effect.map(files.realPath(path), (real) => real !== path));
  if (linked.length > 0) yield* removeSandboxCli(root);
  yield* files.remove(join(bin, COPY, "cache"));
  for (const { path, content, mode } of copies) yield* files.write(path, content, { mode, fsync: false });
});
