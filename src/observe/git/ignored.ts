import * as Effect from "effect/Effect";
import type { Ignore } from "ignore";
import { readFileSync } from "node:fs";
import { attempt, decodeText, Files, isReadable } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { nameOf, onDisk } from "../../platform/names.ts";
import { personalRulesPath } from "./personal-ignores.ts";
import { hasGit } from "./repository.ts";

/** The arguments that make git go by the workspace's copy of the person's global ignore file, once there is one. */
export const withPersonalRules = Effect.fnUntraced(function* (root: string, args: ReadonlyArray<string>) {
  const path = personalRulesPath(root);
  return (yield* (yield* Files).stat(path)) ? ["-c", `core.excludesFile=${path}`, ...args] : args;
});

/** The folders that hold a path, nearest first, each with its closing slash. The last is the root, which is empty. */
const foldersAbove = (path: string): Array<string> => {
  const ends = Array.from(path.slice(0, -1).matchAll(/\//g), ({ index }) => index + 1);
  return [0, ...ends].map((end) => path.slice(0, end)).reverse();
};

/** Reads `.gitignore` files in a workspace that has no repository. The matcher blocks, and a folder ends in a slash. */
export const ignoredWithoutGit = Effect.fnUntraced(function* (root: string) {
  const { default: ignore } = yield* Effect.promise(() => import("ignore"));
  const read = new Map<string, Ignore | undefined>();
  const rulesIn = (file: string) => {
    if (read.has(file)) return read.get(file);
    const text = isReadable(file) ? decodeText(readFileSync(onDisk(file))) : undefined;
    const rules = text === undefined ? undefined : ignore({ ignoreCase: false, allowRelativePaths: true }).add(text);
    read.set(file, rules);
    return rules;
  };
  return (path: string): boolean => {
    for (const folder of foldersAbove(path)) {
      const answer = rulesIn(`${root}/${folder}.gitignore`)?.test(path.slice(folder.length));
      if (answer?.ignored || answer?.unignored) return answer.ignored;
    }
    return rulesIn(personalRulesPath(root))?.ignores(path) === true;
  };
});

/** Those of the workspace's paths that an ignore rule covers, whether or not git tracks them all the same. */
export const ignoredAmong = Effect.fnUntraced(function* (root: string, paths: ReadonlyArray<string>) {
  if (paths.length === 0) return new Set<string>();
  if (!(yield* hasGit(root))) {
    const isIgnored = yield* ignoredWithoutGit(root);
    return new Set(yield* attempt("read the ignore files of", root, () => paths.filter(isIgnored)));
  }
  const args = yield* withPersonalRules(root, ["check-ignore", "--no-index", "-z", "--stdin"]);
  // Git takes a leading colon for pathspec magic.
  const { stdout } = yield* (yield* Git).run(root, args, paths.map((path) => `./${path}\0`).join(""));
  const answers = nameOf(stdout).split("\0").slice(0, -1);
  return new Set(answers.map((answer) => answer.slice("./".length)));
});

/** A path inside a folder, with a name that no rule singles out: it is ignored only if all that the folder holds is. */
export const anythingIn = (folder: string): string => `${folder}/anything-at-all`;
