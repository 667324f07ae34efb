import * as Effect from "effect/Effect";
import { CONFIG_PATH } from "../../domain/config.ts";
import { Refusal } from "../../domain/problem.ts";
import { commandLine } from "../../domain/text.ts";
import { decodeText, Files } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { parseConfig } from "../../project/config.ts";

/** A change and the branch that it is for, pinned to commit ids. Rules come from `tip`, changes from `fork`. */
export interface BranchComparison {
  readonly root: string;
  readonly base: string;
  readonly tip: string;
  readonly fork: string;
  readonly head: string;
}

export const compareWith = Effect.fnUntraced(function* (root: string, base: string) {
  const git = yield* Git;
  const commitOf = (ref: string) =>
    git.answer(root, ["rev-parse", "--verify", "-q", "--end-of-options", `${ref}^{commit}`]);
  const head = yield* commitOf("HEAD");
  if (head === undefined) {
    const message = `${root} is not a git repository with a commit.`;
    return yield* new Refusal({ message, next: "Run this in a clone of the project." });
  }
  if ((yield* git.answer(root, ["rev-parse", "--is-shallow-repository"])) === "true") {
    const next = "Run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`.";
    return yield* new Refusal({ message: "This clone is shallow, so what the change holds cannot be told.", next });
  }
  const tip = yield* commitOf(base);
  if (tip === undefined) {
    const branch = base.replace(/^origin\//, "");
    const fetch = commandLine(["git", "fetch", "origin", `${branch}:refs/remotes/origin/${branch}`]);
    const next = `Check the name, or run \`${fetch}\` and pass \`${commandLine(["--base", `origin/${branch}`])}\`.`;
    return yield* new Refusal({ message: `The base ${base} is not a commit in this clone.`, next });
  }
  const fork = yield* git.answer(root, ["merge-base", tip, head]);
  if (fork === undefined) {
    const next = "Pass the branch that this change is for as --base.";
    return yield* new Refusal({ message: `HEAD and ${base} have no history in common.`, next });
  }
  return { root, base, tip, fork, head } satisfies BranchComparison;
});

export interface GitChange {
  readonly path: string;
  readonly kind: "added" | "modified" | "deleted";
  /** Git's mode and object id on each side. Both are zeros for no file, and so is the id of an unstaged one. */
  readonly before: { readonly mode: string; readonly id: string };
  readonly after: { readonly mode: string; readonly id: string };
}

/** No setting or attribute of the repository may hide a change, or run a program. */
export const PLAIN_DIFF = ["diff", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=untracked"];

const KINDS: Readonly<Record<string, GitChange["kind"]>> = { A: "added", D: "deleted" };

/** `sides` are the arguments of `git diff`. A rename is a deletion and an addition, so its old name is seen. */
export const changesBetween = Effect.fnUntraced(function* (root: string, sides: ReadonlyArray<string>) {
  const args = [...PLAIN_DIFF, "--raw", "-z", "--no-renames", "--no-abbrev", ...sides, "--"];
  const records = yield* (yield* Git).records(root, args);
  const changes: Array<GitChange> = [];
  for (let index = 0; index < records.length; index += 2) {
    const [header = "", path = ""] = records.slice(index, index + 2);
    const [oldMode = "", newMode = "", oldId = "", newId = "", status = ""] = header.slice(1).split(" ");
    const kind = KINDS[status] ?? "modified";
    changes.push({ path, kind, before: { mode: oldMode, id: oldId }, after: { mode: newMode, id: newId } });
  }
  return changes;
});

/** Each change's text before and after, with LF line ends, in two calls to git however many there are. */
export const textsOf = Effect.fnUntraced(function* (
  root: string,
  changes: ReadonlyArray<GitChange>,
  { onDisk = false } = {},
) {
  const [git, files] = [yield* Git, yield* Files];
  const blobsOn = (side: "before" | "after") =>
    git.blobs(
      root,
      changes.map((change) => change[side].id),
    );
  const before = yield* blobsOn("before");
  const after = yield* onDisk
    ? Effect.forEach(changes, ({ path }) => files.readBytes(`${root}/${path}`))
    : blobsOn("after");
  const text = (bytes: Buffer | undefined) => bytes && decodeText(bytes).replaceAll("\r\n", "\n");
  return changes.map(({ path }, index) => ({ path, before: text(before[index]), after: text(after[index]) }));
});

/** Stands for git's index wherever a commit id is expected, as in `:path`. */
export const INDEX = "";

/** The mode and object id of each file at or under `paths`, in a commit or the index. With no paths, of every file. */
export const filesAt = Effect.fnUntraced(function* (root: string, commit: string, paths: ReadonlyArray<string> = []) {
  const list = commit === INDEX ? ["ls-files", "-sz"] : ["ls-tree", "-rz", commit];
  const records = yield* (yield* Git).records(root, [...list, "--", ...paths]);
  return new Map(
    records.map((record) => {
      const [, mode = "", id = "", path = ""] = /^(\d+) (?:[a-z]+ )?([0-9a-f]+)(?: \d)?\t(.*)$/s.exec(record) ?? [];
      return [path, { mode, id }];
    }),
  );
});

/** The base's config. A change cannot bring its own rules. */
export const baseConfig = Effect.fnUntraced(function* ({ root, base, tip }: BranchComparison) {
  const [bytes] = yield* (yield* Git).blobs(root, [`${tip}:${CONFIG_PATH}`]);
  return yield* parseConfig(bytes ? decodeText(bytes) : "{}", `${base}:${CONFIG_PATH}`);
});
