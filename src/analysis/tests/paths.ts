// These run on every path of a tree, so each is one pattern.

const TEST_NAME =
  /(?:[./_-](?:test|spec|e2e|cy)\.[cm]?[jt]sx?|(?:^|\/)(?:tests?(?:[_-][^/]*)?\.(?:py|[cm]?js|ts)|test_[^/]*\.rb|tests?\.rs)|_tests?\.(?:py|go|rs)|_(?:spec|test)\.rb|(?:Tests?|TestCase|IT)\.(?:java|kt|php))$/;

const IN_TEST_FOLDER =
  /(?:^|\/)(?:tests?|specs?|__tests__|e2e|Tests|androidTest|integrationTest)\/.*\.(?:[cm]?[jt]sx?|py|rs|java|kt|rb|php)$/;

/** Source code that is a test or supports one. Rust also keeps tests in files that are not. */
export const isTestFile = (path: string): boolean => TEST_NAME.test(path) || IN_TEST_FOLDER.test(path);

/** A runner that loads a whole folder loads these too, but they check nothing. */
export const isHelper = (path: string): boolean =>
  !TEST_NAME.test(path) && /helper|util|support|setup|mock|stub|fake/i.test(path);

const TEST_FOLDER =
  /(?:^|\/)(?:tests?|e2e|Tests|androidTest|integrationTest|testFixtures|testdata|test[_-]?(?:data|utils?|helpers?|support|fixtures)|cypress|__(?:tests?|mocks|fixtures|snapshots|image_snapshots)__)\//;

const TEST_SUPPORT =
  /(?:^|\/)(?:conftest\.py|(?:setupTests|(?:jest|vitest|mocha|karma)[.-]?[sS]etup|setup[.-](?:tests?|jest|vitest)|test[._-]?(?:[sS]etup|[uU]tils?|[hH]elpers?)|(?:spec|rails)_helper)\.\w+)$|\.(?:mocks?|fixtures?|test-d)\.\w+$|\.(?:snap|ambr|golden|approved\.\w+)$/;

/** A folder of such a name at the top holds the tests' data. Deeper down it may be the product's own. */
const TOP_FIXTURES = /^(?:fixtures|golden|specs?)\/|\/specs?\/(?:fixtures|support|data)\//;

/** What judges the work, as against the work itself: tests, with their helpers, mocks, fixtures and snapshots. */
export const isTestSide = (path: string): boolean =>
  isTestFile(path) || TEST_FOLDER.test(path) || TEST_SUPPORT.test(path) || TOP_FIXTURES.test(path);
