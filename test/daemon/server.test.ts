import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { askGravitas } from "../../src/daemon/client.ts";
import { instanceFolders } from "../../src/daemon/control.ts";
import { SLOT_COUNT } from "../../src/daemon/protocol.ts";
import { eventually } from "./support.ts";
import { ended, installed } from "./echo-runtime.ts";

describe.skipIf(process.platform === "win32")("the service", () => {
  test("is private, and works in a HOME with a long, odd name", async () => {
    const { hook, warm, folder, layout, env } = installed({ homeName: `it's "é" $x! ${"long".repeat(40)}` });
    await warm();
    expect(await hook()).toMatchObject({ by: "service" });
    for (const path of [layout.services, folder(), join(folder(), "socket"), join(folder(), "0.in")]) {
      expect(fs.statSync(path).mode & 0o077).toBe(0);
    }
    const answer = await askGravitas({ host: "host", event: "Pre", payload: "{}", variables: env });
    expect(JSON.parse(answer)).toMatchObject({ by: "service" });
  });

  test("is one, however many hooks or processes start it at once", async () => {
    const { hook, started, layout, serve } = installed();
    await Promise.all([hook("1"), hook("2"), hook("3")]);
    const first = await started();
    expect(instanceFolders(layout)).toHaveLength(1);

    serve();
    serve();
    await started(first);
    await eventually(() => expect(instanceFolders(layout)).toHaveLength(1));
    await hook();
  });

  test("leaves the folder of one that is still starting, and clears that of one which never got further", async () => {
    const { started, layout, serve } = installed();
    const [starting, stuck] = ["starting", "stuck"].map((name) => join(layout.services, name));
    for (const folder of [starting, stuck]) fs.mkdirSync(folder, { recursive: true });
    fs.utimesSync(stuck, 0, 0);
    // Stands for a start that goes on making its FIFOs, however slow the machine is.
    const progress = setInterval(() => fs.existsSync(starting) && fs.utimesSync(starting, new Date(), new Date()), 500);
    onTestFinished(() => clearInterval(progress));

    serve();
    await started();
    expect([starting, stuck].map(fs.existsSync)).toEqual([true, false]);
  });

  test("of an earlier build is never asked", async () => {
    const { hook, warm, install, started } = installed();
    const old = await warm();
    install("second");
    expect(await hook()).toMatchObject({ by: "node" });
    await started(old);
  });

  test("ends when its HOME is deleted", async () => {
    const { env, serve, started } = installed();
    const service = serve();
    await started();
    fs.rmSync(env.HOME, { recursive: true });
    expect(await service.ended).toMatchObject({ code: 0, stderr: "" });
    expect(fs.existsSync(env.HOME)).toBe(false);
  });

  test("ends when it is idle, and takes its folder with it", async () => {
    const { serve, layout } = installed();
    expect(await serve({ IDLE_SECONDS: "0.2" }).ended).toMatchObject({ code: 0, stderr: "" });
    expect(instanceFolders(layout)).toEqual([]);
  });

  test("makes way for a new one once killed hooks have taken most of its slots", async () => {
    const { warm, folder } = installed();
    await warm();
    const own = fs.realpathSync(folder());
    for (let slot = 0; slot <= SLOT_COUNT / 2; slot++) fs.writeFileSync(join(own, `${slot}`), "");
    await ended(own);
  });

  test("is not started again at every hook where it cannot start", async () => {
    const { hook, base, layout } = installed();
    const bin = join(base, "bin");
    fs.mkdirSync(bin);
    fs.writeFileSync(join(bin, "mkfifo"), `#!/bin/sh\necho tried >>"$HOME/tries"; exit 1\n`, { mode: 0o755 });
    const variables = { PATH: `${bin}:${process.env.PATH}` };
    const tries = () => fs.readFileSync(join(base, "home/tries"), "utf8");
    await hook("{}", { variables });
    await eventually(tries);
    expect(await hook("{}", { variables })).toMatchObject({ by: "node" });
    expect(fs.readdirSync(layout.services)).toContain("first.starting");
    expect(tries()).toBe("tried\n");
  });
});
