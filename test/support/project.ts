import { execFileSync, spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { answerWarm, CLI, runWarm } from "./warm.ts";

export { CLI };

/** How many random cases a slow property tries: a few by default, and `many` under `GRAVITAS_TEST_THOROUGH=1`. */
export const samples = (few: number, many: number) => (process.env.GRAVITAS_TEST_THOROUGH === "1" ? many : few);

/** A shop whose one test fails until `src/cart.js` rounds its total. */
export const SHOP = {
  "package.json": JSON.stringify({ name: "shop", type: "module", scripts: { test: "node test/cart.test.js" } }),
  ".gravitas/config.json": JSON.stringify({
    validators: [{ id: "test", command: ["node", "test/cart.test.js"], required: true }],
  }),
  "README.md": "# Shop\n",
  "src/cart.js": "export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n",
  "test/cart.test.js": `import assert from "node:assert";
import { test } from "node:test";
import { total } from "../src/cart.js";

test("rounds to cents", () => {
  assert.equal(total([0.1, 0.2]), 0.3);
});
`,
};

/** The shop, where nothing may change until a task is declared. */
export const STRICT_SHOP = {
  ...SHOP,
  ".gravitas/config.json": JSON.stringify({ ...JSON.parse(SHOP[".gravitas/config.json"]), requireTask: true }),
};

export const FIXED_CART =
  "export const total = (prices) => Math.round(prices.reduce((sum, price) => sum + price, 0) * 100) / 100;\n";

const COMMIT = 'git add -A && git -c maintenance.auto=false commit -qm "$1" --allow-empty';

/**
 * Returns once the clock that stamps files has moved on. A save in the same tick as a command's hook counts as that
 * command's, and only a test is fast enough to do both in one.
 */
function waitForTick(folder: string) {
  const now = () => {
    utimesSync(folder, new Date(), new Date());
    return Math.floor(statSync(folder).ctimeMs);
  };
  const never = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  for (const start = now(); now() === start;) Atomics.wait(never, 0, 0, 1);
}

/**
 * A scratch workspace with its own HOME and temp folder, removed when the test ends. With `cold`, each hook and command
 * has a process of its own, as it has in every test under `GRAVITAS_TEST_COLD=1`.
 */
export function project(
  files: Record<string, string> = SHOP,
  { git: useGit = true, name = "shop", cold = process.env.GRAVITAS_TEST_COLD === "1" } = {},
) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), "gravitas-")));
  const [root, home, temp] = [join(base, name), join(base, "home"), join(base, "tmp")];
  for (const folder of [root, home, temp]) mkdirSync(folder);
  onTestFinished(() => rmSync(base, { recursive: true, force: true, maxRetries: 5 }));

  const env: Record<string, string | undefined> = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: temp,
    GRAVITAS_SERVICE: "off",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Test",
    GIT_AUTHOR_EMAIL: "test@example.com",
    GIT_COMMITTER_NAME: "Test",
    GIT_COMMITTER_EMAIL: "test@example.com",
  };
  const path = (file: string) => join(root, file);
  const write = (file: string, content: string | Buffer) => {
    mkdirSync(dirname(path(file)), { recursive: true });
    writeFileSync(path(file), content);
  };
  const git = (...args: string[]) => execFileSync("git", args, { cwd: root, env, encoding: "utf8", stdio: "pipe" });
  // One shell runs all the steps, since starting a program from a large process costs more than git's work.
  const shell = (script: string, ...args: string[]) =>
    void execFileSync("sh", ["-c", script, "sh", ...args], { cwd: root, env, stdio: "pipe" });
  const commit = (message = "Change") => shell(COMMIT, message);

  /** Runs the built CLI. */
  const gravitas = (args: string[], options: { input?: string | Buffer; env?: object; cwd?: string } = {}) => {
    const launch = { cwd: options.cwd ?? root, env: { ...env, ...options.env }, input: options.input };
    const { status, stdout, stderr } = cold
      ? spawnSync(process.execPath, [CLI, ...args], { ...launch, encoding: "utf8", maxBuffer: Infinity })
      : runWarm(args, launch);
    return { code: status, stdout, stderr, json: () => JSON.parse(stdout) };
  };

  /** Delivers a payload as a host does, and gives the answer's text. */
  const hook = (host: string, event: string, payload: string, variables: typeof env = {}) => {
    if (!cold) {
      waitForTick(base);
      return answerWarm({ host, event, payload, variables: { ...env, ...variables } });
    }
    const { stdout, stderr, code } = gravitas(["hook", host, event], { input: payload, env: variables, cwd: base });
    if (code !== 0 || stderr !== "") throw new Error(`The ${event} hook exited ${code}: ${stderr}`);
    return stdout;
  };

  for (const [file, content] of Object.entries(files)) write(file, content);
  if (useGit) shell(`git init -qb main && ${COMMIT}`, "Start");
  const read = (file: string) => readFileSync(path(file), "utf8");
  const exists = (file: string) => existsSync(path(file));
  return { base, root, home, temp, env, cold, path, write, read, exists, git, commit, gravitas, hook };
}

export type Project = ReturnType<typeof project>;
