import * as Effect from "effect/Effect";
import { join } from "node:path";
import { plainText } from "../analysis/manifests.ts";
import { LAUNCHERS } from "../analysis/scripts/recipes.ts";
import { Environment } from "../platform/environment.ts";
import { Files, orIfUnreadable } from "../platform/files.ts";
import { programPath } from "../platform/programs.ts";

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
  /** Whether a program is installed, or is an executable file of the folder. */
  readonly canRun: (program: string) => boolean;
}

const LISTED_FOLDERS =
  /^(?:tests?|spec|checks?|requirements|scripts?|bin|ci|\.?venv|\.?mise|\.config(?:\/mise)?|tests?\/[^./]+)$/;
const MANIFESTS =
  /^(?:(?:package|composer|turbo|deno)\.jsonc?|(?:jest|vite|vitest)\.config\.\w+|go\.work|pnpm-workspace\.yaml|(?:pyproject|Cargo)\.toml|setup\.(?:cfg|py)|tox\.ini|Pipfile|requirements.*\.txt|Gemfile|Rakefile)$/;
const isManifest = (name: string) => MANIFESTS.test(name) || LAUNCHERS.some(({ files }) => files.includes(name));

/** Such as `smoke_test.py`, `run_tests.sh` and `scripts/test`. */
export const TEST_SCRIPT =
  /^(?:(?:tests?|scripts?|bin|ci)\/)?(?:(?:[\w-]+[._-]|run|smoke|self)?tests?|smoke|test[_-][\w-]+|(?<=^tests?\/)run)(?:\.(?:py|[cm]?js|rb|sh))?$/i;
const SHELL_SCRIPT = /\.sh$|^(?:scripts?|ci)\/[\w-]+$/;
const MOST_SCRIPTS = 100;

export const PYTHON_TEST = /(?:^|\/)test[^/]*\.py$/;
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
  const scripts = entries.filter((name) => TEST_SCRIPT.test(name) || SHELL_SCRIPT.test(name)).slice(0, MOST_SCRIPTS);
  for (const name of [...entries.filter(isManifest), ...samples, ...scripts]) {
    const text = yield* files.readText(join(root, path, name)).pipe(orIfUnreadable(undefined));
    texts.set(name, text && plainText(text));
  }
  const variables = yield* Environment;

  return {
    path,
    entries,
    find: (...names) => names.find((name) => entries.includes(name)),
    text: (name) => texts.get(name) ?? "",
    canRun: (program) => programPath(program, join(root, path), variables) !== undefined,
  } satisfies Folder;
});
