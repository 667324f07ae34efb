// Reads the output of `cargo test`, and passes it on.
const { existsSync } = require("node:fs");
const { basename, dirname, join, resolve } = require("node:path");
const { stripVTControlCharacters } = require("node:util");
const { resultOf, textOf } = require("./record.cjs");

const OUTCOMES = { ok: "passed", FAILED: "failed", ignored: "skipped" };
const MARKS = { passed: ".", failed: "F", skipped: "i" };
const RUNNING = /^ +Running (?:.* \((.+)\)|`(?:.* )?(\S+-[0-9a-f]{16}(?:\.exe)?)(?: --[^`]*)?`)$/;
const STATUS = /^ +(?:Compiling|Finished|Running|Doc-tests|Locking|Updating|Download\w+|Blocking) /;
const TEST = /^test (.+?)(?: - (?:should panic|compile(?: fail)?))? \.\.\. (.*)$/;

/** Beside each test program, Cargo leaves a list of its sources, which starts with the target's own. */
const rootFileOf = (executable, workspace) => {
  const first = /: ((?:\\ |\S)+)/.exec(textOf(`${executable.replace(/\.exe$/, "")}.d`))?.[1];
  return first && resolve(workspace, first.replaceAll("\\ ", " "));
};

/** Follows a test's modules from the target's file for as long as they are files. */
const fileOfModules = (rootFile, modules) => {
  let [file, folder] = [rootFile, dirname(rootFile)];
  for (const name of modules) {
    folder = join(folder, name);
    const isDeclared = new RegExp(`\\bmod (?:r#)?${name.replace(/\W/g, ".")};`).test(textOf(file));
    if (isDeclared) file = [`${folder}.rs`, join(folder, "mod.rs")].find(existsSync) ?? file;
  }
  return file;
};

const testsOf = ({ outcomes, rootFile }, workspace) =>
  [...outcomes].map(([name, outcome]) => {
    // A doc test's name holds its line, which any edit above it moves.
    const [, file, item, line] = /^(.+?) - (.*?) ?\(line (\d+)\)$/.exec(name) ?? [];
    if (file) return resultOf(resolve(workspace, file), ["doc", item || basename(file)], outcome, Number(line));
    const names = name.split("::");
    return resultOf(rootFile && fileOfModules(rootFile, names.slice(0, -1)), names, outcome);
  });

const cargoOutput = (workspace, isQuiet) => {
  const seen = { suites: [], unbuilt: [], failedPrograms: 0, lacksFeatures: false };
  let rootFile;
  let suite;
  let hasBuilt = false;

  const note = (name, outcome) => {
    suite.outcomes.set(name, outcome);
    suite.waiting = undefined;
    return MARKS[outcome];
  };

  /** Gives the mark of a test that this line ends. With `--nocapture`, what a test prints comes before its outcome. */
  const readSuite = (line) => {
    const [, name, rest = line] = (!suite.isListingFailures && TEST.exec(line)) || [];
    const outcome = OUTCOMES[/^(ok|FAILED|ignored)(?:$|, | <)/.exec(rest)?.[1]];
    suite.waiting = name ?? suite.waiting;
    if (outcome && suite.waiting) return note(suite.waiting, outcome);
    if (name) suite.outcomes.set(name, "passed");
    if (line === "failures:" || line === "successes:") suite.isListingFailures = line === "failures:";
    if (suite.isListingFailures && suite.outcomes.has(line.slice(4))) note(line.slice(4), "failed");
    const result = /^test result: (ok|FAILED)\./.exec(line)?.[1];
    if (result) Object.assign(suite, { isFinished: true, hasFailed: result === "FAILED" });
    return undefined;
  };

  const readCargo = (line) => {
    const [, named, verbose] = RUNNING.exec(line) ?? [];
    if (named ?? verbose) rootFile = rootFileOf(named ?? verbose, workspace);
    const [, owner, kind, name] = /^error: could not compile `([^`]+)` \((\w+)(?: "([^"]+)")?/.exec(line) ?? [];
    if (owner) seen.unbuilt.push({ owner, kind, name });
    seen.lacksFeatures ||= /^error: target .* requires the features/.test(line);
    if (!/^error: (?:doc)?test failed, to rerun/.test(line)) return;
    seen.failedPrograms += 1;
    if (suite && !suite.isFinished) suite.hasCrashed = true;
  };

  const read = (written) => {
    const line = stripVTControlCharacters(written);
    // A program that exits in the middle of a line leaves Cargo to go on in it.
    const cargos = /^test .* \.\.\. ( {2,}(?:Running|Doc-tests) .*|error: test failed.*)/.exec(line)?.[1] ?? line;
    const isCargos = STATUS.test(cargos) || /^error: (?:doc)?test failed, to rerun/.test(cargos);
    if (isCargos || !suite) readCargo(cargos);
    if (isCargos) suite = undefined;
    if (!suite && /^running \d+ tests?$/.test(line)) seen.suites.push((suite = { rootFile, outcomes: new Map() }));
    const mark = suite && readSuite(line);
    const isDiagnostic = !suite && !line.startsWith("{") && (!hasBuilt || /^(?:error|warning)\b|^ +`/.test(line));
    hasBuilt ||= /^ +Finished /.test(line);
    const stream = isCargos || isDiagnostic ? process.stderr : process.stdout;
    if (suite?.isFinished) suite = undefined;
    if (!isQuiet || !STATUS.test(line)) stream.write(isQuiet && mark ? mark : `${written}\n`);
  };
  return { read, seen };
};

module.exports = { cargoOutput, testsOf };
