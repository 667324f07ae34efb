import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { fileURLToPath, pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { CLI, scratch } from "./harness/scratch.js";

const CONTEXT = { cwd: "/home/dev/shop", home: "/home/dev" };
const STREAMED_LINES = 1_000_000;

const local = (path) => fileURLToPath(new URL(path, import.meta.url));
const linesOf = (file) => readFileSync(file, "utf8").trim().split("\n");

/** The classifier and its parser from one bundle, so that both sides run the same build of the parser. */
function load(base) {
  const outfile = join(base, "classifier.mjs");
  const contents =
    'export { classify } from "./src/analysis/shell/classify.ts"; export { forEachChild, parse } from "unbash";';
  buildSync({
    stdin: { contents, resolveDir: local("../..") },
    bundle: true,
    format: "esm",
    platform: "node",
    outfile,
  });
  return import(pathToFileURL(outfile).href);
}

async function againstParsing(bench, { classify, parse, forEachChild }, label, lines) {
  const commands = lines.map((line) => JSON.parse(line).command);
  const rounds = Math.ceil(5000 / commands.length);
  const side = (name, each) => ({
    name,
    run: () => {
      for (let round = 0; round < rounds; round++) for (const command of commands) each(command);
    },
  });
  // `parse` leaves words and substitutions unparsed until something visits them.
  const visit = (node) => forEachChild(node, visit);
  const classifying = side("classify", (command) => classify(command, CONTEXT));
  const whole = side("parse", (command) => visit(parse(command)));
  const options = { warmUp: 10, atMost: 10 };
  await bench.cost(`${label}: against parsing the whole tree`, classifying, whole, options);
  await bench.cost(`${label}: against parse() alone`, classifying, side("parse()", parse), options);
}

async function streaming(bench, { base, root, env }, lines) {
  const reporter = join(base, "peak.cjs");
  writeFileSync(reporter, 'process.on("exit", () => console.error(process.resourceUsage().maxRSS));');
  const child = spawn(process.execPath, ["--require", reporter, CLI, "classify", "--jsonl"], { cwd: root, env });
  const batches = Math.ceil(STREAMED_LINES / lines.length);
  const started = performance.now();
  Readable.from(Array(batches).fill(`${lines.join("\n")}\n`)).pipe(child.stdin);

  let answers = 0;
  child.stdout.on("data", (chunk) => (answers += chunk.toString().split("\n").length - 1));
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
  if (code !== 0 || answers !== batches * lines.length) throw new Error(`${answers} answers, exit ${code}: ${stderr}`);
  const detail = `${answers.toLocaleString("en-US")} lines in ${((performance.now() - started) / 1000).toFixed(1)} s`;
  bench.figure("classify --jsonl, peak memory", (Number(stderr) * 1024) / 1e6, " MB", { detail, atMost: 200 });
}

export default async (bench) => {
  const workspace = scratch();
  const classifier = await load(workspace.base);
  const cases = linesOf(local("../../test/fixtures/shell-cases.jsonl"));
  await againstParsing(bench, classifier, "short labelled commands", cases);
  if (process.env.GRAVITAS_SHARED) {
    const real = linesOf(join(process.env.GRAVITAS_SHARED, "corpus/agent-commands.jsonl"));
    await againstParsing(bench, classifier, "real agents' commands", real);
  }

  const ofLength = (name, repeats) => {
    const command = "cat a.ts | grep -n total > b.txt && rm -rf build; ".repeat(repeats);
    return { name, run: () => classifier.classify(command, CONTEXT) };
  };
  const [long, short] = [ofLength("1 MB", 20_000), ofLength("100 kB", 2000)];
  await bench.cost("a command ten times as long", long, short, { runs: 5, atMost: 20 });

  await streaming(bench, workspace, cases);
};
