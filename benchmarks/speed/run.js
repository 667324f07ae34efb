// A 20-step session of the real Claude Code with a scripted model: bare, and under `gravitas run`.
import { build } from "esbuild";
import { execFile } from "node:child_process";
import { symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { CLI, scratch } from "./harness/scratch.js";

const HOST = "claude-code";
const BARE = [
  "-p",
  "--output-format",
  "stream-json",
  "--verbose",
  "--permission-mode",
  "acceptEdits",
  "--allowedTools",
  "Bash",
];
const FILES = {
  "src/cart.js": "export const total = 0;\n",
  // The validator costs nothing and so runs no code, which the config excuses.
  ".gravitas/config.json": JSON.stringify({
    validators: [{ id: "test", command: ["grep", "1", "src/cart.js"] }],
    untested: ["src"],
  }),
};

const shell = (command) => ({ type: "shell", command });
const TURNS = [
  shell('gravitas task start "Fix the total" --scope src'),
  { type: "read", path: "src/cart.js" },
  ...Array.from({ length: 16 }, (_, index) => shell(`head -n ${index + 1} src/cart.js`)),
  { type: "edit", path: "src/cart.js", old: "0", new: "1" },
  shell("gravitas prove"),
];

/** The host tests' model and recipes are TypeScript, which Node 20 cannot import. */
const loadSupport = async (folder) => {
  const outfile = join(folder, "support.cjs");
  const contents = ["model", "offline", "programs"].map((name) => `export * from "./${name}.ts";`).join("");
  const resolveDir = fileURLToPath(new URL("../../test/external/hosts/support", import.meta.url));
  // `jsonc-parser` can be bundled only from its ES modules.
  const mainFields = ["module", "main"];
  await build({ stdin: { contents, resolveDir }, bundle: true, platform: "node", mainFields, outfile });
  return (await import(pathToFileURL(outfile))).default;
};

/** Without blocking the model, which lives in this process. */
const start = ({ root, env }, program, args, input = "") => {
  const finished = promisify(execFile)(program, args, { cwd: root, env, maxBuffer: Infinity });
  finished.child.stdin.end(input);
  return finished;
};

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

const measure = async (bench, bare, guarded) => {
  const reset = (shop) => () => shop.write("src/cart.js", FILES["src/cart.js"]);
  const overheads = [];
  const underRun = async () => {
    const started = performance.now();
    const { stdout } = await start(guarded, "gravitas", ["run", "--host", HOST, "--allow-changes", "--json", "Fix it"]);
    overheads.push(performance.now() - started - JSON.parse(stdout).durationMs);
  };
  await bench.cost(
    "gravitas run, hooks included, against the bare host",
    { name: "run", before: reset(guarded), run: underRun },
    { name: "bare", before: reset(bare), run: () => start(bare, "claude", BARE, "Fix it") },
    { runs: 7 },
  );

  const [status] = await bench.time([{ name: "status", run: () => start(guarded, "gravitas", ["status"]) }]);
  const detail = `${Math.round(median(overheads))} ms, against ${Math.round(status.median)} ms for status, which is one CLI start and one snapshot`;
  bench.figure("run's own time against gravitas status", median(overheads) / status.median, "x", { detail });
};

export default async (bench) => {
  const [bare, guarded] = [scratch(FILES), scratch(FILES)];
  const { hostsAreInstalled, hostPrograms, scriptedModel, offline } = await loadSupport(bare.base);
  if (!hostsAreInstalled()) return console.error("  Skipped: `npm run test:hosts` installs the host that it needs.");

  const model = await scriptedModel({ turns: TURNS });
  for (const { base, root, home, env } of [bare, guarded]) {
    symlinkSync(CLI, join(base, "gravitas"));
    const PATH = [base, await hostPrograms(), env.PATH].join(delimiter);
    Object.assign(env, { PATH }, offline(HOST, model.url, { root, home, temp: env.TMPDIR }));
  }
  guarded.gravitas(["init", "--host", HOST]);
  try {
    await measure(bench, bare, guarded);
  } finally {
    model.close();
    guarded.gravitas(["service", "stop"]);
  }
};
