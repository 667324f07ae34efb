import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { type Project, project } from "../support/project.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** A copy of the source, since packing builds `dist` again while other tests are running it. */
function sourceCopy(shop: Project) {
  const source = join(shop.base, "source");
  cpSync(ROOT, source, {
    recursive: true,
    filter: (path) => !/^(node_modules|dist|\.git)$/.test(relative(ROOT, path)),
  });
  return source;
}

/** npm keeps this user's registry and cache, and drops what `npm test` says about this package. */
function npm(cwd: string, ...args: string[]) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_registry)/.test(name)),
  );
  const quiet = ["--no-audit", "--no-fund", "--no-update-notifier"];
  return execFileSync("npm", [...args, ...quiet], { cwd, env, encoding: "utf8", stdio: "pipe" });
}

/** The demo, then a real set-up whose hooks outlive the package that installed them. */
function expectWorking(shop: Project, prefix: string, binary: string) {
  rmSync(join(shop.base, "source"), { recursive: true });
  const env = { ...shop.env, GRAVITAS_SERVICE: undefined };
  const run = (program: string, ...args: string[]) =>
    spawnSync(program, args, { cwd: shop.root, env, encoding: "utf8" });

  const demo = run(binary, "demo");
  expect([demo.status, demo.stderr]).toEqual([0, ""]);
  expect(demo.stdout).toMatch(
    /scripted[^]*read-first[^]*\(scope\)[^]*\(retry\)[^]*weakened[^]*not verified[^]*stale[^]*verified: shown by 1 test[^]*whole cents[^]*one byte/,
  );
  expect(demo.stdout.split("\n").length).toBeLessThan(110);
  expect([readdirSync(shop.temp), readdirSync(shop.home)]).toEqual([[], []]);
  expect(spawnSync("ps", ["-A", "-o", "args"], { encoding: "utf8" }).stdout ?? "").not.toContain(shop.temp);

  expect(run(binary, "init", "--host", "antigravity").status).toBe(0);
  rmSync(prefix, { recursive: true });
  const doctor = run(shop.path(".gravitas/bin/gravitas"), "doctor");
  expect([doctor.status, doctor.stdout]).toEqual([0, expect.stringContaining("ok    antigravity test call")]);
}

test("it works when installed from `npm pack`", () => {
  const shop = project();
  const [source, prefix] = [sourceCopy(shop), join(shop.base, "prefix")];
  symlinkSync(join(ROOT, "node_modules"), join(source, "node_modules"));
  const [{ filename }] = JSON.parse(npm(source, "pack", "--json"));
  npm(shop.base, "install", "--global", "--offline", "--prefix", prefix, join(source, filename));
  expect(existsSync(join(prefix, "lib/node_modules/gravitas/dist/gravitas-native/plugin.json"))).toBe(true);
  expectWorking(shop, prefix, join(prefix, "bin/gravitas"));
}, 300_000);

// npm fetches the build's dependencies for this one, so it needs the registry.
test.runIf(process.env.GRAVITAS_TEST_GIT_INSTALL)(
  "it works when installed from a git URL",
  () => {
    const shop = project();
    const [source, prefix] = [sourceCopy(shop), join(shop.base, "prefix")];
    for (const args of [
      ["init", "-q"],
      ["add", "-A"],
      ["commit", "-qm", "Source"],
    ])
      shop.git("-C", source, ...args);
    mkdirSync(prefix);
    writeFileSync(join(prefix, "package.json"), "{}");
    npm(prefix, "install", `git+${pathToFileURL(source)}`);
    expectWorking(shop, prefix, join(prefix, "node_modules/.bin/gravitas"));
  },
  600_000,
);
