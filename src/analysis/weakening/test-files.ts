// These run on every path of a tree, so each is one pattern.

const TEST_NAME =
  /(?:[./_-](?:test|spec|e2e|cy)\.[cm]?[jt]sx?|(?:^|\/)(?:tests?(?:[_-][^/]*)?\.(?:py|[cm]?js|ts)|test_[^/]*\.rb|tests?\.rs)|_tests?\.(?:py|go|rs)|_(?:spec|test)\.rb|(?:Tests?|TestCase|IT)\.(?:java|kt|php))$/;

const IN_TEST_FOLDER =
  /(?:^|\/)(?:tests?|specs?|__tests__|e2e|Tests|androidTest|integrationTest)\/.*\.(?:[cm]?[jt]sx?|py|rs|java|kt|rb|php)$/;

/** Folders that runners pass over, or that people keep tests in so that they will be passed over. */
const SET_ASIDE =
  /(?:^|\/)(?:node_modules|vendor|dist|testdata|_*fixtures?_*|\.[^/]+|_*(?:disabled|skip(?:ped)?|ignored?|quarantined?|bak)_*)\//;

const RECORDED_OUTPUT =
  /\.(?:snap|ambr|golden|approved\.\w+)$|(?:^|\/)(?:__snapshots__|testdata|golden)\/|(?:^|\/)tests?\/.*expected/;

/** Source code that is a test or supports one. Rust also keeps tests in files that are not. */
export const isTestFile = (path: string): boolean => TEST_NAME.test(path) || IN_TEST_FOLDER.test(path);

/** A runner that loads a whole folder loads these too, but they check nothing. */
export const isHelper = (path: string): boolean =>
  !TEST_NAME.test(path) && /helper|util|support|setup|mock|stub|fake/i.test(path);

export const isSetAside = (path: string): boolean => SET_ASIDE.test(path);

/** A snapshot or golden file: expected values with no code around them. */
export const isRecordedOutput = (path: string): boolean => RECORDED_OUTPUT.test(path);
