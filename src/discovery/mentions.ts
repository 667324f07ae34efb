import * as Effect from "effect/Effect";
import { GitError } from "../domain/problem.ts";
import { Git } from "../platform/git.ts";

/** A line that holds one of the search words. */
export interface Mention {
  readonly path: string;
  readonly line: string;
}

const PLAIN_OUTPUT = ["-z", "--no-color", "--no-line-number", "--no-column"];
const FOUND_NOTHING = 1;

/** Searches the text files for all the words at once. `options` are further arguments of `git grep`. */
export const findMentions = Effect.fnUntraced(function* (root: string, words: Array<string>, options: Array<string>) {
  const args = ["grep", ...PLAIN_OUTPUT, "-IF", "-f", "-", ...options];
  const { exitCode, stdout, stderr } = yield* (yield* Git).run(root, args, words.join("\n"));
  if (exitCode > FOUND_NOTHING) {
    const message = `git grep failed in ${root}: ${stderr.trim()}`;
    return yield* new GitError({ message, next: "Fix what git reports." });
  }
  return Array.from(new Set(stdout.toString().split("\n")), (record): Mention => {
    const [path = "", line = ""] = record.split("\0");
    return { path, line };
  });
});
