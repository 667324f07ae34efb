// The thread behind `runWarm`. For each call it runs the built `gravitas.js` from the top, against a stand-in for
// `process`. So every module and cache starts empty, as in a new process, and only the compiled code is kept.
import { Console } from "node:console";
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Readable, Writable } from "node:stream";
import { compileFunction, Script } from "node:vm";
import { workerData } from "node:worker_threads";

const { cli, port, answered } = workerData;
const STDIN = 0;
const STDOUT = 1;

const realProcess = process;
const realRequire = createRequire(cli);
const start = compileFunction(fs.readFileSync(cli, "utf8"), ["require", "__dirname"], { filename: cli });

const bundles = new Map();
function CompiledOnce(source, options) {
  if (!bundles.has(options.filename)) bundles.set(options.filename, new Script(source, options));
  return bundles.get(options.filename);
}

const collector = () => {
  const chunks = [];
  const write = (chunk, _encoding, done) => {
    chunks.push(chunk);
    done();
  };
  return Object.assign(new Writable({ write }), { text: () => Buffer.concat(chunks).toString() });
};

/** A hook reads and writes the descriptors themselves. */
const filesWith = (input, stdout) => {
  let unread = input;
  const readStdin = (buffer) => {
    const count = unread.copy(buffer);
    unread = unread.subarray(count);
    return count;
  };
  const writeStdout = (bytes) => {
    stdout.write(bytes);
    return bytes.length;
  };
  return {
    ...fs,
    readSync: (descriptor, ...rest) => (descriptor === STDIN ? readStdin(...rest) : fs.readSync(descriptor, ...rest)),
    writeSync: (descriptor, ...rest) =>
      descriptor === STDOUT ? writeStdout(...rest) : fs.writeSync(descriptor, ...rest),
  };
};

const run = (args, input) =>
  new Promise((resolve) => {
    const [stdout, stderr] = [collector(), collector()];
    const standIn = {
      argv: [realProcess.execPath, cli, ...args],
      stdin: Readable.from([input], { objectMode: false }),
      stdout,
      stderr,
      exitCode: undefined,
      exit: (status) => resolve({ status: status ?? 0, stdout: stdout.text(), stderr: stderr.text() }),
      // No signal reaches a thread, and this one does not exit.
      on: () => {},
      once: () => {},
    };
    globalThis.process = Object.setPrototypeOf(standIn, realProcess);
    globalThis.console = new Console(stdout, stderr);
    const modules = { "node:fs": filesWith(input, stdout), "node:vm": { Script: CompiledOnce } };
    start((name) => modules[name] ?? realRequire(name), dirname(cli));
  });

const answer = (result) => {
  port.postMessage(result);
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
};

realProcess.on("uncaughtException", (error) => answer({ crash: String(error) }));
port.on("message", async ({ args, input }) => answer(await run(args, Buffer.from(input))));
