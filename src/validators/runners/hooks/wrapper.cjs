// What the hooks for `go` and `cargo` share. Each is started in place of the real program, which is its first argument.
const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { createInterface } = require("node:readline");

// The project's options for Node were put aside, since they are not meant for this process.
process.env.NODE_OPTIONS = process.env.GRAVITAS_NODE_OPTIONS ?? "";
delete process.env.GRAVITAS_NODE_OPTIONS;

const record = require("./record.cjs");

record.leaveEnvironment();
const [, , program, ...args] = process.argv;

const exitCodeOf = (child) =>
  new Promise((resolve) => {
    child.on("error", (error) => {
      console.error(`${program}: ${error.message}`);
      resolve(127);
    });
    child.on("close", (code, signal) => resolve(code ?? 128 + constants.signals[signal]));
  });

/** Runs the program as it was asked for. */
const passThrough = () => exitCodeOf(spawn(program, args, { stdio: "inherit" }));

/** Runs the program, and hands over each line of its stdout. `stderr` is passed on, dropped, or read in order with those. */
const readLines = (words, onLine, stderr = "inherit") => {
  const mergesInShell = stderr === "merge" && process.platform !== "win32";
  const [file, ...rest] = mergesInShell ? ["/bin/sh", "-c", 'exec "$0" "$@" 2>&1', program] : [program];
  const child = spawn(file, [...rest, ...words], { stdio: ["inherit", "pipe", stderr === "merge" ? "pipe" : stderr] });
  for (const input of [child.stdout, child.stderr]) if (input) createInterface({ input }).on("line", onLine);
  return exitCodeOf(child);
};

/** The program's answer to a question, and whether it had one. */
const answerTo = async (words) => {
  const lines = [];
  const code = await readLines(words, (line) => lines.push(line), "ignore");
  return code === 0 ? lines : undefined;
};

const parsedOrNone = (text) => {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
};

const finishWith = (running) => running.then((code) => (process.exitCode = code));

module.exports = { answerTo, args, finishWith, parsedOrNone, passThrough, program, readLines };
