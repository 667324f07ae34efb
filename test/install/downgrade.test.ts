import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installedRuntime, runtimeLayout } from "../../src/daemon/layout.ts";
import { project } from "../support/project.ts";
import { copyOfBundle } from "../daemon/support.ts";

const INIT = ["init", "--host", "antigravity"];

/** A project that version `first` has set up, and the CLI of version `second`. */
function versions(first: string, second: string) {
  const shop = project();
  const layout = runtimeLayout(shop.env);
  const cliOf = (version: string) => {
    const file = copyOfBundle(join(shop.base, version), { version, build: `build-${version}` });
    return (...args: string[]) =>
      spawnSync(process.execPath, [file, ...args], { cwd: shop.root, env: shop.env, encoding: "utf8" });
  };
  cliOf(first)(...INIT);
  const running = () => ({
    recorded: installedRuntime(layout).version,
    launched: /build-(\S+)\/gravitas\.js/.exec(fs.readFileSync(layout.launcher, "utf8"))[1],
    copied: JSON.parse(shop.read(".gravitas/bin/node_modules/gravitas/package.json")).version,
  });
  return { shop, layout, cli: cliOf(second), running };
}

const all = (version: string) => ({ recorded: version, launched: version, copied: version });

test("a release stays when its own candidate runs init, which says so", () => {
  const [newer, older] = ["2.0.0", "2.0.0-rc.1"];
  const { cli, running } = versions(newer, older);
  for (const args of [INIT, ["init", "--runtime-only"], [...INIT, "--global"]]) {
    expect(cli(...args)).toMatchObject({ status: 0, stdout: expect.stringContaining(`keep Gravitas ${newer}`) });
  }
  expect(running()).toEqual(all(newer));
  const { checks } = JSON.parse(cli("doctor", "--json").stdout);
  expect(checks.find(({ name }) => name === "runtime").severity).toBe("warn");
});

test("a newer CLI still upgrades", () => {
  const { cli, running } = versions("2.0.0-rc.9", "2.0.0-rc.10");
  expect(cli(...INIT).stdout).not.toContain("keep Gravitas");
  expect(running()).toEqual(all("2.0.0-rc.10"));
});

test("a damaged newer runtime is mended from its own bundle, and replaced only if that is damaged", () => {
  const { shop, layout, cli, running } = versions("2.0.0", "1.0.0");
  fs.writeFileSync(layout.launcher, "");
  fs.writeFileSync(layout.nodeLauncher, "");
  expect(cli("init", "--check").status).toBe(1);
  expect(cli(...INIT).stdout).toContain("keep Gravitas 2.0.0");
  expect(running()).toEqual(all("2.0.0"));

  fs.truncateSync(join(layout.bundle(installedRuntime(layout)), "hook.js"), 100);
  fs.rmSync(shop.path(".gravitas/bin/node_modules/gravitas/hook.js"));
  expect(cli(...INIT).stdout).toContain("2.0.0 was damaged, so the hooks now run the older 1.0.0");
  expect(running()).toEqual(all("1.0.0"));
});
