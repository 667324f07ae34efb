// A project may lie in a folder that an outer repository ignores. That repository sees none of its files, so the
// project is a workspace of its own, without git.
import * as Effect from "effect/Effect";
import { limits } from "../domain/limits.ts";
import { cacheOf } from "../platform/caches.ts";
import { exists, Files } from "../platform/files.ts";
import { Git } from "../platform/git.ts";
import { isRebuildable, isUnwatched } from "../analysis/file-names.ts";
import { anythingIn, ignoredAmong, withPersonalRules } from "./git/ignored.ts";
import { ancestors, relativeInside } from "../domain/paths.ts";

const MANIFEST =
  /^(?:(?:package|composer|deno)\.json|(?:pyproject|Cargo)\.toml|setup\.py|requirements\.txt|go\.mod|Gemfile|Makefile|pom\.xml|build\.gradle(?:\.kts)?|CMakeLists\.txt|mix\.exs)$/;

const isUnseen = Effect.fnUntraced(function* (repository: string, folder: string) {
  const args = ["--literal-pathspecs", "ls-files", "--cached", "--others", "--exclude-standard", "--", folder];
  return (yield* (yield* Git).answer(repository, yield* withPersonalRules(repository, args))) === "";
});

const find = Effect.fnUntraced(function* (repository: string, start: string) {
  const files = yield* Files;
  const above = ancestors(start);
  const ignored = yield* ignoredAmong(repository, above.map(anythingIn));
  const folders = above.filter((folder) => ignored.has(anythingIn(folder)));
  const having = (isMarker: (name: string) => boolean) =>
    Effect.filter(folders, (folder) =>
      Effect.map(files.list(`${repository}/${folder}`), (names = []) => names.some(isMarker)),
    );

  const [known] = yield* having((name) => name === ".gravitas");
  if (known !== undefined) return known;
  // An agent that looks into its own project's `dist`, `node_modules` or `logs` has not left that project.
  const isOuterProject = yield* exists(`${repository}/.gravitas`);
  if (isUnwatched(start) || (isOuterProject && isRebuildable(start))) return undefined;
  const outermost = (yield* having((name) => MANIFEST.test(name))).at(-1);
  return outermost ?? (isOuterProject ? undefined : folders[0]);
});

const REMEMBERED_MS = 5000;
/** A host that was started below the top of a repository names that folder in every hook. */
const recentAnswers = cacheOf<{ readonly project: string | undefined; readonly at: number }>(limits.cachedWorkspaces);

/** The project that holds a folder, where the repository around it ignores that whole project. */
export const ignoredProject = Effect.fnUntraced(
  function* (repository: string, folder: string) {
    const recent = yield* recentAnswers;
    const remembered = recent.get(folder);
    if (remembered && Math.abs(Date.now() - remembered.at) <= REMEMBERED_MS) return remembered.project;
    const found = yield* find(repository, relativeInside(repository, folder) ?? ".");
    const project = found !== undefined && (yield* isUnseen(repository, found)) ? `${repository}/${found}` : undefined;
    recent.set(folder, { project, at: Date.now() });
    return project;
  },
  // Where git cannot say, the repository around the folder stays the workspace.
  Effect.catchTag(["FileError", "GitError"], () => Effect.undefined),
);
