import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { agent } from "../support/agent.ts";
import { CLI, project, SHOP } from "../support/project.ts";
import { eventually, serviceOf, start } from "./support.ts";

test.skipIf(process.platform === "win32")("one project's long hooks hold up no other project's", async () => {
  const [slow, other] = [project({ ...SHOP, "src/slow.js": "" }), project()];
  const bot = agent(slow, { id: "s" });
  slow.gravitas(["init", "--runtime-only"]);
  bot.start();
  bot.fix();

  const env = { ...slow.env, GRAVITAS_SERVICE: undefined };
  const gate = join(slow.base, "gate");
  const service = serviceOf(env);
  onTestFinished(() => fs.rmSync(gate, { force: true }));
  fs.mkdirSync(service.layout.services);
  const slowDisk = ["--require", join(import.meta.dirname, "slow-disk.cjs")];
  start([process.execPath, ...slowDisk, CLI, "--serve"], { ...env, GATE: gate }, "");
  const pid = await service.started();

  const hook = async (root: string, event: string, fields: object) => {
    const payload = { conversationId: "s", workspacePaths: [root], lastUserInput: "Fix the cart total.", ...fields };
    const launcher = ["/bin/sh", service.layout.launcher, "antigravity", event];
    return (await start(launcher, env, JSON.stringify(payload)).ended).stdout;
  };
  const call = (root: string, id: string, name: string, args: object) =>
    hook(root, "PreToolUse", { toolCall: { id, name, args } });

  fs.writeFileSync(gate, "");
  const held = [
    hook(slow.root, "Stop", { fullyIdle: true }),
    call(slow.root, "stash", "run_command", { CommandLine: "git stash" }),
    call(slow.root, "read", "read_file", { Path: slow.path("src/slow.js") }),
  ];
  await eventually(() => expect(fs.readFileSync(gate, "utf8")).toBe("held\n".repeat(held.length)));

  expect(await call(other.root, "read", "read_file", { Path: other.path("README.md") })).toBe("");
  expect(await call(other.root, "write", "write_file", { Path: other.path("src/cart.js"), Content: "" })).toContain(
    "(read-first)",
  );

  fs.rmSync(gate);
  const [stop, , read] = await Promise.all(held);
  expect({ stop, read }).toEqual({ stop: expect.stringContaining("reminder 1 of 3"), read: "" });
  // A hook that had given up on the service would have ended it.
  expect(service.pid()).toBe(pid);
  expect(slow.gravitas(["verify-chain"]).code).toBe(0);
});
