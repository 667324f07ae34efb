import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { project, SHOP } from "../support/project.ts";
import { singleStore } from "../policy/ward/support.ts";

const TICKET = { id: "T1", title: "Round the total", scope: ["src/**", "spec/**"], rails: ["spec/**"] };

test("an agent that may not use the shell can still start and prove its task", () => {
  const bot = agent(project({ ...SHOP, "WARD.md": "## Capabilities\ndeny: [shell_exec]\n" }));
  expect(bot.start().code).toBe(0);
  expect(bot.run("gravitas status; git log")).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining("WARD.md:2"),
  });
  bot.fix();
  expect(bot.prove().code).toBe(0);
});

test("the gate catches what an opaque command did to a rail, or to the policy", () => {
  const shop = project({
    ...SHOP,
    ...singleStore([TICKET]),
    "spec/a.txt": "a",
    "WARD.md": "## Network\ndefault: allow",
  });
  Object.assign(shop.env, { ADLC_P4_ENFORCEMENT: "1", ADLC_TICKET: "T1" });
  const bot = agent(shop);
  bot.start("--scope .");
  expect(bot.run("echo b >> spec/a.txt").reason).toContain("`spec/**` of ticket T1");
  bot.script('fs.writeFileSync("spec/a.txt", "b"); fs.rmSync("WARD.md");');
  const { decision, reason } = bot.stop();
  expect(decision).toBe("continue");
  expect(reason).toMatch(/spec\/a\.txt is frozen[^]*WARD\.md holds the team's policy/);
});

test("task start --ticket takes the objective, scope and rails", () => {
  const shop = project({ ...SHOP, ...singleStore([TICKET]) });
  expect(shop.gravitas(["task", "start", "--ticket", "T1"]).code).toBe(0);
  expect(["src/new.js", "spec/new.txt"].map((path) => shop.gravitas(["guard", "--edit", path]).code)).toEqual([0, 1]);
});

test("ward init writes a valid starter once, and ward test tries calls against it", () => {
  const shop = project({ ...SHOP, ".env": "KEY=1" });
  const ward = (...args: string[]) => shop.gravitas(["ward", ...args]);
  const decision = (tool: string, input: object) =>
    ward("test", tool, "--input", JSON.stringify(input), "--json").json().decision;
  expect(ward("status")).toMatchObject({ code: 0, stdout: expect.stringContaining(".weave/WARD.md") });
  expect([ward("init").code, ward("init").code]).toEqual([0, 1]);
  expect(ward("validate", "--json").json()).toMatchObject({ valid: true, findings: [] });

  symlinkSync(".env", shop.path("innocent"));
  expect(ward("test", "Bash", "--input", '{"command":"cat ~/.ssh/config"}').code).toBe(1);
  expect(decision("view_file", { AbsolutePath: "innocent" })).toBe("deny");
  expect(decision("run_command", { CommandLine: "ls && sudo make install" })).toBe("deny");
  expect(decision("mcp__fs__read_file", { path: "~/.ssh/config" })).toBe("deny");
  expect(decision("bash", { command: "ssh example.org" })).toBe("ask");
  expect(decision("Bash", { command: "git commit -m 'no sudo; see ~/.ssh/config' 2>/dev/null" })).toBe("allow");
});

test("ward status tells enforced from recorded, and validate gives every faulty line", () => {
  const shop = project(
    { "WARD.md": "## Network\ndefault: allow\n## Compliance\n## Limits\nmaxTokens: 9\n" },
    { git: false },
  );
  expect(shop.gravitas(["ward", "status"]).stdout).toMatch(
    /enforced +Network\n +recorded +Compliance\n[^]*recorded +maxTokens/,
  );
  shop.write("WARD.md", "## Filesystem\ndeny:\n  - raed: a\ndefault: no\n");
  const { code, stdout } = shop.gravitas(["ward", "validate"]);
  expect([code, shop.gravitas(["ward", "status"]).code]).toEqual([1, 1]);
  expect(stdout).toMatch(/^WARD.md:3: error: .*\nWARD.md:4: error: /);
});
