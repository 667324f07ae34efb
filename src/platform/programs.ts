import { resolve } from "node:path";
import which from "which";
import type { Variables } from "./folders.ts";

/** Where a program is, as a shell in `cwd` with these variables would find it. */
export const programPath = (name: string, cwd: string, variables: Variables): string | undefined => {
  const program = /[\\/]/.test(name) ? resolve(cwd, name) : name;
  const path = variables.PATH ?? variables.Path ?? "";
  return which.sync(program, { path, nothrow: true }) ?? undefined;
};
