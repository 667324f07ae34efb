import { matches } from "../../domain/globs.ts";
import { isRecordedOutput, isTestFile } from "../../analysis/weakening/test-files.ts";

const inTestFolder = matches(["**/{test,tests,__tests__}/**"]);

/** Tests, with their helpers, data and snapshots: what judges the work, as against the work itself. */
export const isTestSide = (path: string): boolean => isTestFile(path) || isRecordedOutput(path) || inTestFolder(path);
