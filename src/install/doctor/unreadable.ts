import * as Effect from "effect/Effect";
import { someOf } from "../../domain/text.ts";
import { attempt, isReadable, linkStatOf } from "../../platform/files.ts";
import { isUnwatched } from "../../policy/well-known.ts";
import { ignoredAmong } from "../../workspace/ignored.ts";
import { listFiles, walk } from "../../workspace/listing.ts";
import { warn } from "./finding.ts";

/** The folders that may not be listed or entered. It goes a level at a time, so as to pass over the ignored ones. */
const shutFolders = Effect.fnUntraced(function* (root: string) {
  const shut: Array<string> = [];
  for (let level = [""]; level.length > 0;) {
    const inner: Array<string> = [];
    const noteFolder = (path: string, isFolder: boolean) => {
      if (isFolder && !isUnwatched(path) && !/(?:^|\/)\.(?:git|gravitas)$/.test(path)) inner.push(`${path}/`);
      return true;
    };
    yield* attempt("list", root, () => level.flatMap((folder) => [...walk(root, folder, noteFolder)]));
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
