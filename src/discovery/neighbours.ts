// Which files can change the result of a check that runs in one of several packages or projects.
import * as Effect from "effect/Effect";
import { posix } from "node:path";
import { Git } from "../platform/git.ts";
import type { Check } from "./check.ts";
import type { Folder } from "./folder.ts";
import { packageIn } from "./javascript.ts";

/** The texts by which a manifest, an import or a path would name a folder from outside it. */
const namesOf = (folder: Folder): Array<string> => {
  const { name = posix.basename(folder.path) } = packageIn(folder);
  const quoted = ['"', "'"].flatMap((quote) => [`${quote}${name}${quote}`, `${quote}${name}/`]);
  const fromRoot = folder.path.includes("/") ? folder.path : `./${folder.path}`;
  return [...quoted, `../${posix.basename(folder.path)}`, fromRoot];
};

/** Files that name every package without making one depend on another. */
const LISTS = ["*.md", "*.lock", "*-lock.*", "package.json", "pnpm-workspace.yaml", ".gravitas", ".github"];

/** Each folder that a file names, with the folder that holds the file. `undefined` where git cannot search. */
const readMentions = Effect.fnUntraced(function* (root: string, folders: ReadonlyArray<Folder>) {
  const named = folders.flatMap((folder) => namesOf(folder).map((name) => ({ name, folder })));
  const search = ["grep", "--untracked", "-I", "-z", "-o", "-F", "--no-line-number", "--no-column", "--no-color"];
  const args = [...search, "-f", "-", "--", ".", ...LISTS.map((glob) => `:!${glob}`)];
  const patterns = named.map(({ name }) => `${name}\n`).join("");
  const result = yield* Effect.catchTag((yield* Git).run(root, args, patterns), "GitError", () => Effect.undefined);
  if (result === undefined || result.exitCode > 1) return undefined;
  const lines = new Set(result.stdout.toString().split("\n"));
  return [...lines].flatMap((line) => {
    const [file = "", text = ""] = line.split("\0");
    const from = folders.find(({ path }) => file.startsWith(`${path}/`));
    return named.filter(({ name }) => text.includes(name)).map(({ folder }) => ({ from, to: folder }));
  });
});

/**
 * Gives each check that runs in one of the `folders` its `inputs`: every file, less the neighbours that nothing within
 * its reach names. Files that are in none of the folders are within the reach of all.
 */
export const withInputs = Effect.fnUntraced(function* (
  root: string,
  folders: ReadonlyArray<Folder>,
  checks: ReadonlyArray<Check>,
) {
  const isNeeded = folders.length > 1 && checks.some(({ cwd, adopted }) => cwd !== undefined && adopted);
  const mentions = isNeeded ? yield* readMentions(root, folders) : undefined;
  return checks.map((check): Check => {
    const own = folders.find(({ path }) => path === check.cwd);
    if (own === undefined || mentions === undefined) return check;
    const reached = new Set([own, undefined]);
    for (const each of reached) {
      for (const { from, to } of mentions) if (from === each) reached.add(to);
    }
    const unrelated = folders.filter((folder) => !reached.has(folder)).map(({ path }) => `!${path}`);
    return unrelated.length > 0 ? { ...check, inputs: [...(check.inputs ?? ["**"]), ...unrelated] } : check;
  });
});
