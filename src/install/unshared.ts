// The files of a set-up that git would leave out of a commit, so that teammates never get them.
import * as Effect from "effect/Effect";
import { relative, sep } from "node:path";
import { someOf } from "../domain/text.ts";
import { isEnforcing } from "../managed-files/managed-file.ts";
import { hasGit } from "../observe/git/repository.ts";
import { Git } from "../platform/git.ts";
import type { InitPlan } from "./init.ts";

export const unsharedLines = Effect.fnUntraced(function* ({ options: { root, global }, changes }: InitPlan) {
  const paths = changes
    .filter((change) => change.action === "create" && (isEnforcing(change) || change.part === "config"))
    .map(({ path }) => relative(root, path).replaceAll(sep, "/"))
    .filter((path) => !path.startsWith("..") && !path.endsWith(".gitignore"));
  if (global || paths.length === 0 || !(yield* hasGit(root))) return [];
  const ignored = (yield* (yield* Git).answer(root, ["check-ignore", "--", ...paths]))?.split("\n");
  if (ignored === undefined) return [];
  return [`Git ignores ${someOf(ignored)}. To give your team this set-up, run: git add --force ${ignored.join(" ")}`];
});
