// Mocha. It takes one reporter only, so the results come from its runner's events.
const { resolve } = require("node:path");
const record = require("./record.cjs");

const { atExit, failOnlyAsKnown, hasFailed, isNarrowed, isSelected, resultOf, textOf, whenLoaded } = record;

const DECLARES_TESTS = /(?<![.\w])(?:describe|context|suite|it|specify|test)(?:\.\w+)?\s*[('"]/;
const HAS_ROOT_HOOK = /^(?:before|after|beforeEach|afterEach|suiteSetup|setup)\(/m;

/** Mocha's files share one process, and those without tests are there to set it up. */
const isNeeded = (file) => {
  if (isSelected(file)) return true;
  const text = textOf(file);
  return !DECLARES_TESTS.test(text) || HAS_ROOT_HOOK.test(text);
};

const keepNeeded = (collect) => (options) => {
  const collected = collect(options);
  const setUp = (options.file ?? []).map((file) => resolve(file));
  const kept = (files) => files.filter((file) => setUp.includes(file) || isNeeded(file));
  return Array.isArray(collected) ? kept(collected) : { ...collected, files: kept(collected.files) };
};

/** Mocha gives up at the first file that does not load. */
const loadEachFile = ({ prototype }, seen) => {
  const { loadFilesAsync } = prototype;
  prototype.loadFilesAsync = async function (...args) {
    const { files } = this;
    for (const file of files) {
      this.files = [file];
      await loadFilesAsync.apply(this, args).catch((error) => {
        console.error("\n Exception during run:", error);
        seen.tests.push(resultOf(file, [], "unloaded"));
      });
    }
    this.files = files;
  };
};

const withoutBail = (suite) => {
  suite.bail(false);
  suite.suites.forEach(withoutBail);
};

const followRun = ({ prototype }, seen) => {
  const { run } = prototype;
  prototype.run = function (...args) {
    prototype.run = run;
    withoutBail(this.suite);
    Object.assign(this.options, { bail: false }, isNarrowed && { failZero: false });
    const runner = run.apply(this, args);
    const add = (outcome) => (test) => {
      const file = test.file ?? test.parent?.file;
      seen.tests.push(resultOf(file, test.titlePath(), outcome));
    };
    runner.on("pass", add("passed")).on("fail", add("failed")).on("pending", add("skipped"));
    runner.on("end", () => (seen.isFinished = true));
    return runner;
  };
};

exports.meet = () => {
  const seen = { tests: [], isFinished: false };
  if (isNarrowed) whenLoaded(/\/mocha\/lib\/cli\/collect-files\.js$/, keepNeeded);
  whenLoaded(/\/mocha\/lib\/mocha\.js$/, (Mocha) => {
    loadEachFile(Mocha, seen);
    followRun(Mocha, seen);
  });
  // The command may only start another Node with more flags. The one that loads `--require`d files runs the tests.
  whenLoaded(/\/mocha\/lib\/cli\/run-helpers\.js$/, (helpers) => {
    const { handleRequires, runMocha } = helpers;
    // A worker does not say which file it was that did not load.
    if (isNarrowed) {
      helpers.runMocha = (mocha, options) => runMocha(mocha.parallelMode(false), { ...options, parallel: false });
    }
    helpers.handleRequires = (...args) => {
      if (process.argv.some((word) => /^(?:-h|-V|--help|--version|--list-\w+)$/.test(word)))
        return handleRequires(...args);
      const run = record.startRecord("mocha");
      atExit((code) => {
        const { tests, isFinished } = seen;
        if (isFinished || code !== 0) run.end(tests);
        // A failure outside any file has the same name whatever its cause.
        const areAllPlaced = tests.filter(hasFailed).every(({ path }) => path !== undefined);
        if (isFinished && areAllPlaced && failOnlyAsKnown(tests)) return 0;
        return code || Number(tests.some(({ outcome }) => outcome === "unloaded"));
      });
      return handleRequires(...args);
    };
  });
};
