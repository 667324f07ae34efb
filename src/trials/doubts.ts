import { doubtsIn } from "../analysis/doubts/doubts.ts";
import { testsIn } from "../analysis/tests/suite.ts";
import type { TriedFile } from "../domain/trials.ts";
import type { LineNote } from "../domain/verdict.ts";
import type { Setting } from "./setting.ts";

/** New files of tests for which no validator has a result. Only a runner that lists every test's file can tell. */
const uncollectedFiles = ({ change, snapshot, near, results: ofEachCheck }: Setting): Array<LineNote> => {
  const results = ofEachCheck.flatMap((tests) => tests ?? []);
  // Tests that are compiled first are reported from files that nobody edits.
  const namesEachFile = results.every(({ path }) => path !== undefined && snapshot.has(path));
  if (results.length === 0 || ofEachCheck.includes(undefined) || !namesEachFile) return [];
  return change.tests.flatMap(({ path, kind, after }) => {
    const [first] = kind === "added" && after && near.includes(path) ? testsIn(after) : [];
    const isRun = results.some((result) => result.path === path || result.name.endsWith(first?.name ?? ""));
    return first && !isRun ? { path, line: first.line, message: "holds new tests that no validator runs" } : [];
  });
};

const idleNewTests = ({ change }: Setting): Array<LineNote> =>
  change.tests.flatMap(({ path, side, before, after }) => {
    const oldNames = new Set((before ? testsIn(before) : []).map(({ name }) => name));
    return (after && side === "test" ? testsIn(after) : [])
      .filter(({ name, assertsNothing }) => assertsNothing && !oldNames.has(name))
      .map(({ name, line }) => ({ path, line, message: `"${name}" asserts nothing, so it backs no code` }));
  });

/** What reading the change finds that only a person can settle. `files` are as the reach trial left them. */
export const doubtsOf = (setting: Setting, files: ReadonlyArray<TriedFile>): Array<LineNote> => {
  const { change, nearFiles } = setting;
  // A suppression is a comment, so a file in which no code changed may have one.
  const source = change.files.filter(({ side }) => side === "source");
  const hasMisses = files.some(({ missed }) => missed.length > 0);
  return [
    ...doubtsIn(
      source,
      nearFiles.map(({ tree }) => tree),
    ),
    ...uncollectedFiles(setting),
    ...(hasMisses ? idleNewTests(setting) : []),
  ];
};
