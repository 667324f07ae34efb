import { posix } from "node:path";
import type { Weakening } from "../../domain/verdict.ts";
import { either } from "./languages/language.ts";
import { MALFORMED, OWN_SCRIPT, settingsOf } from "./runner-config.ts";

export interface ChangedFile {
  readonly path: string;
  /** Absent when the file is new. */
  readonly before?: string;
  /** Absent when the file is deleted. */
  readonly after?: string;
}

const MANIFEST =
  /(?:^|\/)(?:package\.json|composer\.json|pyproject\.toml|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?)$/;

/** In a setting that is new, what chooses tests or forgives failures. */
const NARROWS = new RegExp(
  either(
    /ignore|exclu|skip|deselect|include|filter|grep|pattern|match|regex|"?spec"?:|roots?\b|dry-?run|passWithNoTests/,
    /testpaths|python_(?:files|classes|functions)|norecurse|addopts|pytest_/,
    /--tag|--example|<test(?:suite)?\b|default-members/,
    /exit|shell|makeflags|node-options/,
    /(?:enabled|tests?|strict\w*|\bno\w+|checkJs|fail\w*)\W{0,4}false/,
  ),
  "i",
);

const PLACEHOLDER = /no test specified/;

/** `a` became `a && b`: all that had to pass still has to. */
const onlyAddsSteps = (before: string, after: string) =>
  after.startsWith(`${before} && `) && !/[|;\n]|(?<!&)&(?!&)/.test(after.slice(before.length));

const isHarmless = (setting: string, before: string | undefined, after: string | undefined): boolean => {
  if (before === after || PLACEHOLDER.test(before ?? "")) return true;
  if (after === undefined) return setting === MALFORMED;
  if (before !== undefined) return onlyAddsSteps(before, after);
  // A new script runs only if a changed one calls it, or if it is the hook of an old one.
  if (/^the ".*" (?:script|target)$/.test(setting)) return !/^the "(?:pre|post)/.test(setting);
  return setting === OWN_SCRIPT || !NARROWS.test(`${setting} ${after}`);
};

const verbFor = (before: string | undefined, after: string | undefined) => {
  if (before === undefined) return "added";
  return after === undefined ? "removed" : "changed";
};

/** Changes to the scripts and settings that decide what the validators run. */
export const weakenedConfigs = (files: ReadonlyArray<ChangedFile>, words: ReadonlyArray<string>): Array<Weakening> => {
  const added = files.filter(({ before }) => before === undefined);
  const newPackages = added
    .filter(({ path }) => MANIFEST.test(path) && path.includes("/"))
    .map(({ path }) => `${posix.dirname(path)}/`);
  const inNewPackage = ({ path, before }: ChangedFile) =>
    before === undefined && newPackages.some((folder) => path.startsWith(folder));
  const spelt = (path: string, content?: string) => JSON.stringify([...settingsOf(path, content, words)]);
  const movedWithItsPackage = ({ path, before, after }: ChangedFile) =>
    after === undefined &&
    added
      .filter((file) => inNewPackage(file) && posix.basename(file.path) === posix.basename(path))
      .some((file) => spelt(path, before) === spelt(path, file.after));

  return files
    .filter((file) => !inNewPackage(file) && !movedWithItsPackage(file))
    .flatMap(({ path, ...file }) => {
      const before = settingsOf(path, file.before, words);
      const after = settingsOf(path, file.after, words);
      return [...new Set([...before.keys(), ...after.keys()])]
        .filter((setting) => !isHarmless(setting, before.get(setting), after.get(setting)))
        .map((setting) => ({ path, reason: `${setting} ${verbFor(before.get(setting), after.get(setting))}` }));
    });
};
