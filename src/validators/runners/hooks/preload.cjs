// Every Node process of a run loads this first. It hooks into those that are test runners, and lets the rest be.
const { existsSync, realpathSync } = require("node:fs");
const { delimiter, join } = require("node:path");

/** Runners whose tests may start a known one, tools that would cache a narrowed run as the whole, and daemons. */
const LEFT_ALONE =
  /\/node_modules\/(?:ava|tap|tape|uvu|jasmine|karma|cypress|playwright|@playwright\/test|@cucumber\/cucumber|turbo|nx|lerna|wireit|lage|eslint_d)\//;

/** The first pattern that the program's path matches names its hook. */
const HOOKS = [
  [/\/vitest\/(?:vitest\.mjs|dist\/cli(?:-wrapper)?\.js)$/, "./vitest.cjs"],
  [/\/jest(?:-cli)?\/bin\/jest\.js$|\/(?:react-scripts|craco(?:\/dist)?)\/scripts\/test\.js$/, "./jest.cjs"],
  [/\/mocha\/(?:bin\/_?mocha(?:\.js)?|lib\/cli\/cli\.js)$/, "./mocha.cjs"],
  [/\/(?:c8|nyc)\/bin\/(?:c8|nyc)\.js$/, "./coverage.cjs"],
];

/** A stand-in leaves PATH before it starts the real program, whose own children need it again. */
const restoreStandIns = () => {
  const standIns = join(__dirname, "bin");
  const { PATH = "" } = process.env;
  if (!PATH.includes(standIns) && existsSync(standIns)) process.env.PATH = standIns + delimiter + PATH;
};

const meetProgram = () => {
  const [, named = ""] = process.argv;
  // Under Yarn's Plug'n'Play, a program lies in an archive.
  const program = (existsSync(named) ? realpathSync(named) : named).replaceAll("\\", "/");
  const isNodeTest = process.execArgv.includes("--test") || process.env.GRAVITAS_NODE_TEST !== undefined;
  if (isNodeTest) return require("./node-test.cjs").meet(program);
  if (named.startsWith(__dirname)) return;
  if (LEFT_ALONE.test(program)) return require("./record.cjs").leaveEnvironment();
  restoreStandIns();
  const [, hook] = HOOKS.find(([pattern]) => pattern.test(program)) ?? [];
  if (hook) require(hook).meet(program);
  else if (program !== "" && !program.includes("/node_modules/")) require("./node-test.cjs").meet(program);
};

try {
  if (require("node:worker_threads").isMainThread) meetProgram();
} catch {
  // The run goes on, and is judged by its exit code.
}
