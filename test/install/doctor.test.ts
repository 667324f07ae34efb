import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { instanceFolders } from "../../src/daemon/control.ts";
import { serviceOf, shareCodeCache } from "../daemon/support.ts";
import { type Project, project } from "../support/project.ts";
import { ALL_HOSTS, HOSTS, pretty, tree } from "./support.ts";

/** Each finding by its name, as "severity: detail". Every one that is not `ok` must have a fix. */
function doctor(shop: Project, env = {}) {
  const { code, json } = shop.gravitas(["doctor", "--json"], { env });
  const { checks } = json();
  expect(checks.filter(({ severity, fix }) => severity !== "ok" && !fix)).toEqual([]);
  return { code, ...Object.fromEntries(checks.map(({ name, severity, detail }) => [name, `${severity}: ${detail}`])) };
}

function init(shop: Project, ...flags: string[]) {
  shop.gravitas(["init", ...flags]);
  shareCodeCache(shop.env);
}

const data = (shop: Project, name: string) => join(shop.home, ".local/share/gravitas", name);

test("it fires every host's hook, and leaves no trace", () => {
  const shop = project();
  const fresh = doctor(shop);
  expect(`${fresh.code} ${fresh.hooks} ${fresh.runtime}`).toMatch(/^1 fail: No host.* fail: It is missing/);
  init(shop, ...ALL_HOSTS);
  const before = tree(shop.base);
  const found = doctor(shop, { GRAVITAS_SERVICE: undefined });
  for (const host of HOSTS) expect(found[`${host} test call`]).toMatch(/^ok/);
  expect(found["codex review"]).toMatch(/^fail: .*PreToolUse/);
  expect([tree(shop.base), readdirSync(shop.temp)]).toEqual([before, []]);
});

test("it finds a runtime that is outdated, that enforces nothing, or that is gone", () => {
  const shop = project();
  init(shop, "--host", "antigravity");
  expect(doctor(shop).code).toBe(0);

  const record = JSON.parse(readFileSync(data(shop, "runtime.json"), "utf8"));
  writeFileSync(data(shop, "runtime.json"), pretty({ ...record, version: "0.0.1", build: "old" }));
  writeFileSync(data(shop, "hook"), "exit 0\n");
  const outdated = doctor(shop);
  expect(outdated.runtime).toMatch(/^fail: .*0\.0\.1/);
  expect(outdated["antigravity test call"]).toMatch(/^fail: It let a write through/);

  rmSync(data(shop, ""), { recursive: true });
  expect(doctor(shop)["antigravity test call"]).toMatch(/^fail: It refused a read/);
  shop.gravitas(["init", "--runtime-only"]);
  expect(doctor(shop).code).toBe(0);
});

test.skipIf(process.platform === "win32")("it finds a launcher that fails only while the service runs", () => {
  const shop = project();
  init(shop, "--host", "antigravity");
  const service = serviceOf(shop.env);
  expect(doctor(shop)["antigravity test call"]).toMatch(/^ok: .*with and without the service/);
  expect(instanceFolders(service.layout)).toEqual([]);

  const launcher = readFileSync(data(shop, "hook"), "utf8");
  writeFileSync(data(shop, "hook"), launcher.replace("open_slot() {", "open_slot() { exit 139;"));
  expect(doctor(shop)["antigravity test call"]).toMatch(/^fail: It fails while the service is running/);
  expect(instanceFolders(service.layout)).toEqual([]);

  // The person's own service is neither stopped nor a reason to skip the path without it.
  const { pid } = shop.gravitas(["service", "start", "--json"]).json();
  writeFileSync(data(shop, "hook"), launcher.replace("run_node() {", "run_node() { return 1;"));
  expect(doctor(shop, { GRAVITAS_SERVICE: undefined })["antigravity test call"]).toMatch(/^fail: It refused a read/);
  writeFileSync(data(shop, "hook"), launcher);
  expect(doctor(shop).code).toBe(0);
  expect(service.pid()).toBe(pid);
});

test.skipIf(process.platform === "win32")("it only warns of a service that cannot start", () => {
  const shop = project();
  init(shop, "--host", "antigravity");
  writeFileSync(data(shop, "service"), "");
  expect(doctor(shop)).toMatchObject({ code: 0, "antigravity test call": expect.stringMatching(/^warn: .*not start/) });
});

test("it finds duplicate, stale and disabled entries, and a missing host", () => {
  const shop = project();
  init(shop, "--host", "antigravity", "--host", "claude-code");
  shop.gravitas(["init", "--global", "--host", "antigravity"]);
  const { gravitas } = JSON.parse(shop.read(".agents/hooks.json"));
  shop.write(
    ".agents/hooks.json",
    pretty({ gravitas: { ...gravitas, enabled: false }, copy: { Stop: gravitas.Stop } }),
  );
  shop.write(".claude/settings.json", shop.read(".claude/settings.json").replace('"timeout": 120', '"timeout": 1'));
  shop.write(".claude/settings.local.json", '{"disableAllHooks": true}');
  rmSync(shop.path(".claude/skills"), { recursive: true });
  mkdirSync(shop.path(".opencode"));

  const found = doctor(shop, { PATH: "/usr/bin:/bin" });
  expect(found["antigravity hooks"]).toMatch(/^fail: Duplicate entries for Stop/);
  expect(found["antigravity enabled"]).toMatch(/^fail/);
  expect(found["antigravity duplicates"]).toMatch(/^warn/);
  expect(found["antigravity program"]).toBe("warn: `agy` is not on PATH.");
  expect(found["claude-code hooks"]).toBe("fail: Stale: .claude/settings.json.");
  expect(found["claude-code enabled"]).toMatch(/^fail: .*settings\.local\.json/);
  expect(found["claude-code skills"]).toMatch(/^warn/);
  expect(found["opencode hooks"]).toMatch(/^warn: .*has no hooks/);
});

test("it does not run a project's command that only resembles ours", () => {
  const shop = project();
  const command = "touch ran; gravitas hook codex PreToolUse";
  shop.write(".codex/hooks.json", pretty({ hooks: { PreToolUse: [{ hooks: [{ type: "command", command }] }] } }));
  expect(doctor(shop)["codex hooks"]).toMatch(/^fail: No entry for SessionStart/);
  expect(shop.exists("ran")).toBe(false);
});

test("it finds validators that cannot start, and a broken config", () => {
  const shop = project();
  const validators = [
    { id: "fine", command: ["npm", "test"] },
    { id: "program", command: ["no-such-runner"] },
    { id: "mode", command: ["./README.md"] },
    { id: "script", command: ["npm", "run", "lint"] },
    { id: "folder", command: ["node"], cwd: "gone" },
  ];
  shop.write(".gravitas/config.json", pretty({ validators, requireWard: true }));
  const found = doctor(shop);
  expect(found["team policy"]).toMatch(/^fail: .*WARD/);
  expect(validators.map(({ id }) => found[`check ${id}`].split(":")[0])).toEqual([
    "ok",
    "fail",
    "fail",
    "fail",
    "fail",
  ]);

  shop.write(".gravitas/config.json", '{\n"validators": [}');
  expect(doctor(shop).config).toMatch(/^fail: \.gravitas\/config\.json:2/);
});

test("it tells a Codex hook that changed since its review from one that was never reviewed", () => {
  const shop = project();
  init(shop, "--host", "codex");
  mkdirSync(join(shop.home, ".codex"));
  for (const event of Object.keys(JSON.parse(shop.read(".codex/hooks.json")).hooks)) {
    const key = `${shop.path(".codex/hooks.json")}:${event.replace(/\B[A-Z]/g, "_$&").toLowerCase()}:0:0`;
    appendFileSync(join(shop.home, ".codex/config.toml"), `[hooks.state."${key}"]\ntrusted_hash = "sha256:0"\n`);
  }
  expect(doctor(shop)["codex review"]).toMatch(/^warn: .*changed since their review/);
});
