// `cargo test`. A file selects the targets that hold it, and each of those is built and run by itself, since one that
// does not compile would keep the others from running.
const { dirname, join } = require("node:path");
const { answerTo, args, finishWith, parsedOrNone, passThrough, program, readLines } = require("./wrapper.cjs");
const { isUnder, kindOf, parseCargoTest, targetsHolding } = require("./cargo-command.cjs");
const { cargoOutput, testsOf } = require("./cargo-output.cjs");
const { failOnlyAsKnown, isNarrowed, pathOf, request, resultOf, startRecord, textOf } = require("./record.cjs");

const HAS_DOC_TEST = /^\s*\/\/[/!] *```/m;

const pickingsOf = (command, target, file) => {
  const kind = kindOf(target);
  const own = kind === "lib" ? ["--lib"] : [`--${kind}`, target.name];
  const hasDocs = kind === "lib" && target.doctest && command.runsDocs && HAS_DOC_TEST.test(textOf(file));
  return [...(command.runsTarget(target) ? [own] : []), ...(hasDocs ? [["--doc"]] : [])];
};

/** The commands that run the files that were asked for, each with its files. */
const narrowedSteps = (command, metadata) => {
  const steps = new Map();
  const selected = command.packagesIn(metadata);
  const innermostFirst = metadata.packages.toSorted((a, b) => b.manifest_path.length - a.manifest_path.length);
  for (const file of request.only.filter((path) => path.endsWith(".rs")).map((path) => join(request.root, path))) {
    const owner = innermostFirst.find(({ manifest_path }) => isUnder(dirname(manifest_path), file));
    if (!selected.includes(owner)) continue;
    for (const picking of targetsHolding(owner, file).flatMap((target) => pickingsOf(command, target, file))) {
      const words = command.testingOne(owner, picking);
      const files = steps.get(words.join(" "))?.files ?? [];
      steps.set(words.join(" "), { words, files: [...files, file] });
    }
  }
  return [...steps.values()];
};

const filesOfUnbuilt = (unbuilt, { packages }) =>
  unbuilt.flatMap(({ owner, kind, name }) => {
    const { targets = [] } = packages.find((each) => each.name === owner) ?? {};
    const failed = targets.filter((target) => kindOf(target) === kind && (name ?? target.name) === target.name);
    return failed.map((target) => target.src_path);
  });

/** Gives the exit code, which is 0 where only known tests failed. */
const runStep = async (run, command, metadata, { words, files }) => {
  const { read, seen } = cargoOutput(metadata.workspace_root, command.isQuiet);
  const code = await readLines(words, read, "merge");
  // The whole run would have passed over this target.
  if (files && seen.lacksFeatures) return 0;

  const parts = seen.suites.map((suite) => {
    const { rootFile, isFinished, hasCrashed } = suite;
    const crash = hasCrashed ? [resultOf(rootFile, [], "failed")] : [];
    const tests = [...testsOf(suite, metadata.workspace_root), ...crash];
    return { path: rootFile && pathOf(rootFile), tests, leftEarly: !isFinished && !hasCrashed };
  });
  const unloaded = new Set(seen.unbuilt.length > 0 ? (files ?? filesOfUnbuilt(seen.unbuilt, metadata)) : []);
  parts.push({ tests: [...unloaded].map((file) => resultOf(file, [], "unloaded")) });
  for (const part of parts) run.write({ type: "file", ...part });

  const isExplained =
    unloaded.size === 0 && seen.failedPrograms === seen.suites.filter((each) => each.hasFailed).length;
  return isExplained && failOnlyAsKnown(parts.flatMap(({ tests }) => tests)) ? 0 : code;
};

const runTests = async (command) => {
  const metadata = parsedOrNone((await answerTo(command.describing))?.join(""));
  if (metadata?.workspace_default_members === undefined) return passThrough();
  const run = startRecord("cargo", { command: [program, ...args] });
  let code = 0;
  for (const step of isNarrowed ? narrowedSteps(command, metadata) : [{ words: command.whole }]) {
    code = (await runStep(run, command, metadata, step)) || code;
  }
  run.end();
  return code;
};

const command = parseCargoTest(args);
finishWith(command ? runTests(command) : passThrough());
