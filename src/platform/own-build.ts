// The running build, as effects. `bundle.ts` cannot hold these, since start-up loads that without Effect.
import * as Effect from "effect/Effect";
import { join } from "node:path";
import { FileError } from "../domain/problem.ts";
import { BUNDLE_FILES, bundleFolder, CLI_FILE, thisBuild } from "./bundle.ts";
import { attempt, Files } from "./files.ts";

export const ownBuild = attempt("read", bundleFolder, thisBuild);

export interface BundleFile {
  readonly path: string;
  readonly content: Buffer;
  readonly mode: number;
}

/** The running bundle's files, as they would lie in `folder`. Running `gravitas.js` there runs this Gravitas. */
export const bundleFilesIn = Effect.fnUntraced(function* (folder: string) {
  const files = yield* Files;
  const copies: Array<BundleFile> = [];
  for (const name of BUNDLE_FILES) {
    const source = join(bundleFolder, name);
    const content = yield* files.readBytes(source);
    if (content === undefined) {
      return yield* new FileError({ message: `${source} is missing.`, next: "Install Gravitas again." });
    }
    copies.push({ path: join(folder, name), content, mode: name === CLI_FILE ? 0o755 : 0o644 });
  }
  return copies;
});
