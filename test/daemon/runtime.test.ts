import * as Effect from "effect/Effect";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { antigravity } from "../../src/hosts/antigravity/adapter.ts";
import { hookEntry } from "../../src/install/entry.ts";
import { inspectRuntime, installRuntime, removeRuntime } from "../../src/install/runtime.ts";
import { Environment } from "../../src/platform/environment.ts";
import { installedRuntime } from "../../src/daemon/layout.ts";
import { runPromise } from "../support/platform.ts";
import { project, SHOP } from "../support/project.ts";
import { copyOfBundle, serviceOf, shareCodeCache, start } from "./support.ts";

/** A workspace whose HOME has the real runtime. */
function installed() {
  const shop = project({ ...SHOP, ".gravitas/config.json": '{"requireTask": true}' });
  const env = { ...shop.env, GRAVITAS_SERVICE: undefined };
  const run = <A, E>(effect: Effect.Effect<A, E>) => runPromise(Effect.provideService(effect, Environment, env));
  const edit = (id: string, session = "s") =>
    JSON.stringify({
      conversationId: session,
      workspacePaths: [shop.root],
      lastUserInput: "Fix it.",
      toolCall: { id, name: "write_file", args: { Path: shop.path(`src/${id}.js`), Content: "" } },
    });
  /** Sends a write, which is denied for want of a task, and checks that the denial is this call's. */
  const hook = async (id: string, { session = "s", variables = {} } = {}) => {
    const entry = ["/bin/sh", "-c", hookEntry(antigravity, "PreToolUse")];
    const { code, stdout, stderr } = await start(entry, { ...env, ...variables }, edit(id, session)).ended;
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(JSON.parse(stdout)).toEqual({ decision: "deny", reason: expect.stringContaining(`--scope src/${id}.js`) });
  };
  const recorded = (session = "s") =>
    shop
      .read(`.gravitas/sessions/${session}/events.jsonl`)
      .trimEnd()
      .split("\n")
      .flatMap((line) => JSON.parse(line).call?.id ?? []);
  return { ...shop, ...serviceOf(env), env, run, edit, hook, recorded };
}

test("the runtime installs once, is mended when damaged, and leaves nothing when removed", async () => {
  const { run, layout } = installed();
  const state = async () => (await run(inspectRuntime)).state;
  expect(await state()).toBe("missing");
  await run(installRuntime);
  expect(await state()).toBe("current");
  expect(await run(installRuntime)).toEqual([]);

  fs.writeFileSync(layout.launcher, "");
  expect(await state()).toBe("damaged");
  expect(await run(installRuntime)).toEqual([layout.launcher]);
  await run(removeRuntime);
  expect(fs.existsSync(layout.data)).toBe(false);
});

describe.skipIf(process.platform === "win32")("installed hooks", () => {
  const ids = Array.from({ length: 64 }, (_, index) => `call-${index}`);

  test.each(["with", "without"])("64 at once lose no event, %s the service (original fault 7)", async (mode) => {
    const { run, hook, recorded, gravitas, started, env } = installed();
    await run(installRuntime);
    shareCodeCache(env);
    const variables = mode === "with" ? {} : { GRAVITAS_SERVICE: "off" };
    await hook("first", { variables });
    if (mode === "with") await started();
    await Promise.all(ids.map((id) => hook(id, { variables })));
    expect(recorded().sort()).toEqual(["first", ...ids].sort());
    expect(gravitas(["status", "--json"]).stderr).toBe("");
  });

  test("keep 20 sessions in one workspace apart", async () => {
    const { run, hook, recorded, gravitas } = installed();
    await run(installRuntime);
    expect(gravitas(["service", "start"]).code).toBe(0);
    const sessions = ids.slice(0, 20);
    await Promise.all(sessions.map((session) => hook(session, { session })));
    for (const session of sessions) expect(recorded(session)).toEqual([session]);
  });

  test("go on through an upgrade, of which a newer CLI tells", async () => {
    const { run, hook, recorded, base, root, env, layout, started } = installed();
    await run(installRuntime);
    await hook("before");
    const old = await started();
    const newer = copyOfBundle(join(base, "newer"), { version: "99.0.0", build: "newer" });
    const cli = (...args: string[]) =>
      spawnSync(process.execPath, [newer, ...args], { cwd: root, env, encoding: "utf8" });
    expect(cli("service", "status").stderr).toContain("This CLI is 99.0.0, and the hooks still run");

    expect(cli("init", "--host", "antigravity").status).toBe(0);
    await hook("during");
    await started(old);
    await hook("after");
    expect(installedRuntime(layout).version).toBe("99.0.0");
    expect(recorded()).toEqual(["before", "during", "after"]);
    expect(cli("service", "status")).toMatchObject({ status: 0, stderr: "" });
  });

  test("have a service that the CLI shows and stops, even when it is suspended", async () => {
    const { run, gravitas } = installed();
    expect(gravitas(["service", "start"])).toMatchObject({ code: 2, stderr: expect.stringContaining("gravitas init") });
    await run(installRuntime);
    const { pid } = gravitas(["service", "start", "--json"]).json();
    expect(gravitas(["service", "status"])).toMatchObject({ code: 0, stdout: expect.stringContaining(`pid ${pid}`) });
    process.kill(pid, "SIGSTOP");
    expect(gravitas(["service", "stop", "--json"]).json()).toEqual({ stopped: [pid] });
    expect(gravitas(["service", "status"]).code).toBe(1);
  });
});

describe("gravitas hook", () => {
  test("refuses an unknown host as bad usage", () => {
    const { code, stdout, stderr } = project({}, { git: false }).gravitas(["hook", "vim", "Stop"]);
    expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining("antigravity") });
  });

  test.each([
    ["is not there yet", () => {}],
    ["cannot be written", (cache: string) => fs.writeFileSync(cache, "")],
  ])("answers alike each time when its code cache %s", (_, prepare) => {
    const { base, env, edit } = installed();
    const cli = copyOfBundle(join(base, "copy"));
    prepare(join(base, "copy/cache"));
    const hook = () => {
      const { status, stdout, stderr } = spawnSync(process.execPath, [cli, "hook", "antigravity", "PreToolUse"], {
        env,
        input: edit("call"),
        encoding: "utf8",
      });
      return { status, stdout, stderr };
    };
    const first = hook();
    expect(first).toEqual({ status: 0, stdout: expect.stringContaining("--scope src/call.js"), stderr: "" });
    expect(hook()).toEqual(first);
  });
});
