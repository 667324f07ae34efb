import * as Effect from "effect/Effect";
import { CONFIG_PATH } from "../../domain/config.ts";
import { Refusal } from "../../domain/problem.ts";
import { commandLine } from "../../domain/text.ts";
import { decodeText, Files } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { parseConfig } from "../../project/config.ts";
import { hasGit } from "./repository.ts";

/** A change and the branch that it is for, pinned to commit ids. Rules come from `tip`, changes from `fork`. */
export interface BranchComparison {
  readonly root: string;
  readonly base: string;
  /** What is checked out: its name, or the start of its id. */
  readonly branch: string;
  readonly tip: string;
  readonly fork: string;
  readonly head: string;
}

const commitOf = (root: string, ref: string) =>
  Git.use((git) => git.answer(root, ["rev-parse", "--verify", "-q", "--end-of-options", `${ref}^{commit}`]));

const UNSHALLOW = "Run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`.";

/** Suggests a name that this clone does have, or else how to fetch the one that was given. */
const adviceOnUnknown = Effect.fnUntraced(function* (root: string, base: string, isShallow: boolean) {
  const branch = base.replace(/^origin\//, "");
  const passing = (name: string) => `pass \`${commandLine(["--base", name])}\``;
  if (/[~^]/.test(base)) return isShallow ? UNSHALLOW : "Check the name: `git log --oneline` lists the commits.";
  const isThere = (name: string) => Effect.map(commitOf(root, name), Boolean);
  const [respelled] = yield* Effect.filter([`origin/${branch}`, branch], isThere);
  if (respelled !== undefined) return `It has ${respelled}, so ${passing(respelled)}.`;
  const [usual] = yield* Effect.filter(["main", "master", "origin/HEAD"], isThere);
  const fetch = commandLine(["git", "fetch", "origin", `${branch}:refs/remotes/origin/${branch}`]);
  const check = usual === undefined ? "Check the name" : `Check the name (this clone has ${usual})`;
  return `${check}, or run \`${fetch}\` and ${passing(`origin/${branch}`)}.`;
});

/** With `mayBeShallow`, a shallow clone will do if it reaches back to the merge base. */
export const compareWith = Effect.fnUntraced(function* (root: string, base: string, { mayBeShallow = false } = {}) {
  const git = yield* Git;
  if (!(yield* hasGit(root))) {
    const message = `${root} is not a git repository.`;
    return yield* new Refusal({ message, next: "Run this in a clone of the project." });
  }
  const head = yield* commitOf(root, "HEAD");
  if (head === undefined) {
    const next = "Commit the project as it was before the change, then pass `--base HEAD`.";
    return yield* new Refusal({ message: `${root} has no commit to compare with.`, next });
  }
  const isShallow = (yield* git.answer(root, ["rev-parse", "--is-shallow-repository"])) === "true";
  const tooShallow = { message: "This clone is shallow, so what the change holds cannot be told.", next: UNSHALLOW };
  if (isShallow && !mayBeShallow) return yield* new Refusal(tooShallow);
  const tip = yield* commitOf(root, base);
  if (tip === undefined) {
    const message = `The base ${base} is not a commit in this ${isShallow ? "shallow " : ""}clone.`;
    return yield* new Refusal({ message, next: yield* adviceOnUnknown(root, base, isShallow) });
  }
  const fork = yield* git.answer(root, ["merge-base", tip, head]);
  if (fork === undefined) {
    const next = "Pass the branch that this change is for as --base.";
    return yield* new Refusal(
      isShallow ? tooShallow : { message: `HEAD and ${base} have no history in common.`, next },
    );
  }
  const branch = (yield* git.answer(root, ["branch", "--show-current"])) || head.slice(0, 12);
  return { root, base, branch, tip, fork, head } satisfies BranchComparison;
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

const quotedForGit = (path: string) =>
  `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r")}"\n`;

/** The ids that files get when they are committed, after git has converted their line ends. */
export const committedIds = Effect.fnUntraced(function* (root: string, paths: ReadonlyArray<string>) {
  if (paths.length === 0) return new Map<string, string>();
  const output = yield* (yield* Git).output(root, ["hash-object", "--stdin-paths"], paths.map(quotedForGit).join(""));
  const ids = output.toString().split("\n");
  return new Map(paths.map((path, index) => [path, ids[index] ?? ""]));
});
