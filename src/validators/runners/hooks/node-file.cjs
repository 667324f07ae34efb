// One process that runs node:test's tests itself: a child of `node --test`, or a file that was started directly.
const { followTests } = require("./node-events.cjs");
const { hasFailed, pathOf, resultOf } = require("./record.cjs");

const TEST_SIDE = /node_modules[\\/]|(?:^|[\\/._-])(?:tests?|specs?|__tests__)[\\/._-]/;
const LOAD_ERROR = /MODULE_NOT_FOUND|^ERR_(?:UNKNOWN_FILE_EXTENSION|UNSUPPORTED_|PACKAGE_|REQUIRE_ESM)/;

/** Learns whether `process.exit` was called by the code under test. A test or its harness may well end its own process. */
const watchExit = (program, ending) => {
  const { exit } = process;
  process.exit = function (...args) {
    const frame = String(new Error().stack).split("\n")[2] ?? "";
    const file = /(?:file:\/\/)?((?:\w:)?[\\/][^(]*?):\d+:\d+\)?$/.exec(frame)?.[1];
    const caller = file && !frame.includes("node:") ? pathOf(file) : undefined;
    ending.bySource = caller !== undefined && caller !== pathOf(program) && !TEST_SIDE.test(caller);
    return exit.apply(this, args);
  };
  process.on("uncaughtExceptionMonitor", (error) => {
    ending.failedToLoad = error?.name === "SyntaxError" || LOAD_ERROR.test(error?.code);
  });
};

/** `ownsTests`: the program is the test file, though a helper of its may declare them. */
const watchFile = (program, { isPlainScript, ownsTests }) => {
  const ending = { bySource: false, failedToLoad: false };
  let seen;
  watchExit(program, ending);

  const leftEarly = () => {
    if (seen === undefined) return ending.bySource;
    if (seen.isFinished) return false;
    // An `after` hook that exits leaves its groups open.
    const openGroups = ending.bySource ? 0 : seen.open.length;
    return seen.waiting > openGroups || seen.tests.length === 0;
  };

  const placed = ({ file, names, line, outcome }) => {
    const isOwn = file !== undefined && pathOf(file) === pathOf(program);
    // Node names a failure outside any test after the file.
    const ownNames = names.map((name) => (name === program ? "" : name)).filter(Boolean);
    return resultOf(ownsTests ? program : file, ownNames, outcome, isOwn || !ownsTests ? line : undefined);
  };

  const outcomeAt = (code) => {
    const tests = (seen?.tests ?? []).map(placed);
    const isScript = seen === undefined && isPlainScript;
    const ownResult = (outcome) => resultOf(program, outcome === "unloaded" ? [] : [pathOf(program)], outcome);
    if (code === 0) {
      if (leftEarly()) return { tests, leftEarly: true };
      return isScript ? { tests: [ownResult("passed")] } : { tests, isHollow: tests.length === 0 };
    }
    const isCutShort = seen !== undefined && !seen.isFinished;
    if (tests.some(hasFailed) && !isCutShort) return { tests };
    const isUnloaded = isScript ? ending.failedToLoad : seen === undefined;
    return { tests: [...tests, ownResult(isUnloaded ? "unloaded" : "failed")] };
  };

  return { follow: (stream) => (seen = followTests(stream)), outcomeAt };
};

module.exports = { TEST_SIDE, watchFile };
