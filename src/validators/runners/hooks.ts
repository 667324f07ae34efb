// Meets each known runner where it starts, wherever that is inside the command, by way of the environment alone.
import * as Effect from "effect/Effect";
import { delimiter, join } from "node:path";
import type { ValidatorConfig } from "../../domain/config.ts";
import type { Variables } from "../../platform/environment.ts";
import { Files } from "../../platform/files.ts";
import { scratchFolder } from "../../platform/scratch.ts";
import { HOOK_FILES } from "./hook-files.ts";

/** What the hooks read from `request.json`. */
export interface HookRequest {
  /** By its real path. */
  readonly root: string;
  readonly only: ReadonlyArray<string> | undefined;
  /** A runner whose only failures are these exits 0, so that the steps after it run. */
  readonly knownFailures: ReadonlyArray<string>;
  readonly keepsSnapshots: boolean;
}

const joined = (separator: string, ...parts: Array<string | undefined>) => parts.filter(Boolean).join(separator);

/** Gives the folder that the records will be in, and the command and variables that lead to the hooks. */
export const placeHooks = Effect.fnUntraced(function* (
  request: HookRequest,
  { command, env }: { command: ValidatorConfig["command"]; cwd: string; env: Variables },
) {
  const files = yield* Files;
  const folder = yield* scratchFolder("run");
  const preload = `--require ${JSON.stringify(join(folder, "preload.cjs"))}`;
  const texts = { ...HOOK_FILES, "request.json": JSON.stringify({ ...request, preload }) };
  for (const [name, text] of Object.entries(texts)) yield* files.write(join(folder, name), text, { fsync: false });
  const hooked: Variables = {
    ...env,
    NODE_OPTIONS: joined(" ", preload, env.NODE_OPTIONS),
    PYTHONPATH: joined(delimiter, folder, env.PYTHONPATH),
  };
  return { folder, command, env: hooked };
});
