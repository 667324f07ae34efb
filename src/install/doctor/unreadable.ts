import * as Effect from "effect/Effect";
import { someOf } from "../../domain/text.ts";
import { attempt, isReadable, linkStatOf } from "../../platform/files.ts";
import { isUnwatched } from "../../analysis/file-names.ts";
import { ignoredAmong } from "../../observe/git/ignored.ts";
import { foldersIn, listFiles } from "../../observe/tree/listing.ts";
import { warn } from "./finding.ts";

const holdsWork = (folder: string) => !isUnwatched(folder) && !/(?:^|\/)\.(?:git|gravitas)$/.test(folder);

/** The folders that may not be listed or entered. It goes a level at a time, so as to pass over the ignored ones. */
const shutFolders = Effect.fnUntraced(function* (root: string) {
  const shut: Array<string> = [];
  for (let level = [""]; level.length > 0;) {
    const all = yield* attempt("list", root, () => level.flatMap((folder) => foldersIn(root, folder)));
    const inner = all.filter(holdsWork).map((path) => `${path}/`);
    const ignored = yield* ignoredAmong(root, inner);
    const watched = inner.filter((folder) => !ignored.has(folder));
    level = watched.filter((folder) => isReadable(`${root}/${folder}.`));
    shut.push(...watched.filter((folder) => !isReadable(`${root}/${folder}.`)));
  }
  return shut;
});

export const checkReadable = Effect.fnUntraced(function* (root: string) {
  const folders = yield* shutFolders(root);
  const isShut = (path: string) => !isReadable(`${root}/${path}`) && linkStatOf(`${root}/${path}`)?.isFile();
  const files = (yield* listFiles(root))
    .map(({ path }) => path)
    .filter((path) => !folders.some((folder) => path.startsWith(folder)) && isShut(path));
  if (folders.length + files.length === 0) return [];
  const detail = `This user may not read ${someOf([...folders, ...files])}, so no verdict covers what is in there.`;
  return [warn("files", detail, "Make that readable, or add it to .gitignore.")];
});
