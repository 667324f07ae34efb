// All that a harvest asks of the source repository. Every command here only reads.
import * as Effect from "effect/Effect";
import { InvalidInput } from "../../domain/problem.ts";
import { Files } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { parseChanges } from "../tasks/store.ts";
import type { Commit } from "./draft.ts";

/** A task file is made to be shared, and a remote's URL may hold a token. */
const withoutCredentials = (url: string) => url.replace(/(?<=^[\w+]+:\/\/)[^/]*@/, "").replace(/\?.*/, "");

export const locateRepository = Effect.fnUntraced(function* (path: string) {
  const git = yield* Git;
  const isFolder = (yield* (yield* Files).stat(path))?.isDirectory();
  const gitFolder = isFolder ? yield* git.answer(path, ["rev-parse", "--absolute-git-dir"]) : undefined;
  if (gitFolder === undefined) {
    return yield* new InvalidInput({
      message: `${path} is not a git repository.`,
      next: "Give --repo a clone's folder.",
    });
  }
  const root = (yield* git.answer(path, ["rev-parse", "--show-toplevel"])) || gitFolder;
  const remote = yield* git.answer(root, ["config", "--get", "remote.origin.url"]);
  return { root, origin: remote ? withoutCredentials(remote) : root };
});

/** The commits that have exactly one parent, newest first. */
export const commitIds = Effect.fnUntraced(function* (root: string, range: string) {
  const args = ["rev-list", "--min-parents=1", "--max-parents=1", "--end-of-options", range, "--"];
  return (yield* (yield* Git).output(root, args)).toString().split("\n").slice(0, -1);
});

export const readCommit = Effect.fnUntraced(function* (root: string, id: string) {
  const args = ["diff-tree", "-r", "-z", "--always", "--name-status", "--no-renames", "--format=%P%n%cI%n%B", id];
  const output = (yield* (yield* Git).output(root, args)).toString();
  const headerEnd = output.indexOf("\0");
  const [parent = "", date = "", ...message] = output.slice(0, headerEnd).split("\n");
  const commit: Commit = {
    id,
    parent,
    date,
    message: message.join("\n"),
    changes: parseChanges(output.slice(headerEnd)),
  };
  return commit;
});
