// `go test`, which is run with `-json`. A file selects its package.
const { join, posix } = require("node:path");
const { answerTo, args, finishWith, passThrough, program, readLines } = require("./wrapper.cjs");
const { parseGoTest } = require("./go-command.cjs");
const { goEvents } = require("./go-events.cjs");
const { failOnlyAsKnown, isNarrowed, pathOf, request, resultOf, startRecord, textOf } = require("./record.cjs");

const LISTING = '{{.ImportPath}}\t{{.Dir}}\t{{join .TestGoFiles "\\t"}}\t{{join .XTestGoFiles "\\t"}}';

/** `undefined` when `go` cannot say. */
const listPackages = async (command) =>
  (await answerTo(command.listing(LISTING)))?.map((line) => {
    const [name, folder, ...files] = line.split("\t");
    return { name, folder, files: files.filter(Boolean).map((file) => join(folder, file)) };
  });

const isAskedFor = ({ folder }) =>
  request.only.some((path) => path.endsWith(".go") && posix.dirname(path) === (pathOf(folder) || "."));

const declarationsIn = (files) => {
  const declared = files.flatMap((file) =>
    textOf(file)
      .split("\n")
      .map((text, index) => [/^func (?:\([^)]*\) )?(\w+)\(/.exec(text)?.[1], { file, line: index + 1 }]),
  );
  return new Map(declared);
};

/** A `TestMain` may choose to run no tests, as where it finds no database. */
const mayOptOut = (files) =>
  files.some((file) => /\bos\.Exit\(0\)|\breturn\b/.test(/^func TestMain\(.*?^\}/ms.exec(textOf(file))?.[0] ?? ""));

const testsOf = ({ tests }, files) => {
  const declared = declarationsIn(files);
  const [parents, failedParents] = [new Set(), new Set()];
  for (const [name, { outcome = "failed" }] of tests) {
    for (let above = posix.dirname(name); above !== "."; above = posix.dirname(above)) {
      parents.add(above);
      if (outcome === "failed") failedParents.add(above);
    }
  }
  return [...tests].flatMap(([name, { outcome }]) => {
    const isLeaf = !parents.has(name) || (outcome === "failed" && !failedParents.has(name));
    if (!isLeaf || name.startsWith("Benchmark")) return [];
    const names = name.split("/");
    const { file, line } = declared.get(names[0]) ?? {};
    return [resultOf(file, names, outcome ?? "failed", line)];
  });
};

const partOf = (ran, { name, folder, files = [] }, runsBenchmarks) => {
  const path = (folder && pathOf(folder)) || name;
  if (ran.isUnloaded || (ran.outcome === "failed" && ran.tests.size === 0)) {
    const tests = files.map((file) => resultOf(file, [], "unloaded"));
    return { path, tests: tests.length > 0 ? tests : [{ path, name: "", outcome: "unloaded" }] };
  }
  const tests = testsOf(ran, files);
  const hasPassed = ran.outcome === "passed" && files.length > 0;
  return {
    path,
    tests,
    leftEarly: hasPassed && !ran.isFinished && (tests.length > 0 || !mayOptOut(files)),
    isHollow: hasPassed && !runsBenchmarks && tests.every(({ outcome }) => outcome === "skipped"),
  };
};

/** A panic ends the package, so that its later tests never run. */
const isExplained = (ran, { tests }) =>
  ran.outcome !== "failed" || (failOnlyAsKnown(tests) && (ran.isFinished || ran.tests.size === 0));

const styleOf = (command) => {
  const isOn = (flag) => command.has(flag) || new RegExp(`(?:^| )-${flag}(?: |$)`).test(process.env.GOFLAGS ?? "");
  if (isOn("json")) return "json";
  return isOn("v") || command.has("bench") ? "verbose" : "quiet";
};

const runTests = async (command) => {
  const listing = listPackages(command);
  const namesFiles = command.packages.some((word) => word.endsWith(".go"));
  const asked = isNarrowed ? (await listing)?.filter(isAskedFor) : undefined;
  const run = startRecord("go", { command: [program, ...args], narrowed: asked !== undefined });
  if (asked?.length === 0) {
    run.end();
    return 0;
  }

  const chosen = asked && !namesFiles && command.packages.length > 0 ? asked.map(({ name }) => name) : command.packages;
  const dropped = request.keepsSnapshots ? /^(?:json|failfast|update)$/ : /^(?:json|failfast)$/;
  const events = goEvents(styleOf(command));
  const code = await readLines(command.testing(chosen, dropped), events.read);

  const listed = new Map((await listing)?.map((each) => [each.name, each]));
  const parts = [...events.packages].map(([name, ran]) => [
    ran,
    partOf(ran, listed.get(name) ?? { name }, command.has("bench")),
  ]);
  for (const [, part] of parts) run.write({ type: "file", ...part });
  run.end();
  const isExcused =
    failOnlyAsKnown(parts.flatMap(([, { tests }]) => tests)) && parts.every((each) => isExplained(...each));
  return code === 1 && isExcused ? 0 : code;
};

const command = parseGoTest(args);
finishWith(command ? runTests(command) : passThrough());
