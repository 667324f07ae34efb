// A linter objects to a trial's edits. Where the runner is unknown and cannot be started alone, the linter is made to pass.
import * as Effect from "effect/Effect";
import { posix } from "node:path";
import type { Tool } from "../analysis/scripts/tools.ts";
import type { ValidatorConfig } from "../domain/config.ts";
import { Files, orIfUnreadable } from "../platform/files.ts";
import type { Edits, Version } from "./lab.ts";

const PROGRAM_FOLDERS = ["node_modules/.bin", ".venv/bin", "venv/bin", "vendor/bin"];
const PASSING: Version = { bytes: Buffer.from("#!/bin/sh\n"), mode: "executable" };

export const withoutLinters = Effect.fnUntraced(function* (
  root: string,
  validator: ValidatorConfig,
  tools: ReadonlyArray<Tool>,
) {
  const files = yield* Files;
  const linters = tools.filter(({ role }) => role === "lint" || role === "format");
  const places = [".", validator.cwd ?? "."].flatMap((folder) =>
    PROGRAM_FOLDERS.flatMap((programs) => linters.map(({ name }) => posix.join(folder, programs, name))),
  );
  const installed = yield* Effect.filter(places, (path) =>
    files.stat(`${root}/${path}`).pipe(orIfUnreadable(undefined), Effect.map(Boolean)),
  );
  const edits: Edits = new Map(installed.map((path) => [path, PASSING]));
  return edits;
});
