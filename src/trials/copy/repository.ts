import * as Effect from "effect/Effect";
import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { hasGit } from "../../observe/git/repository.ts";
import { attempt } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { reachable } from "./places.ts";

/** How files are read, and who commits. Remotes, hooks and the path of the working tree stay behind. */
const SETTINGS = String.raw`^(core\.(filemode|autocrlf|eol|ignorecase|symlinks|precomposeunicode)|extensions\.objectformat|user\.(name|email))$`;
const COPIED = ["index", "shallow", "info/exclude"];

const configFrom = (listed: string): string => {
  const settings = Array.from(listed.matchAll(/^(\w+)\.(\w+) (.*)$/gm), ([, section, key, value]) => {
    return `[${section}]\n\t${key} = ${JSON.stringify(value)}\n`;
  });
  return `[core]\n\trepositoryformatversion = 1\n[gc]\n\tauto = 0\n${settings.join("")}`;
};

/**
 * Gives the copy a repository of its own, for suites that ask git for the root or the version. It reads the real
 * objects where they are, and writes only to itself.
 */
export const addRepository = Effect.fnUntraced(function* (root: string, folder: string) {
  if (!(yield* hasGit(root))) return;
  const git = yield* Git;
  const ask = (...args: Array<string>) => git.answer(root, args);
  const [places, refs, settings, branch] = yield* Effect.all(
    [
      ask("rev-parse", ...["objects", ...COPIED].flatMap((name) => ["--git-path", name])),
      ask("for-each-ref", "--format=%(objectname) %(refname)"),
      ask("config", "--local", "--get-regexp", SETTINGS),
      ask("symbolic-ref", "--quiet", "HEAD"),
    ],
    { concurrency: "unbounded" },
  );
  const head = branch === undefined ? yield* ask("rev-parse", "HEAD") : `ref: ${branch}`;
  const [objects, ...copied] = places?.split("\n").map((path) => resolve(root, path)) ?? [];
  if (objects === undefined || head === undefined) return;

  yield* attempt("copy the repository of", root, () => {
    const own = (name: string) => join(folder, ".git", name);
    for (const name of ["objects/info", "refs/heads", "refs/tags", "info"])
      fs.mkdirSync(own(name), { recursive: true });
    fs.writeFileSync(own("objects/info/alternates"), `${objects}\n`);
    fs.writeFileSync(own("packed-refs"), refs ? `${refs}\n` : "");
    fs.writeFileSync(own("config"), configFrom(settings ?? ""));
    fs.writeFileSync(own("HEAD"), `${head}\n`);
    const indexFolder = dirname(copied[0] ?? objects);
    // A split index keeps most of itself in a second file.
    const shared = fs.readdirSync(indexFolder).filter((name) => name.startsWith("sharedindex."));
    for (const from of [...copied, ...shared.map((name) => join(indexFolder, name))].filter(reachable)) {
      fs.copyFileSync(from, own(COPIED[copied.indexOf(from)] ?? basename(from)), fs.constants.COPYFILE_FICLONE);
    }
  });
});
