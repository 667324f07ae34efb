// Preparing the copy for the trials, the first time and afterwards. A proof has its snapshot already, so that is not timed.
import { build } from "esbuild";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { scratch, sourceTree } from "./harness/scratch.js";

const scriptAt = async (path) =>
  (await build({ entryPoints: [path], bundle: true, write: false, format: "esm", platform: "node" })).outputFiles[0]
    .text;

/** Imports `file?raw` and `file.ts?bundle` as the build does. */
const embedText = {
  name: "embed-text",
  setup: (plugin) => {
    plugin.onResolve({ filter: /\?(raw|bundle)$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path),
      namespace: "embedded",
    }));
    plugin.onLoad({ filter: /./, namespace: "embedded" }, async ({ path }) => {
      const [file, kind] = path.split("?");
      return { loader: "text", contents: kind === "raw" ? readFileSync(file) : await scriptAt(file) };
    });
  },
};

const bundled = async (folder) => {
  const outfile = join(folder, "copy-once.cjs");
  const entryPoints = [fileURLToPath(new URL("harness/copy-once.js", import.meta.url))];
  const options = { bundle: true, platform: "node", mainFields: ["module", "main"], logLevel: "error" };
  await build({ ...options, entryPoints, outfile, plugins: [embedText] });
  return outfile;
};

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** 2,000 source files, and 30,000 ignored ones of about 300 MB. */
const withDependencies = () => {
  const workspace = scratch({ ...sourceTree(2000), ".gitignore": "node_modules\n" });
  for (let index = 0; index < 30_000; index++) {
    const path = `node_modules/package-${index % 600}/lib/part-${index % 7}/file-${index}.js`;
    workspace.write(path, "module.exports = 1;\n".repeat(index % 100 === 0 ? 35_000 : 100));
  }
  return workspace;
};

const measure = async (bench, title, { base, root, home, run, write, git }, { runs, against, atMost, mostMb }) => {
  const script = await bundled(base);
  const cache = join(home, ".cache");
  const samples = { first: [], later: [] };
  const copy = (kind) => () => samples[kind].push(JSON.parse(run([process.execPath, script])));
  // Removing a large tree would weigh on the next timing.
  const forget = (round) => existsSync(cache) && renameSync(cache, join(base, `cache-${round}`));
  const edit = (round) => write("src/area-0/part-0/file-0.js", `export const value = ${round};\n`);
  run([process.execPath, script]);
  git("status");

  const [, , status, cp] = await bench.time(
    [
      { name: "first", before: forget, run: copy("first") },
      { name: "later", before: edit, run: copy("later") },
      { name: "git status", run: () => git("status", "--porcelain") },
      { name: "cp -R", run: (round) => run(["sh", "-c", 'mkdir "$0" && cp -R * "$0"', join(base, `cp-${round}`)]) },
    ],
    { runs, warmUp: 0 },
  );
  const baseline = { status, cp }[against];
  for (const [kind, taken] of Object.entries(samples)) {
    const [ms, pauseMs] = ["ms", "pauseMs"].map((key) => Math.round(median(taken.map((sample) => sample[key]))));
    const others = [status, cp].map(({ name, median: time }) => `${name} ${Math.round(time)} ms`).join(", ");
    const detail = `copy ${ms} ms, ${others}; longest pause ${pauseMs} ms`;
    bench.figure(`${title}: ${kind} copy against ${baseline.name}`, ms / baseline.median, "x", { detail, atMost });
  }
  const memory = Math.max(...Object.values(samples).flatMap((taken) => taken.map(({ memoryMb }) => memoryMb)));
  bench.figure(`${title}: peak memory`, memory, " MB", { atMost: 200 });
  const megabytes = (folder) => Number.parseInt(run(["du", "-sk", folder])) / 1024;
  const detail = `the tree itself takes ${Math.round(megabytes(root) - megabytes(join(root, ".git")))} MB`;
  bench.figure(`${title}: disk`, megabytes(cache), " MB", { detail, atMost: mostMb });
};

export default async (bench) => {
  await measure(bench, "20,000 files", scratch(sourceTree(20_000)), {
    runs: 3,
    against: "status",
    atMost: 10,
    mostMb: 200,
  });
  // Git does not look at what it ignores, so its time says nothing here.
  await measure(bench, "30,000 ignored files", withDependencies(), { runs: 1, against: "cp" });
};
