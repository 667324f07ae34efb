// node:test. Each file's process records its own tests, and `node --test` picks the files and sums them up.
const { ChildProcess } = require("node:child_process");
const { resolve } = require("node:path");
const { whenTestsStart } = require("./node-events.cjs");
const { TEST_SIDE, watchFile } = require("./node-file.cjs");
const record = require("./record.cjs");

const { atExit, failOnlyAsKnown, hasFailed, isNarrowed, isSelected, pathOf, request, resultOf, textOf } = record;

const RUNNER = "node:test";
const IMPORTS_NODE_TEST = /^(?!\s*(?:\/\/|\*|import type\b)).*(?:from|import|require)[\s(]*["']node:test["']/m;
const CALLS_RUN = /^(?:import|const|let|var) \{[^}]*\brun\b[^}]*\}\s*(?:from|=\s*require\()\s*["']node:test["']/m;
const DECLARES_TESTS = /(?<![.\w])(?:test|it|describe|suite)(?:\.\w+)?\(/;
const ASSERTS_AT_TOP = /^(?:await )?assert\b/m;
const COMMENTS = /\/\*.*?\*\/|\/\/[^\n]*/gs;
const TEST_FILE = /[._-](?:test|spec)\.\w+$|\/test[-_][^/]*$/;

/** It checks things as it loads, and declares no test. */
const isScript = (text) =>
  IMPORTS_NODE_TEST.test(text)
    ? ASSERTS_AT_TOP.test(text) && !DECLARES_TESTS.test(text)
    : text.replace(COMMENTS, "").trim() !== "";

/** Takes the files that were left out from the report, where each would stand as a test that passed. */
const hideLeftOut = (stream, leftOut) => {
  const { push } = stream;
  stream.push = function (event) {
    const { name, nesting, message = "" } = event?.data ?? {};
    if (nesting === 0 && typeof name === "string" && !isSelected(name) && leftOut.has(resolve(name))) return true;
    const [, label, count] = /^(tests|pass) (\d+)$/.exec(message) ?? [];
    if (label !== undefined) event.data.message = `${label} ${count - leftOut.size}`;
    return push.call(this, event);
  };
};

/** Node still finds the files, so that none runs that it would not have run. One that is left out starts no Node. */
const leadChildren = (run, leftOut) => {
  const { spawn } = ChildProcess.prototype;
  ChildProcess.prototype.spawn = function (options) {
    if (!options.envPairs.some((pair) => pair.startsWith("NODE_TEST_CONTEXT="))) return spawn.call(this, options);
    const file = resolve(options.cwd ?? ".", options.args.at(-1));
    if (!isSelected(file)) {
      leftOut.add(file);
      const idle = process.platform === "win32" ? [process.execPath, "-e", ""] : ["/bin/sh", "-c", ":"];
      return spawn.call(this, { ...options, file: idle[0], args: idle });
    }
    this.on("exit", (_, signal) => {
      if (signal) run.write({ type: "file", tests: [resultOf(file, [pathOf(file)], "failed")] });
    });
    const hooked = [
      `NODE_OPTIONS=${request.preload} ${process.env.NODE_OPTIONS ?? ""}`,
      `GRAVITAS_NODE_TEST=${run.file}`,
    ];
    const envPairs = [...options.envPairs.filter((pair) => !pair.startsWith("NODE_OPTIONS=")), ...hooked];
    const args = options.args.filter((word) => !(request.keepsSnapshots && word === "--test-update-snapshots"));
    return spawn.call(this, { ...options, args, envPairs });
  };
};

const meetParent = () => {
  const run = record.startRecord(RUNNER);
  const leftOut = new Set();
  let missesThreshold = false;
  let isFinished = false;
  leadChildren(run, leftOut);
  whenTestsStart((stream) => {
    if (isNarrowed) hideLeftOut(stream, leftOut);
    stream.on("test:plan", ({ nesting }) => (isFinished ||= nesting === 0));
    stream.on("test:diagnostic", ({ message }) => (missesThreshold ||= /coverage does not meet/.test(message)));
  });
  atExit((code) => {
    run.end();
    const entries = textOf(run.file).split("\n").filter(Boolean);
    const tests = entries.flatMap((entry) => JSON.parse(entry).tests ?? []);
    if (!isFinished || (missesThreshold && !isNarrowed)) return code;
    return failOnlyAsKnown(tests) || (missesThreshold && !tests.some(hasFailed)) ? 0 : code;
  });
};

const meetChild = (program, isPlainScript) => {
  const write = record.writerTo(process.env.GRAVITAS_NODE_TEST);
  delete process.env.GRAVITAS_NODE_TEST;
  record.leaveEnvironment();
  const file = watchFile(program, { isPlainScript, ownsTests: true });
  whenTestsStart(file.follow);
  atExit((code) => write({ type: "file", path: pathOf(program), ...file.outcomeAt(code) }));
};

/** The tests run in this process. `isTestFile`: they are the program's own, so it can be left out as a whole. */
const meetAlone = (program, isTestFile) => {
  const run = record.startRecord(RUNNER, { narrowed: isNarrowed && isTestFile });
  if (isTestFile && !isSelected(program)) {
    run.end();
    process.exit(0);
  }
  const file = watchFile(program, { isPlainScript: false, ownsTests: isTestFile });
  atExit((code) => {
    const outcome = file.outcomeAt(code);
    run.write({ type: "file", path: pathOf(program), ...outcome });
    run.end();
    return failOnlyAsKnown(outcome.tests) ? 0 : code;
  });
  return file.follow;
};

exports.meet = (program) => {
  const flags = [...process.execArgv, process.env.NODE_OPTIONS].join(" ");
  if (process.execArgv.includes("--test")) {
    return /test-isolation[= ]none/.test(flags) ? whenTestsStart(meetAlone(program, false)) : meetParent();
  }
  const text = textOf(program);
  if (process.env.GRAVITAS_NODE_TEST !== undefined) return meetChild(program, isScript(text));
  if (CALLS_RUN.test(text) && !TEST_FILE.test(program)) return meetParent();
  // A build script may hold the same words in a template.
  const isTestSide = TEST_SIDE.test(pathOf(program) ?? "");
  if (isTestSide && IMPORTS_NODE_TEST.test(text) && !isScript(text))
    return whenTestsStart(meetAlone(program, DECLARES_TESTS.test(text)));
  // A program that only imports the files that hold the tests.
  whenTestsStart((stream) => meetAlone(program, false)(stream));
};
