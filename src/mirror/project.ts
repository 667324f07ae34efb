import * as Effect from "effect/Effect";
import { Refusal } from "../domain/problem.ts";
import { Environment } from "../platform/environment.ts";
import { Git } from "../platform/git.ts";

/** An id that every clone shares: the repository's first commit, unless the person names another. */
export const projectId = Effect.fnUntraced(function* (root: string, named: string | undefined) {
  const given = named || (yield* Environment).GRAVITAS_PROJECT;
  if (given) return given;

  const git = yield* Git;
  const first = yield* git.answer(root, ["rev-list", "--first-parent", "--max-parents=0", "HEAD"]);
  // A shallow clone's oldest commit only looks like the first, and would file its ledgers under another project.
  const isShallow = (yield* git.answer(root, ["rev-parse", "--is-shallow-repository"])) === "true";
  if (first && !isShallow) return first;
  return yield* new Refusal({
    message: `A project is known by its first commit, and ${root} ${isShallow ? "is a shallow clone" : "has none"}.`,
    next: "Pass --project ID, or set GRAVITAS_PROJECT. `gravitas team status` shows the id in a full clone.",
  });
});
