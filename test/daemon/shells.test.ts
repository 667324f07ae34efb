import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { antigravity } from "../../src/hosts/antigravity/adapter.ts";
import { hookEntry } from "../../src/install/entry.ts";
import { SLOT_COUNT } from "../../src/daemon/protocol.ts";
import { project } from "../support/project.ts";
import { installed, LARGE } from "./echo-runtime.ts";
import { SHELLS } from "./shells.ts";
import { eventually, serviceOf, start } from "./support.ts";

/** What one of the shells cannot run, or what ends it when it fails. */
const UNSHARED = {
  "command exec, which crashes bash 3.2": /\bcommand\s+exec\b/,
  "an exec that opens a file": /\bexec(\s+\d?[<>]&[\d-])*\s+\d?[<>]+[^&<>]/,
  "a bash extension": /\[\[|<<<|&>|\$'|\b(local|source|function|declare|pipefail)\s|\becho -/,
};

const unsharedIn = (script: string) => {
  const code = script.replace(/^\s*#.*/gm, "");
  return Object.entries(UNSHARED).flatMap(([name, pattern]) => (pattern.test(code) ? [name] : []));
};

describe.skipIf(process.platform === "win32")("in every shell", () => {
  test("the installed scripts keep to what all shells share", () => {
    const shop = project();
    shop.gravitas(["init", "--host", "antigravity"]);
    shop.gravitas(["init", "--plugin", shop.base]);
    const { launcher } = serviceOf(shop.env).layout;
    for (const script of [launcher, shop.path(".gravitas/bin/gravitas"), join(shop.base, "gravitas-native/hook")]) {
      expect(unsharedIn(fs.readFileSync(script, "utf8"))).toEqual([]);
    }
    expect(unsharedIn('f() { command exec 3<>"$slot.in"; }')).toHaveLength(2);
  });

  test("the installed entry allows a read and denies a write while the service runs", async () => {
    const shop = project();
    const env = { ...shop.env, GRAVITAS_SERVICE: undefined };
    shop.gravitas(["init", "--host", "antigravity"]);
    const service = serviceOf(env);
    const { pid } = shop.gravitas(["service", "start", "--json"]).json();
    for (const shell of SHELLS) {
      const call = (name: string, args: object) => {
        const toolCall = { id: `${name} ${shell}`, name, args: { Path: shop.path("src/cart.js"), ...args } };
        const payload = { conversationId: "s", workspacePaths: [shop.root], lastUserInput: "Fix it.", toolCall };
        return start([...shell, "-c", hookEntry(antigravity, "PreToolUse")], env, JSON.stringify(payload)).ended;
      };
      expect(await call("read_file", {}), `${shell}`).toEqual({ code: 0, stdout: "", stderr: "" });
      const write = await call("write_file", { Content: LARGE });
      expect(write, `${shell}`).toEqual({ code: 0, stdout: expect.stringContaining("(read-first)"), stderr: "" });
    }
    expect(service.pid()).toBe(pid);
  });

  test("Node answers a hook that the service declines, and the service and its slot stay in use", async () => {
    const { hook, warm, pid, folder } = installed();
    const first = await warm();
    for (const shell of SHELLS) {
      expect(await hook(LARGE, { shell, event: "Declined" }), `${shell}`).toMatchObject({ by: "node" });
    }
    expect(pid()).toBe(first);
    await eventually(() => expect(fs.existsSync(join(folder(), "0"))).toBe(false));
    expect(await hook()).toMatchObject({ by: "service" });
  });

  test.each([
    ["its request FIFO cannot be opened", "in", fs.mkdirSync],
    ["its reply FIFO cannot be opened", "out", fs.mkdirSync],
    ["its reply FIFO has gone", "out", () => {}],
  ])("Node answers a hook when %s", async (_, ending, replace) => {
    const { hook, warm, folder } = installed();
    await warm();
    for (let slot = 0; slot < SLOT_COUNT; slot++) {
      const fifo = join(folder(), `${slot}.${ending}`);
      fs.rmSync(fifo);
      replace(fifo);
    }
    const answers = await Promise.all(SHELLS.map((shell) => hook(LARGE, { shell })));
    expect(answers.map(({ by }) => by)).toEqual(SHELLS.map(() => "node"));
  });
});
