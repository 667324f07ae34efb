import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sha256 } from "../../src/domain/digest.ts";
import { askGravitas, askGravitasBlocking } from "../../src/daemon/client.ts";
import { project } from "../support/project.ts";
import { installed, LARGE, suspend } from "./echo-runtime.ts";
import { eventually } from "./support.ts";

describe.skipIf(process.platform === "win32")("the client", () => {
  const request = (variables: object, payload = "{}") => ({ host: "host", event: "tool.before", payload, variables });

  test("runs the launcher at first, and then needs no process", async () => {
    const { env, started, layout } = installed({ homeName: "h" });
    expect(JSON.parse(await askGravitas(request(env)))).toMatchObject({ by: "node", event: "tool.before" });
    await started();
    expect(JSON.parse(askGravitasBlocking(request(env)))).toMatchObject({ by: "service" });
    // Where the temp folder's name is long, the socket cannot be reached and the launcher is needed.
    if (process.platform === "linux") fs.rmSync(layout.launcher);
    const payloads = ["", "1", LARGE];
    const answers = await Promise.all(payloads.map((payload) => askGravitas(request(env, payload))));
    expect(answers.map((answer) => JSON.parse(answer).digest)).toEqual(payloads.map(sha256));
  });

  test("gets its answer although the service is suspended", async () => {
    const { env, warm, folder } = installed({ homeName: "h" });
    const { isAlive } = suspend(await warm(), folder());
    expect(JSON.parse(await askGravitas(request(env)))).toMatchObject({ by: "node" });
    await eventually(() => expect(isAlive()).toBe(false));
  });

  test("falls back on a gravitas on PATH, and else says what to do", async () => {
    const { home } = project({}, { git: false });
    const variables = { HOME: home, PATH: home };
    await expect(askGravitas(request(variables))).rejects.toThrow("gravitas init");
    expect(() => askGravitasBlocking(request(variables))).toThrow("gravitas uninstall");
    fs.writeFileSync(join(home, "gravitas"), '#!/bin/sh\necho "$@"\n', { mode: 0o755 });
    expect(await askGravitas(request(variables))).toBe("hook host tool.before\n");
  });
});
