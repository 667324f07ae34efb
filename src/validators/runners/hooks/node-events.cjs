// Listens to node:test from inside its process. A `--test-reporter` of ours would displace the project's own.
const { EventEmitter } = require("node:events");
const { Readable } = require("node:stream");
const { fileURLToPath } = require("node:url");

/** Calls `meet` with node:test's stream of events, before it emits the first. A getter adds no frame to any stack. */
const whenTestsStart = (meet) => {
  Object.defineProperty(Readable.prototype, "emit", {
    configurable: true,
    get() {
      if (this.constructor?.name === "TestsStream") {
        delete Readable.prototype.emit;
        meet(this);
      }
      return EventEmitter.prototype.emit;
    },
    set(value) {
      Object.defineProperty(this, "emit", { value, configurable: true, writable: true, enumerable: true });
    },
  });
};

const outcomeOf = ({ skip, todo }, hasPassed) => {
  if ((skip ?? todo ?? false) !== false) return "skipped";
  return hasPassed ? "passed" : "failed";
};

/** Follows a stream. `tests` are its leaves, and each group that failed for a reason of its own. */
const followTests = (stream) => {
  const seen = { tests: [], waiting: 0, open: [], isFinished: false };
  const { open } = seen;
  stream.on("test:enqueue", () => (seen.waiting += 1));
  stream.on("test:plan", ({ nesting }) => (seen.isFinished ||= nesting === 0));
  stream.on("test:start", ({ name, nesting }) => {
    open.length = nesting;
    for (const group of open) if (group) group.hasChildren = true;
    open.push({ name });
  });
  const finish = (hasPassed) => (event) => {
    const { name, nesting, file, line, details } = event;
    const isGroup = open[nesting]?.hasChildren || details?.type === "suite";
    open.length = nesting;
    seen.waiting -= 1;
    const outcome = outcomeOf(event, hasPassed);
    const failsByItself = outcome === "failed" && details?.error?.failureType !== "subtestsFailed";
    const isSkippedWhole = outcome === "skipped" && details?.type === "suite";
    if (isGroup && !failsByItself && !isSkippedWhole) return;
    const names = [...open.map((group) => group.name), name];
    seen.tests.push({ file: file?.startsWith("file:") ? fileURLToPath(file) : file, names, line, outcome });
  };
  stream.on("test:pass", finish(true));
  stream.on("test:fail", finish(false));
  return seen;
};

module.exports = { followTests, whenTestsStart };
