// Jest, through the exports of its own packages, which have held still from version 27 to 30.
const record = require("./record.cjs");

const { atExit, failOnlyAsKnown, isNarrowed, isSelected, request, resultOf, whenLoaded } = record;

const OUTCOMES = { passed: "passed", failed: "failed" };

const testsOf = ({ testFilePath, testResults, testExecError }) => {
  const tests = testResults.map(({ ancestorTitles, title, status, location }) =>
    resultOf(testFilePath, [...ancestorTitles, title], OUTCOMES[status] ?? "skipped", location?.line),
  );
  return testExecError ? [...tests, resultOf(testFilePath, [], tests.length === 0 ? "unloaded" : "failed")] : tests;
};

/** Their exports are getters, which cannot be replaced. */
const replacing = (exports, replaced) =>
  Object.defineProperties(
    {},
    { ...Object.getOwnPropertyDescriptors(exports), ...Object.getOwnPropertyDescriptors(replaced) },
  );

const withSettings = (config, narrows) => {
  const readConfigs = async (...args) => {
    const read = await config.readConfigs(...args);
    const globalConfig = { ...read.globalConfig, bail: 0 };
    if (narrows()) Object.assign(globalConfig, { passWithNoTests: true, collectCoverage: false });
    if (request.keepsSnapshots) globalConfig.updateSnapshot = "none";
    return { ...read, globalConfig: Object.freeze(globalConfig) };
  };
  return replacing(config, { readConfigs });
};

/** Narrows the files that Jest finds, and counts them: with none, it exits without a result. */
const watchSearch = ({ prototype }, narrowed) => {
  const search = { found: 0 };
  const { getTestPaths } = prototype;
  prototype.getTestPaths = async function (...args) {
    const paths = await getTestPaths.apply(this, args);
    const tests = paths.tests.filter(({ path }) => !narrowed || isSelected(path));
    search.found += tests.length;
    return { ...paths, tests };
  };
  return search;
};

exports.meet = () => {
  let narrowed = false;
  // As when coverage misses its threshold.
  let hasReporterError = false;
  whenLoaded(/\/jest-config\/build\/index\.js$/, (config) => withSettings(config, () => narrowed));
  whenLoaded(/\/@jest\/reporters\/build\/index\.js$/, ({ BaseReporter: { prototype } }) => {
    const { _setError } = prototype;
    prototype._setError = function (error) {
      hasReporterError = true;
      _setError.call(this, error);
    };
  });
  whenLoaded(/\/@jest\/core\/build\/(?:jest|index)\.js$/, (core) => {
    const runCLI = async (argv, projects) => {
      if (argv.listTests || argv.showConfig || argv.clearCache) return core.runCLI(argv, projects);
      // A shard's files depend on which others there are.
      narrowed = isNarrowed && !argv.shard;
      const run = record.startRecord("jest", { narrowed });
      let tests;
      const search = watchSearch(core.SearchSource, narrowed);
      atExit((code) => {
        if (tests || code !== 0 || search.found === 0) run.end(tests);
        return tests && !hasReporterError && failOnlyAsKnown(tests) ? 0 : code;
      });
      const ran = await core.runCLI(argv, projects);
      tests = ran.results.testResults.flatMap(testsOf);
      return ran;
    };
    return replacing(core, { runCLI });
  });
};
