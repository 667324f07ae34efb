import * as Effect from "effect/Effect";
import { withForwardSlashes } from "../domain/globs.ts";
import { InvalidInput } from "../domain/problem.ts";
import { commandLine } from "../domain/text.ts";
import { exists, realHome, realPath } from "../platform/files.ts";
import { absolutePath, recordedPath, withSlashes } from "../domain/paths.ts";

const FROM_CWD = /^\.\.?(?:\/|$)/;
/** A comma that no glob's brackets explain. */
const LIST = /^[^{[(]*,[^{[(]*$/;

/**
 * Scope entries as the contract holds them: real paths in the recorded form. They are relative to the workspace's
 * root, except that one which starts with `./` or `../` is relative to `cwd`.
 */
export const scopeEntries = Effect.fnUntraced(function* (entries: ReadonlyArray<string>, root: string, cwd: string) {
  const home = yield* realHome;
  return yield* Effect.forEach(
    entries,
    Effect.fnUntraced(function* (typed) {
      const negation = typed.trim().startsWith("!") ? "!" : "";
      const entry = withForwardSlashes(withSlashes(typed.trim().slice(negation.length)));
      if (entry === "")
        return yield* new InvalidInput({
          message: "A scope entry is empty.",
          next: "Give a file, a folder or a glob.",
        });
      const real = yield* realPath(absolutePath(entry, FROM_CWD.test(entry) ? cwd : root, home));
      if (LIST.test(entry) && !(yield* exists(real))) {
        const flags = entry.split(",").flatMap((part) => ["--scope", part.trim()]);
        const message = `The scope entry ${entry} looks like a list, and no file has that name.`;
        return yield* new InvalidInput({ message, next: `Give each place by itself: ${commandLine(flags)}` });
      }
      const folderGlob = entry.endsWith("/") && entry.includes("*") ? "/" : "";
      return negation + recordedPath(real, { root, home }) + folderGlob;
    }),
  );
});
