// Projects inside the root's, whose tests the root's command does not run: a Go module, or a crate outside the workspace.
import * as Effect from "effect/Effect";
import { posix } from "node:path";
import { plainText } from "../analysis/manifests.ts";
import { foldersUsedBy, isFixture, isManifest, isWithin, projectOf } from "../analysis/projects/projects.ts";
import { holdsTests, stepSees } from "../analysis/projects/sight.ts";
import type { Step } from "../analysis/scripts/steps.ts";
import { programOf } from "../analysis/scripts/wrappers.ts";
import { isOneOf } from "../analysis/shell/flags.ts";
import { isAside } from "../analysis/sides.ts";
import { isRebuildable } from "../analysis/file-names.ts";
import { namesIn, orIfUnreadable, textAt } from "../platform/files.ts";
import { type Check, inFolder, isSuite } from "./check.ts";
import { type Folder, readFolder } from "./folder.ts";
import { stepsOfCommand } from "./steps.ts";

const DEEPEST = 4;
/** Discovery also runs when a task opens, so a huge tree is searched only in part. */
const MOST_LISTINGS = 2000;

const mayHoldProject = (path: string) =>
  !/(?:^|\/)_|\.|(?:^|\/)src$/.test(path) && !isRebuildable(path) && !isAside(`${path}/`) && !isFixture(`${path}/`);

/** The entries of the upper folders, nearest first. */
const upperEntries = Effect.fnUntraced(function* (root: string, top: Folder) {
  const entries = top.entries.filter((name) => !name.includes("/"));
  let listings = 0;
  // The loop also comes to the entries that it adds.
  for (const path of entries) {
    if (!mayHoldProject(path) || path.split("/").length > DEEPEST || listings++ > MOST_LISTINGS) continue;
    const names = yield* namesIn(`${root}/${path}`).pipe(orIfUnreadable([]));
    entries.push(...names.toSorted().map((name) => `${path}/${name}`));
  }
  return entries;
});

/** By manifest: a test file, and all that such a project can take from the rest of the repository, short of data. */
const KINDS: Readonly<Record<string, { sample: string; code: ReadonlyArray<string> }>> = {
  "go.mod": { sample: "any_test.go", code: ["**/*.go", "**/go.{mod,sum,work}"] },
  "Cargo.toml": { sample: "tests/any.rs", code: ["**/*.rs", "**/Cargo.{toml,lock}"] },
  "package.json": {
    sample: "any.test.js",
    code: ["**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}", "**/package.json", "*lock*"],
  },
  "pyproject.toml": { sample: "test_any.py", code: ["**/*.py", "**/pyproject.toml", "*.lock"] },
};

/** Such a step starts the scripts of other packages, which are not followed here. */
const startsPackages = (step: Step) => isOneOf(programOf(step), "npm pnpm yarn bun turbo nx lerna");

/**
 * The suites of the nested projects that the `known` checks leave out. One that takes no code from outside its folder
 * is adopted for that folder alone, and one in a language of its own for that language. Any other would have to run
 * for every change, so beside a known suite it is only suggested.
 */
export const nestedChecks = Effect.fnUntraced(function* (
  root: string,
  top: Folder,
  known: ReadonlyArray<Check>,
  checksIn: (folder: Folder) => Array<Check>,
) {
  const entries = yield* upperEntries(root, top);
  const manifests = new Map<string, string>();
  for (const path of entries.filter(isManifest)) {
    manifests.set(path, plainText(yield* textAt(`${root}/${path}`).pipe(orIfUnreadable(""))));
  }
  const steps = known
    .filter((check) => isSuite(check) && !check.cwd)
    .flatMap(({ command }) => stepsOfCommand(top, command));

  // An entry such as `make test` names no language, but the guess that it replaced does.
  const isLanguageKnown = (sample: string) => known.some(({ testFiles }) => testFiles?.test(sample));

  const checks: Array<Check> = [];
  for (const [manifest, text] of manifests) {
    const { dir: path, base } = posix.parse(manifest);
    const kind = KINDS[base];
    const isKnown = [...known, ...checks].some(({ cwd }) => cwd !== undefined && isWithin(cwd, path));
    if (path === "" || kind === undefined || isKnown) continue;
    const mayReach = (step: Step) => !startsPackages(step) || manifests.has(`${path}/package.json`);
    if (steps.some((step) => mayReach(step) && stepSees(step, `${path}/${kind.sample}`, manifests))) continue;

    // A runner that finds no tests fails the check.
    const hasTests = entries.some((each) => holdsTests(each) && projectOf(each, manifests)?.manifest === manifest);
    if (!hasTests && base === "go.mod") continue;
    // Only Go and Cargo have to name in the manifest all that they take from outside.
    const standsAlone =
      /^(?:go|Cargo)\./.test(base) && foldersUsedBy(manifest, text).every((used) => isWithin(path, used));
    const isOwnLanguage = !known.some(isSuite) || !isLanguageKnown(kind.sample);
    const shared = isOwnLanguage && known.some(isSuite) ? [path, ...kind.code] : undefined;
    const inputs = standsAlone ? [path] : shared;
    for (const suite of checksIn(yield* readFolder(root, path)).filter(isSuite)) {
      const adopted = (hasTests || suite.script !== undefined) && (standsAlone || isOwnLanguage);
      checks.push({ ...inFolder(suite, path, `test-${posix.basename(path)}`), adopted, inputs });
    }
  }
  return checks;
});
