// Vitest. A `--reporter` of ours would displace those of the config, so the results are read from its state.
const { promises } = require("node:fs");
const { register, registerHooks, syncBuiltinESMExports } = require("node:module");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const record = require("./record.cjs");
const { handingOver } = require("./vitest-source.cjs");

const { atExit, failOnlyAsKnown, hasFailed, isNarrowed, isSelected, request, resultOf } = record;

const OUTCOMES = { pass: "passed", fail: "failed" };

/** Where no snapshot may be written, Vitest 4 fails a file for one that is no longer used. */
const isOwnDoing = ({ message }) => request.keepsSnapshots && /^Obsolete snapshots found/.test(message);

const testsOf = (file) => {
  const walk = (task, names) => {
    const { result, tasks, location } = task;
    if (!tasks) return [resultOf(file.filepath, names, OUTCOMES[result?.state] ?? "skipped", location?.line)];
    const inside = tasks.flatMap((child) => walk(child, [...names, child.name]));
    const failsByItself = result?.state === "fail" && result.errors?.some((error) => !isOwnDoing(error));
    if (!failsByItself) return inside;
    const isUnloaded = task === file && tasks.length === 0;
    return [...inside, resultOf(file.filepath, names, isUnloaded ? "unloaded" : "failed")];
  };
  return walk(file, []);
};

const keepSelected = (owner, method) => {
  const find = owner[method];
  owner[method] = async (...args) =>
    (await find.apply(owner, args)).filter((each) => isSelected(each.moduleId ?? each[1]));
};

const narrow = (vitest) => {
  if (vitest.specifications) keepSelected(vitest.specifications, "getRelevantTestSpecifications");
  else keepSelected(vitest, "filterTestsBySource");
  vitest.config.passWithNoTests = true;
  vitest.config.coverage.enabled = false;
};

const hookInto = (Vitest) => {
  const { start } = Vitest.prototype;
  Vitest.prototype.start = async function (...args) {
    Vitest.prototype.start = start;
    if (this.mode === "benchmark" || this.config.mode === "benchmark") return start.apply(this, args);
    // A shard's files depend on which others there are.
    const narrowed = isNarrowed && !this.config.shard;
    const run = record.startRecord("vitest", { narrowed });
    if (narrowed) narrow(this);
    for (const { config } of [this, ...this.projects]) {
      config.bail = 0;
      if (request.keepsSnapshots) config.snapshotOptions.updateSnapshot = "none";
    }

    let isFinished = false;
    atExit((code) => {
      const files = this.state.getFiles();
      const tests = files.flatMap(testsOf);
      if (isFinished || code !== 0 || (this.config.passWithNoTests && files.length === 0)) run.end(tests);
      const hasStrayErrors =
        this.state.getUnhandledErrors().length > 0 && !this.config.dangerouslyIgnoreUnhandledErrors;
      const { enabled, reportOnFailure, thresholds } = this.config.coverage;
      if (!isFinished || hasStrayErrors || (enabled && reportOnFailure && thresholds)) return code;
      const failsByOwnDoing = !tests.some(hasFailed) && files.some(({ result }) => result?.errors?.some(isOwnDoing));
      return failOnlyAsKnown(tests) || failsByOwnDoing ? 0 : code;
    });
    const result = await start.apply(this, args);
    isFinished = true;
    return result;
  };
};

/** Has Node load Vitest's files through `handingOver`, and gives what ends that. */
const watchLoading = () => {
  // Hooks in this thread do not mix well with a loader in another, such as Yarn's.
  const hasLoader = /--(?:import|(?:experimental-)?loader)\b/.test(`${process.execArgv} ${process.env.NODE_OPTIONS}`);
  if (registerHooks && !hasLoader) {
    const hooks = registerHooks({ load: (url, context, next) => handingOver(url, next(url, context)) });
    return () => hooks.deregister();
  }
  if (hasLoader || !process.version.startsWith("v20.")) {
    register(pathToFileURL(join(__dirname, "vitest-loader.mjs")));
    return () => {};
  }
  // Node 20 reads modules with this function, which saves the 0.2 s that a thread for hooks takes.
  const { readFile } = promises;
  promises.readFile = async (file, ...rest) =>
    handingOver(String(file), { source: await readFile(file, ...rest) }).source;
  return () => {
    promises.readFile = readFile;
    syncBuiltinESMExports();
  };
};

exports.meet = () => {
  const stopWatching = watchLoading();
  globalThis[Symbol.for("gravitas.vitest")] = (Vitest) => {
    stopWatching();
    hookInto(Vitest);
  };
};
