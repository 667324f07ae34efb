// The thread behind `warm.ts`. It runs the built `gravitas.js` against a stand-in for `process`.
import { Console } from "node:console";
import { once } from "node:events";
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Readable, Writable } from "node:stream";
import { compileFunction, Script } from "node:vm";
import { MessageChannel, workerData } from "node:worker_threads";

const { cli, port, answered } = workerData;
const STDIN = 0;
const STDOUT = 1;

const realProcess = process;
const realRequire = createRequire(cli);
const script = compileFunction(fs.readFileSync(cli, "utf8"), ["require", "__dirname"], { filename: cli });

const bundles = new Map();
function CompiledOnce(source, options) {
  if (!bundles.has(options.filename)) bundles.set(options.filename, new Script(source, options));
  return bundles.get(options.filename);
}

/** The build's own files are read once. Megabytes of garbage would make each later fork of this process slower. */
const buildFiles = new Map();
const readFileSync = (path, options) => {
  if (!String(path).startsWith(dirname(cli))) return fs.readFileSync(path, options);
  const key = JSON.stringify([path, options]);
  if (!buildFiles.has(key)) buildFiles.set(key, fs.readFileSync(path, options));
  return buildFiles.get(key);
};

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
    readFileSync,
    readSync: (descriptor, ...rest) => (descriptor === STDIN ? readStdin(...rest) : fs.readSync(descriptor, ...rest)),
    writeSync: (descriptor, ...rest) =>
      descriptor === STDOUT ? writeStdout(...rest) : fs.writeSync(descriptor, ...rest),
  };
};

/** Runs the CLI from the top, so that every module and cache starts empty, as in a new process. */
const runCli = (args, input, ownModules = {}) =>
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
    const modules = { "node:fs": filesWith(input, stdout), "node:vm": { Script: CompiledOnce }, ...ownModules };
    script((name) => modules[name] ?? realRequire(name), dirname(cli));
  });

/** Starts what each of the resident service's threads runs, and gives the port on which it takes orders. */
const startHandler = async () => {
  const { port1, port2: parentPort } = new MessageChannel();
  void runCli(["--serve"], Buffer.alloc(0), { "node:worker_threads": { parentPort } });
  await once(port1, "message");
  return port1;
};

let handler;

/** It waits for the work that follows the answer too. A hook that the handler fails has no `stdout`. */
const askHandler = async (request) => {
  const orders = await (handler ??= startHandler());
  const result = {};
  return new Promise((resolve) => {
    orders.onmessage = ({ data }) => (data.type === "free" ? resolve(result) : (result.stdout = data.stdout));
    orders.postMessage({ type: "answer", request });
  });
};

const answer = (result) => {
  port.postMessage(result);
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
};

realProcess.on("uncaughtException", (error) => answer({ crash: String(error) }));
port.on("message", async ({ hook, args, input }) =>
  answer(await (hook ? askHandler(hook) : runCli(args, Buffer.from(input)))),
);
