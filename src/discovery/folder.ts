import * as Effect from "effect/Effect";
import { join } from "node:path";
import { Files, orIfUnreadable } from "../platform/files.ts";

/** What discovery knows of one folder. Reading it first keeps every detector a pure function. */
export interface Folder {
  /** Relative to the workspace. The root is "". */
  readonly path: string;
  /** Its entries, and those of its test and tool folders, such as `tests/test_cart.py`. */
  readonly entries: ReadonlyArray<string>;
  /** The first of these that it has. */
  readonly find: (...names: Array<string>) => string | undefined;
  /** The content of a manifest, or "" without one. */
  readonly text: (name: string) => string;
}

const LISTED_FOLDERS = /^(?:tests?|spec|requirements|\.?venv|tests?\/[^./]+)$/;
const MANIFESTS =
  /^(?:(?:package|composer|turbo|deno)\.jsonc?|(?:jest|vite|vitest)\.config\.\w+|go\.work|pnpm-workspace\.yaml|(?:pyproject|Cargo)\.toml|setup\.(?:cfg|py)|tox\.ini|Pipfile|requirements.*\.txt|Gemfile|Rakefile|(?:GNUm|M|m)akefile)$/;
const PYTHON_TEST = /(?:^|\/)test[^/]*\.py$/;
const PYTHON_SAMPLES = 3;

export const readFolder = Effect.fnUntraced(function* (root: string, path: string) {
  const files = yield* Files;
  // A folder or file that cannot be read shows no check.
  const list = (folder: string) => files.list(join(root, path, folder)).pipe(orIfUnreadable(undefined));

  const entries = (yield* list(".")) ?? [];
  // The loop also comes to the entries that it adds, such as `tests/unit`.
  for (const folder of entries) {
    if (LISTED_FOLDERS.test(folder)) for (const name of (yield* list(folder)) ?? []) entries.push(`${folder}/${name}`);
  }
  entries.sort();

  const texts = new Map<string, string | undefined>();
  const samples = entries.filter((name) => PYTHON_TEST.test(name)).slice(0, PYTHON_SAMPLES);
  for (const name of [...entries.filter((entry) => MANIFESTS.test(entry)), ...samples]) {
    texts.set(name, yield* files.readText(join(root, path, name)).pipe(orIfUnreadable(undefined)));
  }

  return {
    path,
    entries,
    find: (...names) => names.find((name) => entries.includes(name)),
    text: (name) => texts.get(name) ?? "",
  } satisfies Folder;
});
