// Projects inside the root's, whose tests the root's command does not run: a Go module, or a crate outside the workspace.
import * as Effect from "effect/Effect";
import { posix } from "node:path";
import { plainText } from "../analysis/manifests.ts";
import { foldersUsedBy, isFixture, isManifest, isWithin, projectOf } from "../analysis/projects/projects.ts";
import { holdsTests, stepSees } from "../analysis/projects/sight.ts";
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

const SAMPLES: Readonly<Record<string, string>> = {
  "go.mod": "any_test.go",
  "Cargo.toml": "tests/any.rs",
  "package.json": "any.test.js",
  "pyproject.toml": "test_any.py",
};

/**
 * The suites of the nested projects that the `known` checks leave out. One that takes no code from outside its folder
 * is adopted for that folder alone. Any other would have to run for every change, so beside a known suite it is only suggested.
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

  const checks: Array<Check> = [];
  for (const [manifest, text] of manifests) {
    const { dir: path, base } = posix.parse(manifest);
    const sample = SAMPLES[base];
    const isKnown = [...known, ...checks].some(({ cwd }) => cwd !== undefined && isWithin(cwd, path));
    if (path === "" || sample === undefined || isKnown) continue;
    if (steps.some((step) => stepSees(step, `${path}/${sample}`, manifests))) continue;

    // A runner that finds no tests fails the check.
    const hasTests = entries.some((each) => holdsTests(each) && projectOf(each, manifests)?.manifest === manifest);
    if (!hasTests && base === "go.mod") continue;
    // Only Go and Cargo have to name in the manifest all that they take from outside.
    const standsAlone =
      /^(?:go|Cargo)\./.test(base) && foldersUsedBy(manifest, text).every((used) => isWithin(path, used));
    for (const suite of checksIn(yield* readFolder(root, path)).filter(isSuite)) {
      const adopted = (hasTests || suite.script !== undefined) && (standsAlone || !known.some(isSuite));
      const inputs = standsAlone ? [path] : undefined;
      checks.push({ ...inFolder(suite, path, `test-${posix.basename(path)}`), adopted, inputs });
    }
  }
  return checks;
});
