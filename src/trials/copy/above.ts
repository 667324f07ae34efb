// Tools look for packages and settings in the folders above a project. The copy must find there what the tree finds.
import { dirname, join } from "node:path";
import { entriesByName } from "./items.ts";
import { isWithin } from "./places.ts";

const INHERITED =
  /^(?:node_modules|package\.json|[tj]sconfig(?:\.\w+)?\.json|(?:babel|postcss|eslint|prettier|vite|vitest|jest)\.config\.\w+|\.(?:babelrc|eslintrc|mocharc|prettierrc|postcssrc|browserslistrc)(?:\.\w+)?|pytest\.ini|tox\.ini|setup\.cfg|pyproject\.toml|conftest\.py|\.?ruff\.toml|uv\.toml|rust-toolchain(?:\.toml)?|\.(?:nvmrc|node-version|python-version|ruby-version|tool-versions)|\.?mise\.toml)$/;

/** These list projects by path, so they can mislead a copy and cannot serve one. */
const WORKSPACE_LISTS = ["Cargo.toml", "go.work", "go.mod", "pnpm-workspace.yaml"];

/** Nearest first. */
export const foldersAbove = (path: string): Array<string> =>
  dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];

const aboveOnly = (path: string, other: string) => foldersAbove(path).filter((folder) => !isWithin(folder, other));

/** Whether a copy in `holder` would find something above it that the tree does not. Blocking. */
export const wouldInheritMore = (holder: string, root: string): boolean =>
  aboveOnly(holder, root).some((folder) =>
    [...entriesByName(folder).keys()].some((name) => INHERITED.test(name) || WORKSPACE_LISTS.includes(name)),
  );

export interface FolderAbove {
  readonly real: string;
  readonly inherited: ReadonlyArray<string>;
}

/** The folders above the tree that a copy in `holder` needs a likeness of, from the top. There is always the parent. Blocking. */
export const foldersToImitate = (root: string, holder: string): Array<FolderAbove> => {
  const folders = aboveOnly(root, holder).map((real) => ({
    real,
    inherited: [...entriesByName(real).keys()].filter((name) => INHERITED.test(name) && join(real, name) !== root),
  }));
  const needed = folders.slice(0, folders.findLastIndex(({ inherited }) => inherited.length > 0) + 1);
  return needed.length > 0 ? needed.reverse() : [{ real: dirname(root), inherited: [] }];
};
