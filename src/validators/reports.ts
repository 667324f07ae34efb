// Finds the JUnit reports that a run wrote. One from an earlier run says nothing about this one.
import * as Effect from "effect/Effect";
import { resolve } from "node:path";
import picomatch from "picomatch/posix.js";
import { junitCases } from "../analysis/test-output/junit.ts";
import type { ValidatorConfig } from "../domain/config.ts";
import { withSlashes } from "../domain/paths.ts";
import type { FileError } from "../domain/problem.ts";
import type { TestResult } from "../domain/run.ts";
import { exists, Files, namesIn, orIfUnreadable, stampOf, textAt } from "../platform/files.ts";

const MOST_REPORT_BYTES = 256 * 1024 * 1024;
const MOST_DEPTH = 8;

const BUILD_FILE = /^(?:pom\.xml|(?:build|settings)\.gradle(?:\.kts)?)$/;
const DEFAULT_REPORTS = "**/{target/{surefire,failsafe}-reports,build/test-results/*}/TEST-*.xml";
/** Large folders that hold no reports, unless a pattern's fixed part leads into them. */
const PASSED_OVER = /^(?:\..*|node_modules|src|(?:test-)?classes|generated.*|intermediates|venv)$/;
const SOURCE_FOLDERS = ["java", "kotlin", "scala", "groovy"];

/** The XML files at or under a place. */
const xmlUnder = Effect.fnUntraced(function* (
  place: string,
  depth: number,
): Effect.fn.Return<Array<string>, FileError, Files> {
  const stats = yield* (yield* Files).stat(place);
  if (!stats?.isDirectory()) return stats && /\.xml$/i.test(place) ? [place] : [];
  const names = depth === 0 ? [] : (yield* namesIn(place)).filter((name) => !PASSED_OVER.test(name));
  return (yield* Effect.forEach(names, (name) => xmlUnder(`${place}/${name}`, depth - 1))).flat();
}, orIfUnreadable([]));

/** `report` is a file, a folder or a glob. */
const filesNamed = Effect.fnUntraced(function* (folder: string, report: string) {
  const place = withSlashes(resolve(folder, report));
  const stats = yield* (yield* Files).stat(place);
  if (stats) return stats.isDirectory() ? yield* xmlUnder(place, MOST_DEPTH) : [place];
  const { base, glob } = picomatch.scan(report);
  if (glob === "") return [];
  const start = withSlashes(resolve(folder, base));
  const matches = picomatch(glob, { dot: true });
  return (yield* xmlUnder(start, MOST_DEPTH)).filter((path) => matches(path.slice(start.length + 1)));
});

const reportStamps = Effect.fnUntraced(function* (root: string, { report, cwd = "." }: ValidatorConfig) {
  const files = yield* Files;
  const folders = [...new Set([resolve(root, cwd), root])];
  const names = yield* namesIn(resolve(root, cwd)).pipe(orIfUnreadable([]));
  const pattern = report ?? (names.some((name) => BUILD_FILE.test(name)) ? DEFAULT_REPORTS : undefined);
  if (pattern === undefined) return new Map<string, string>();
  const searched = report === undefined ? folders.slice(0, 1) : folders;
  const paths = (yield* Effect.forEach(searched, (folder) => filesNamed(folder, pattern))).flat().sort();
  const stamps = yield* Effect.forEach(paths, (path) => Effect.map(files.stat(path), stampOf));
  return new Map(paths.map((path, index) => [path, stamps[index]]));
});

/** Maven and Gradle name each report after a class, whose file lies in the same module. */
const sourceOf = Effect.fnUntraced(function* (root: string, report: string) {
  const [, module, className] = /^(.*)\/(?:target|build)\/.*\/TEST-([\w.]+)[^/]*\.xml$/.exec(report) ?? [];
  if (module === undefined || className === undefined || !`${module}/`.startsWith(`${root}/`)) return undefined;
  for (const language of SOURCE_FOLDERS) {
    const ending = language === "kotlin" ? "kt" : language;
    const file = `${module}/src/test/${language}/${className.replaceAll(".", "/")}.${ending}`;
    if (yield* exists(file)) return file.slice(root.length + 1);
  }
  return undefined;
});

const casesIn = Effect.fnUntraced(function* (root: string, report: string) {
  const cases = junitCases(yield* textAt(report, MOST_REPORT_BYTES));
  const path = yield* sourceOf(withSlashes(root), report);
  return path === undefined ? cases : cases?.map((each): TestResult => ({ ...each, path }));
});

/** Run before the validator. It gives what to run after it, for the cases of its reports, if it wrote any. */
export const watchReports = Effect.fnUntraced(function* (root: string, validator: ValidatorConfig) {
  const before = yield* reportStamps(root, validator);
  return Effect.gen(function* () {
    const written = [...(yield* reportStamps(root, validator))].filter(([path, stamp]) => stamp !== before.get(path));
    const reports = yield* Effect.forEach(written, ([path]) => casesIn(root, path));
    return reports.some(Boolean) ? reports.flatMap((cases) => cases ?? []) : undefined;
  });
});
