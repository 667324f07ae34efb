import * as Effect from "effect/Effect";
import { InvalidInput } from "../domain/problem.ts";
import { Files, realHome, realPath } from "../platform/files.ts";
import { absolutePath, relativeInside, withSlashes } from "../domain/paths.ts";

/** Files that someone typed, from the current folder or else from the workspace's root, as workspace paths. */
export const namedFiles = Effect.fnUntraced(function* (typed: ReadonlyArray<string>, root: string) {
  const [files, home] = [yield* Files, yield* realHome];
  const locate = Effect.fnUntraced(function* (name: string) {
    for (const folder of [withSlashes(process.cwd()), root]) {
      const real = yield* realPath(absolutePath(name, folder, home));
      const path = relativeInside(root, real);
      if (path !== undefined && (yield* files.stat(real))?.isFile()) return path;
    }
    return yield* new InvalidInput({
      message: `${name} is not a file in ${root}.`,
      next: "Name one of the workspace's files.",
    });
  });
  return [...new Set(yield* Effect.forEach(typed, locate))];
});

export const notBlank = (name: string, ...texts: ReadonlyArray<string>) =>
  texts.every((text) => text.trim() !== "")
    ? Effect.void
    : Effect.fail(new InvalidInput({ message: `${name} is empty.`, next: "Give it a value." }));

/** `--host auto` is the same as naming none. */
export const namedHosts = (hosts: ReadonlyArray<string>) => hosts.filter((host) => host !== "auto");
