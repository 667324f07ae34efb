import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { adapters } from "../../src/hosts/registry.ts";
import { isHookEntry } from "../../src/hosts/common/hook-file.ts";
import { hookEntry } from "../../src/install/entry.ts";
import { runtimeLayout } from "../../src/daemon/layout.ts";
import { UNAVAILABLE } from "../../src/domain/hook.ts";
import { project } from "../support/project.ts";

/** OpenCode has no hook commands: its plugin asks through the client. */
const hosts = adapters.filter(({ id }) => id !== "opencode");

const run = (entry: string, env: object, shell = "/bin/sh") => {
  const { status, stdout, error } = spawnSync(shell, ["-c", entry], { env: { ...env }, input: "x".repeat(500_000) });
  expect({ status, error }).toEqual({ status: 0, error: undefined });
  return `${stdout}`;
};

const writeLauncher = (path: string, text: string) => {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
};

describe.skipIf(process.platform === "win32").each(hosts)("an entry for $id", (host) => {
  const [before] = host.beforeEvents;
  const denial = JSON.parse(host.encode(before, { type: "deny", text: UNAVAILABLE }, undefined));

  test("denies a call and lets a turn end where the launcher is missing or fails", () => {
    const { env } = project({}, { git: false });
    const loginShells = host.id === "codex" ? ["/bin/zsh", "/usr/bin/fish"].filter(existsSync) : [];
    const check = () => {
      for (const shell of ["/bin/sh", ...loginShells]) {
        expect(JSON.parse(run(hookEntry(host, before), env, shell))).toEqual(denial);
        expect(run(hookEntry(host, "Stop"), env, shell)).toBe("");
      }
    };
    check();
    writeLauncher(runtimeLayout(env).launcher, "false");
    check();
  });

  test("finds the launcher where Node put it", () => {
    const { env, base } = project({}, { git: false });
    for (const variables of [env, { ...env, XDG_DATA_HOME: `${base}/my data` }]) {
      writeLauncher(runtimeLayout(variables).launcher, 'cat >/dev/null; printf "%s" "$1 $2 $XDG_DATA_HOME"; exit 0');
      expect(run(hookEntry(host, before), variables)).toBe(`${host.id} ${before} ${variables.XDG_DATA_HOME ?? ""}`);
    }
  });

  test("is recognised for every system", () => {
    for (const platform of ["linux", "win32"] as const)
      expect(isHookEntry(hookEntry(host, before, platform))).toBe(true);
  });
});

test.skipIf(process.platform === "win32")("the Windows entry hands Node the same arguments as `gravitas hook`", () => {
  const { env } = project({}, { git: false });
  const script = 'require("fs").readFileSync(0); console.log(process.argv.slice(2).join(" "))';
  writeLauncher(runtimeLayout(env).nodeLauncher, script);
  expect(run(hookEntry(hosts[0], "Stop", "win32"), env)).toBe(`hook ${hosts[0].id} Stop\n`);
});

test("the text in an entry needs no escaping in sh, cmd or JSON", () => {
  expect(UNAVAILABLE).toMatch(/^[\w .,:+]+$/);
});

test("other people's hooks are not taken for ours", () => {
  for (const command of ["npm run lint", "./gravitas/hooks/mine.sh", "gravitas status", "antigravitas hook x"]) {
    expect(isHookEntry(command)).toBe(false);
  }
});
