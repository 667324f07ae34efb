import * as Effect from "effect/Effect";
import { delimiter } from "node:path";
import { commandLine } from "../domain/text.ts";
import { SANDBOX_CLI } from "./sandbox-cli.ts";
import { Environment } from "../platform/environment.ts";
import { Files, orIfUnreadable, realPath } from "../platform/files.ts";
import { isInside, withSlashes } from "../domain/paths.ts";
import type { CallSite } from "../observe/call/site.ts";

/** How the agent has to spell the CLI. A sandbox may hide the home folder, and with it a `gravitas` that is on PATH. */
export const cliSpelling = Effect.fnUntraced(function* ({ root, home, cwd }: Pick<CallSite, "root" | "home" | "cwd">) {
  const files = yield* Files;
  for (const folder of (yield* Environment).PATH?.split(delimiter) ?? []) {
    const path = withSlashes(`${folder}/gravitas`);
    if (!(yield* files.stat(path).pipe(orIfUnreadable(undefined)))) continue;
    if (!isInside(home, path) && !isInside(home, yield* realPath(path))) return "gravitas";
    break;
  }
  return cwd === root ? SANDBOX_CLI : commandLine([`${root}/${SANDBOX_CLI}`]);
});
