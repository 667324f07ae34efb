// The real runners, for the tests here and for benchmarks/cases. Those from npm are installed here, the others by `.ci/run`.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "gravitas");

const PINNED = {
  vitest: "4.1.12",
  "@vitest/coverage-v8": "4.1.12",
  jest: "30.5.2",
  mocha: "11.8.0",
  c8: "12.0.0",
  tsx: "4.23.18",
  pnpm: "9.15.9",
};

/** A `node_modules` with these packages. It is installed once, and appears whole or not at all. */
export const nodeModules = (packages = PINNED) => {
  const folder = join(cache, "test-runners", Object.values(packages).join("_"));
  if (!existsSync(folder)) {
    mkdirSync(join(cache, "test-runners"), { recursive: true });
    const draft = mkdtempSync(`${folder}-`);
    writeFileSync(join(draft, "package.json"), JSON.stringify({ private: true, dependencies: packages }));
    execFileSync("npm", ["install", "--prefix", draft, "--no-audit", "--no-fund"], { cwd: draft, stdio: "pipe" });
    if (existsSync(folder)) rmSync(draft, { recursive: true });
    else renameSync(draft, folder);
  }
  return join(folder, "node_modules");
};

/** With these, a scratch HOME still finds go, python, pytest, just and cargo, and Go's build cache stays warm. */
export const RUNNER_VARIABLES = {
  PATH: [join(cache, "runners", "bin"), process.env.PATH].join(delimiter),
  GOCACHE: join(cache, "test-runners", "go-build"),
  GOTOOLCHAIN: "local",
  GOPROXY: "off",
  CGO_ENABLED: "0",
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
  CARGO_NET_OFFLINE: "true",
  npm_config_update_notifier: "false",
};
