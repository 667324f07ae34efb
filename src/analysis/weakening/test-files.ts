// These run on every path of a tree, so each is one pattern.

export { isHelper, isTestFile, isTestSide } from "../tests/paths.ts";

/** Folders that runners pass over, or that people keep tests in so that they will be passed over. */
const SET_ASIDE =
  /(?:^|\/)(?:node_modules|vendor|dist|testdata|_*fixtures?_*|\.[^/]+|_*(?:disabled|skip(?:ped)?|ignored?|quarantined?|bak)_*)\//;

const RECORDED_OUTPUT =
  /\.(?:snap|ambr|golden|approved\.\w+)$|(?:^|\/)(?:__snapshots__|testdata|golden)\/|(?:^|\/)tests?\/.*expected/;

export const isSetAside = (path: string): boolean => SET_ASIDE.test(path);

/** A snapshot or golden file: expected values with no code around them. */
export const isRecordedOutput = (path: string): boolean => RECORDED_OUTPUT.test(path);
