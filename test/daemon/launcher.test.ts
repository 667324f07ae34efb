import * as fs from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { sha256 } from "../../src/domain/digest.ts";
import { limits } from "../../src/domain/limits.ts";
import { instanceFolders } from "../../src/daemon/control.ts";
import { hasReader } from "../../src/daemon/fifo.ts";
import { SLOT_COUNT } from "../../src/daemon/protocol.ts";
import { eventually } from "./support.ts";
import { installed, LARGE, suspend } from "./echo-runtime.ts";
import { SERVED_SHELLS as SHELLS } from "./shells.ts";

describe.skipIf(process.platform === "win32")("the launcher", () => {
  test("runs Node at first, and asks the service from then on, with each hook's own variables", async () => {
    const { hook, started } = installed();
    expect(await hook()).toMatchObject({ by: "node", host: "host", event: "Pre" });
    await started();
    for (const shell of SHELLS) {
      const temp = "/a 'b' \"c\"\n$(d) = é";
      expect(await hook("{}", { shell, variables: { TMPDIR: temp } })).toMatchObject({ by: "service", temp });
      expect(await hook(LARGE, { shell, variables: { TMPDIR: undefined } })).toEqual({
        by: "service",
        host: "host",
        event: "Pre",
        digest: sha256(LARGE),
      });
      for (const payload of ["", "payload", "-n %s \\c \u0081 \u007f *", "\u007f"]) {
        expect(await hook(payload, { shell })).toMatchObject({ by: "service" });
      }
    }
  });

  test("prints exactly the bytes of the answer", async () => {
    const { begin, warm } = installed();
    const answers = ["", "\n", "a\n\n", ' {"a":"\\n \\c %s é 🙂 \u0081\t"} ', "1:x", "x".repeat(70_000)];
    const say = async (answer: string, options: object) =>
      expect((await begin(JSON.stringify(answer), { event: "Say", ...options }).ended).stdout).toBe(answer);
    await say("a.\n\n", { variables: { GRAVITAS_SERVICE: "off" } });
    await warm();
    for (const shell of SHELLS) for (const answer of answers) await say(answer, { shell });
  });

  test("starts no service when GRAVITAS_SERVICE is off", async () => {
    const { hook, layout } = installed();
    expect(await hook("{}", { variables: { GRAVITAS_SERVICE: "off" } })).toMatchObject({ by: "node" });
    expect(fs.existsSync(layout.services)).toBe(false);
  });

  test("gives each of more hooks than it has slots its own answer", async () => {
    const { hook, warm } = installed();
    await warm();
    const payloads = Array.from({ length: SLOT_COUNT + 8 }, (_, index) => `${index}`.repeat(1 + (index % 4) * 900));
    const answers = await Promise.all(payloads.map((payload) => hook(payload)));
    expect(answers.filter(({ by }) => by === "service").length).toBeGreaterThanOrEqual(SLOT_COUNT);
  });

  test("passes a payload at the limit whole, and one byte more of a longer one", async () => {
    const { begin, hook, warm } = installed();
    await warm();
    const full = "x".repeat(limits.payloadBytes);
    await hook(full);
    const { stdout } = await begin(`${full}yz`).ended;
    expect(JSON.parse(stdout).digest).toBe(sha256(`${full}y`));
  });

  test("waits for a service that is slow but working", async () => {
    const { hook, warm } = installed();
    await warm();
    expect(await hook("3000", { event: "Slow" })).toMatchObject({ by: "service" });
  });

  test("gives up on a suspended service, which is ended and replaced", async () => {
    const { hook, warm, started, folder } = installed();
    const pid = await warm();
    const { isAlive } = suspend(pid, folder());
    await Promise.all(SHELLS.flatMap((shell) => [hook("{}", { shell }), hook(LARGE, { shell })]));
    await eventually(() => expect(isAlive()).toBe(false));
    await started(pid);
    expect(await hook()).toMatchObject({ by: "service" });
  });

  test("is not answered late by a service that was suspended while it was killed", async () => {
    const { begin, hook, warm, folder, handled } = installed();
    const pid = await warm();
    process.kill(pid, "SIGSTOP");
    const killed = begin("{}", { event: "Late" });
    await eventually(() => expect(hasReader(join(folder(), "0.out"))).toBe(true));
    killed.kill();
    await killed.ended;
    await eventually(() => expect(hasReader(join(folder(), "0.out"))).toBe(false));
    process.kill(pid, "SIGCONT");
    await hook();
    expect(handled()).not.toContain("Late");
  });

  test("gives up on a service that was suspended with the reply FIFO open", async () => {
    const { hook, warm, folder } = installed();
    const pid = await warm();
    const held = SHELLS.map((_, slot) => fs.openSync(join(folder(), `${slot}.out`), fs.constants.O_RDWR));
    onTestFinished(() => held.forEach((descriptor) => fs.closeSync(descriptor)));
    suspend(pid, folder());
    const answers = await Promise.all(SHELLS.map((shell) => hook("{}", { shell })));
    expect(answers[0]).toMatchObject({ by: "node" });
  });

  test("runs Node when the service is killed in the middle of a hook", async () => {
    const { hook, warm, started, handled } = installed();
    const pid = await warm();
    const answer = hook("60000", { event: "Slow" });
    await eventually(() => expect(handled()).toContain("service Slow"));
    process.kill(pid, "SIGKILL");
    expect(await answer).toMatchObject({ by: "node" });
    await started(pid);
  });

  test("is not fooled by another process that has a dead service's pid", async () => {
    const { hook, warm, started, folder, layout } = installed();
    const pid = await warm();
    process.kill(pid, "SIGKILL");
    await eventually(() => expect(hasReader(join(folder(), "alive"))).toBe(false));
    fs.writeFileSync(join(folder(), "owner"), `${process.pid} ${hostname()}\n`);
    expect(await hook()).toMatchObject({ by: "node" });
    expect(await started(pid)).not.toBe(process.pid);
    expect(instanceFolders(layout)).toHaveLength(1);
  });

  test("leaves neither payload nor answer behind when it is killed", async () => {
    const { begin, hook, warm, base, handled, folder } = installed();
    await warm();
    const secret = "0000000000000000000000300";
    const killed = begin(secret, { event: "Slow" });
    await eventually(() => expect(handled()).toContain("service Slow"));
    killed.kill();
    await killed.ended;
    expect(await hook("600", { event: "Slow" })).toMatchObject({ by: "service" });
    await eventually(() => expect(fs.existsSync(join(folder(), "1"))).toBe(false));
    const files = fs.readdirSync(base, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    for (const file of files) expect(fs.readFileSync(join(file.parentPath, file.name), "utf8")).not.toContain(secret);
  });

  test("fails without output when Node crashes, and uses the Node on PATH when the recorded one is gone", async () => {
    const { begin, hook, install } = installed();
    const variables = { GRAVITAS_SERVICE: "off", PATH: dirname(process.execPath) };
    expect(await begin("{}", { event: "Crash", variables }).ended).toMatchObject({ code: 1, stdout: "" });
    install("first", "/no/such/node");
    expect(await hook("{}", { variables })).toMatchObject({ by: "node" });
  });
});
