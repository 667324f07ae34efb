import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, type Project } from "./project.ts";

/** The project's environment, with the built CLI on PATH as `gravitas`. */
export function withCliOnPath(shop: Project) {
  const bin = join(shop.base, "bin");
  mkdirSync(bin, { recursive: true });
  writeFileSync(join(bin, "gravitas"), `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`);
  chmodSync(join(bin, "gravitas"), 0o755);
  return { ...shop.env, PATH: `${bin}:${shop.env.PATH}` };
}
