// Reads the events of `go test -json`, and prints what `go test` would have printed.
const { parsedOrNone } = require("./wrapper.cjs");

const OUTCOMES = { pass: "passed", fail: "failed", skip: "skipped" };
const FRAMING = /^=== (?:RUN|PAUSE|CONT|NAME|ATTR)\b/;
const RESULT = /^\s*--- (?:PASS|FAIL|SKIP): /;
const SUMMARY = /^(?:ok {2}|FAIL|\? {3})?\t/;

/** Without `-v`, a test's log comes after its result, and only if it failed or never ended. */
const quietText = ({ tests, output }, hasPassed) => {
  if (hasPassed) return output.filter((text) => SUMMARY.test(text)).join("");
  const shown = [...tests].filter(([, { outcome }]) => outcome === "failed" || outcome === undefined);
  const logs = shown.flatMap(([name, { log }]) => {
    const indent = "    ".repeat(shown.filter(([other]) => name.startsWith(`${other}/`)).length);
    const results = log.filter((text) => RESULT.test(text)).map((text) => text.trimStart());
    return [...results, ...log.filter((text) => !RESULT.test(text))].map((text) => indent + text);
  });
  return [...logs, ...output].join("");
};

/** `style` is that of the output that was asked for: "json", "verbose" or "quiet". */
exports.goEvents = (style) => {
  const packages = new Map();
  const packageNamed = (name) => packages.get(name) ?? packages.set(name, { tests: new Map(), output: [] }).get(name);

  const readTest = ({ tests }, { Action, Test, Output }) => {
    const test = tests.get(Test) ?? tests.set(Test, { log: [] }).get(Test);
    if (Output !== undefined && !FRAMING.test(Output)) test.log.push(Output);
    // Under `-count`, a test ends more than once.
    if (OUTCOMES[Action] && test.outcome !== "failed") test.outcome = OUTCOMES[Action];
    if (OUTCOMES[Action] && test.outcome !== "failed") test.log = [];
  };

  /** Packages end in any order, and are printed in the order in which they started. */
  const printEnded = () => {
    for (const own of packages.values()) {
      if (own.outcome === undefined) return;
      if (!own.isPrinted) process.stdout.write(quietText(own, own.outcome !== "failed"));
      own.isPrinted = true;
    }
  };

  const readPackage = (own, { Action, Output, FailedBuild }) => {
    if (Output !== undefined) own.output.push(Output);
    own.isFinished ||= /^(?:PASS|FAIL)\n$/.test(Output);
    own.isUnloaded ||= FailedBuild !== undefined || /\[(?:build|setup) failed\]/.test(Output);
    if (!OUTCOMES[Action]) return;
    own.outcome = OUTCOMES[Action];
    if (style === "quiet") printEnded();
  };

  const read = (line) => {
    const event = line.startsWith("{") ? parsedOrNone(line) : undefined;
    if (style === "json" || event === undefined) process.stdout.write(`${line}\n`);
    else if (event.Action === "build-output") process.stderr.write(event.Output);
    else if (style === "verbose") process.stdout.write(event.Output ?? "");

    // Before Go 1.24, this is no event.
    const unbuilt = /^FAIL\t(\S+) \[(?:build|setup) failed\]/.exec(line)?.[1];
    if (unbuilt) Object.assign(packageNamed(unbuilt), { isUnloaded: true, outcome: "failed" });
    if (unbuilt && style === "quiet") printEnded();
    if (event?.Package) (event.Test ? readTest : readPackage)(packageNamed(event.Package), event);
  };
  return { read, packages };
};
