// What every hook that runs in Node shares: the request that it answers, and the record that it leaves.
// `gravitas_record.py` is its twin, and `../records.ts` reads what both write.
const { appendFileSync, readFileSync, realpathSync } = require("node:fs");
const { delimiter, isAbsolute, join, relative, resolve, sep } = require("node:path");

const request = JSON.parse(readFileSync(join(__dirname, "request.json"), "utf8"));
const only = request.only && new Set(request.only);
const known = new Set(request.knownFailures);

/** A name that was masked or cut is listed with a digest of the whole, as `listedName` makes it. */
const isKnown = (id) => {
  if (known.has(id) || known.size === 0) return known.has(id);
  const mark = ` #${require("node:crypto").createHash("sha256").update(id).digest("hex").slice(0, 8)}`;
  return request.knownFailures.some((name) => name.endsWith(mark));
};

/** A file's path from the workspace's root, or `undefined` for one outside it. */
const pathOf = (file) => {
  const inside = (place) => {
    const path = relative(request.root, place);
    return path.split(sep)[0] === ".." || isAbsolute(path) ? undefined : path.replaceAll(sep, "/");
  };
  try {
    return inside(resolve(file)) ?? inside(realpathSync(file));
  } catch {
    return undefined;
  }
};

const textOf = (file) => {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
};

const isSelected = (file) => only === undefined || only.has(pathOf(file));

/** A name that holds the workspace's path would differ in a copy. */
const resultOf = (file, names, outcome, line) => ({
  path: file && pathOf(file),
  name: names.join(" > ").replaceAll(request.root, "."),
  line,
  outcome,
});

const hasFailed = ({ outcome }) => outcome === "failed" || outcome === "unloaded";

/** Whether these tests have failures, and only known ones. The name is that of `testId`. */
const failOnlyAsKnown = (tests) => {
  const failed = tests.filter(hasFailed).map(({ path, name }) => [path, name].filter(Boolean).join(" > "));
  return failed.length > 0 && failed.every(isKnown);
};

/** Takes the hooks out of the environment, so that tests see the one they would have had, and what they start is left alone. */
const leaveEnvironment = (env = process.env) => {
  const withoutOwn = (list) => list.split(delimiter).filter((place) => !place.startsWith(__dirname));
  const cleaned = {
    NODE_OPTIONS: env.NODE_OPTIONS?.replaceAll(request.preload, "").trim(),
    PYTHONPATH: env.PYTHONPATH && withoutOwn(env.PYTHONPATH).join(delimiter),
    PATH: env.PATH && withoutOwn(env.PATH).join(delimiter),
  };
  for (const [name, value] of Object.entries(cleaned)) {
    if (value) env[name] = value;
    else delete env[name];
  }
};

/** A record that cannot be written must not fail the tests. */
const writerTo = (file) => (entry) => {
  try {
    appendFileSync(file, `${JSON.stringify(entry)}\n`);
  } catch {}
};

const ownCommand = () => [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
/** Runners rewrite both as they start. */
const started = { command: ownCommand(), cwd: process.cwd(), env: { ...process.env } };

/** Notes that a runner has started. Until `end`, it counts as having left before its tests were done. */
const startRecord = (runner, { command = started.command, narrowed = only !== undefined } = {}) => {
  leaveEnvironment();
  leaveEnvironment(started.env);
  const file = join(__dirname, `${Date.now()}-${process.pid}.jsonl`);
  const write = writerTo(file);
  write({ type: "start", runner, ...started, command, narrowed });
  return { file, write, end: (tests = []) => write({ type: "end", tests }) };
};

/** `decide` gets the exit code after every listener has had its say, and may give another. */
const atExit = (decide) => {
  const { emit } = process;
  let isDecided = false;
  process.emit = function (event, ...rest) {
    const result = emit.call(this, event, ...rest);
    if (event === "exit" && !isDecided) {
      isDecided = true;
      const code = decide(Number(process.exitCode ?? rest[0] ?? 0));
      if (code !== undefined) process.exitCode = code;
    }
    return result;
  };
};

/** Hands `patch` the exports of each CommonJS file that matches, once it has loaded. It may give others in their place. */
const whenLoaded = (pattern, patch) => {
  const { prototype } = require("node:module");
  const { load } = prototype;
  prototype.load = function (file) {
    load.call(this, file);
    if (pattern.test(file.replaceAll(sep, "/"))) this.exports = patch(this.exports) ?? this.exports;
  };
};

module.exports = {
  atExit,
  failOnlyAsKnown,
  hasFailed,
  isNarrowed: only !== undefined,
  isSelected,
  leaveEnvironment,
  pathOf,
  request,
  resultOf,
  startRecord,
  textOf,
  whenLoaded,
  writerTo,
};
