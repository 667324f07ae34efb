import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { agent } from "../support/agent.ts";
import { CLI, FIXED_CART, project, SHOP } from "../support/project.ts";

/** These validators stand in for a suite and run none of the shop's code, so the config excuses it. */
const withValidators = (...validators: object[]) => ({
  ...SHOP,
  ".gravitas/config.json": JSON.stringify({ validators, untested: ["src"] }),
});
const shell = (id: string, script: string, more = {}) => ({
  id,
  command: ["sh", "-c", script],
  required: true,
  ...more,
});

function fixed(files: Record<string, string> = SHOP, flags?: string) {
  const shop = project(files);
  const bot = agent(shop);
  bot.start(flags);
  bot.fix();
  return { shop, bot };
}

describe("Stop", () => {
  test("sends back three times for each prompt from a person, and then ends unverified (original fault 8)", () => {
    const { bot } = fixed();
    const turn = () => [1, 2, 3, 4].map(() => bot.stop());
    const answers = turn();
    expect(answers.map(({ decision }) => decision)).toEqual(["continue", "continue", "continue", "allow"]);
    expect(answers[0].reason).toContain("gravitas prove");
    expect(answers[2].reason).toContain("say plainly that the work is unverified");
    expect(bot.status().verdict).toBe("unverified");

    bot.prompt("Why did you stop?");
    expect(bot.stop().decision).toBe("allow");
    bot.prompt("Go on.");
    bot.edit("src/cart.js", "export", "// More\nexport");
    expect(turn().map(({ decision }) => decision)).toEqual(["continue", "continue", "continue", "allow"]);
  });

  test("a background wake-up is no prompt", () => {
    const { bot } = fixed();
    for (let count = 0; count < 3; count += 1) {
      expect(bot.stop().decision).toBe("continue");
      bot.hook("PreInvocation", { invocationNum: 0, initialNumSteps: count });
    }
    expect(bot.stop().decision).toBe("allow");
  });

  test("does not engage on a cancel, an error or a pending prove, and does beside a dev server", () => {
    const { bot } = fixed();
    expect(bot.stop({ terminationReason: "USER_CANCELED" }).decision).toBe("allow");
    expect(bot.stop({ terminationReason: "ERROR", error: "quota" }).decision).toBe("allow");
    const proving = bot.begin("run_command", { CommandLine: "gravitas prove" });
    expect(bot.stop({ fullyIdle: false }).decision).toBe("allow");
    proving.finish();
    bot.begin("run_command", { CommandLine: "npm run dev", IsDaemon: true });
    expect(bot.stop({ fullyIdle: false }).decision).toBe("continue");
  });

  test("a pause lets the agent go, unverified, until the next prompt", () => {
    const { bot } = fixed();
    bot.run('gravitas task pause --reason "Per line or per order?"');
    expect(bot.stop().decision).toBe("allow");
    expect(bot.status().verdict).toBe("unverified");
    bot.prompt("Per order.");
    bot.edit("src/cart.js", "export", "// Per order\nexport");
    expect(bot.stop().decision).toBe("continue");
  });

  test("gates every root of the host", () => {
    const [shop, api] = [project(), project()];
    const bot = agent(shop, { payload: { workspacePaths: [shop.root, api.root] } });
    expect(bot.run(`cd '${api.root}' && gravitas task start Round --scope src`).code).toBe(0);
    bot.read(api.path("src/cart.js"));
    expect(bot.write(api.path("src/cart.js"), FIXED_CART).decision).toBe("allow");
    expect(bot.stop().reason).toContain(api.root);
    bot.run(`cd '${api.root}' && gravitas prove`);
    expect(bot.write("src/new.js", "").decision).toBe("allow");
    const { decision, reason } = bot.stop();
    expect(decision).toBe("continue");
    expect(reason).toContain(`In ${shop.root}:\nGravitas: the work is not verified`);
    expect(reason).toContain(`In ${api.root}:\nGravitas: verified`);
  });
});

describe("freshness", () => {
  test("git's view of a file does not hide a change to it", () => {
    const { shop, bot } = fixed();
    bot.prove();
    shop.git("update-index", "--assume-unchanged", "README.md");
    shop.write("README.md", "# Shoq\n");
    expect(bot.status().criteria[0].status).toBe("STALE");
  });

  test("a write to an ignored file makes it stale, and one to a log does not", () => {
    const { bot } = fixed({ ...SHOP, ".gitignore": ".env\n*.log\n" }, "--scope src --scope .env");
    bot.prove();
    bot.run("echo done > out.log");
    expect(bot.status().verdict).toBe("verified");
    bot.write(".env", "RATE=0");
    expect(bot.status().verdict).toBe("unverified");
    expect(bot.prove().code).toBe(0);
  });

  test("only the validators whose inputs changed are needed, and a fresh one is not run again", () => {
    const files = withValidators(
      shell("web", "true", { inputs: ["/src\\**"] }),
      shell("api", "false", { inputs: ["api"] }),
    );
    const { shop, bot } = fixed(files);
    expect(bot.prove()).toMatchObject({ code: 0, output: expect.stringContaining("Running web") });
    shop.write("README.md", "# Other\n");
    expect(bot.prove()).toMatchObject({ code: 0, output: expect.not.stringContaining("Running") });
    expect(bot.run("gravitas prove --force").output).toContain("Running web");
  });
});

describe("runs", () => {
  test("a failure's tail is shown, and only its digest is kept (original fault 9)", () => {
    const { shop, bot } = fixed(
      withValidators(shell("test", "seq 1000; printf '\\033[2Jexpected %s\\n' $((6*7)); exit 3")),
    );
    const { code, output } = bot.prove();
    expect(code).toBe(1);
    expect(output).toContain("expected 42");
    expect(output).not.toMatch(/\| 500\n/);
    expect(output).not.toContain("\u001b");
    expect(bot.events().find(({ type }) => type === "ValidatorRan")).toMatchObject({ exitCode: 3, result: "FAIL" });
    expect(shop.read(".gravitas/sessions/conversation-1/events.jsonl")).not.toContain("expected 42");
  });

  test("coverage is a by-product, whichever validator writes it (original fault 14)", () => {
    const shop = project(withValidators(shell("lint", "true"), shell("test", "mkdir -p cov; echo $$ > cov/lcov.info")));
    shop.write("cov/lcov.info", "old");
    const bot = agent(shop);
    bot.start();
    bot.fix();
    expect(bot.prove().code).toBe(0);
    expect(bot.status()).toMatchObject({ verdict: "verified", changed: ["src/cart.js"] });
  });

  test("a report that the agent's own test run left is a by-product too", () => {
    const { bot } = fixed(withValidators(shell("test", "echo $$ > junit.xml")));
    bot.script('fs.writeFileSync("junit.xml", "by hand")');
    expect(bot.prove().code).toBe(0);
  });

  test("a file that the agent writes while a run is in the background is no by-product", async () => {
    const { shop, bot } = fixed(
      withValidators(shell("test", 'touch "$TMPDIR/on"; until [ -e "$TMPDIR/off" ]; do sleep 0.1; done')),
    );
    const proving = promisify(execFile)(process.execPath, [CLI, "prove"], { cwd: shop.root, env: shop.env });
    await vi.waitFor(() => expect(shop.exists("../tmp/on")).toBe(true), { timeout: 60_000 });
    bot.write("src/new.js", "syntax error(");
    shop.write("../tmp/off", "");
    await expect(proving).rejects.toMatchObject({
      code: 1,
      stdout: expect.stringContaining("src/new.js changed while it ran"),
    });
  });

  test.each([
    ["a signal", shell("test", "kill -9 $$"), "SIGKILL"],
    ["a missing program", { id: "test", command: ["no-such-program"] }, "could not start"],
  ])("%s is a failure", (_name, validator, note) => {
    const { bot } = fixed(withValidators(validator));
    expect(bot.prove()).toMatchObject({ code: 1, output: expect.stringContaining(note) });
  });

  test("a timeout ends the whole process group", async () => {
    const { shop, bot } = fixed(
      withValidators(shell("test", 'sleep 60 & echo $! > "$TMPDIR/pid"; wait', { timeoutSeconds: 1 })),
    );
    expect(bot.prove().output).toContain("timed out after 1 s");
    const pid = Number(shop.read("../tmp/pid"));
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), { timeout: 20_000 });
  });

  test("a validator's cwd, env and secrets reach the run and not the ledger", () => {
    const token = "ghp_0123456789abcdefghijABCDEFGHIJ012345";
    const validator = {
      id: "test",
      command: ["sh", "-c", `test "$API_TOKEN" = ${token} -a -f cart.js`],
      cwd: "src",
      env: { API_TOKEN: token },
    };
    const { shop, bot } = fixed(withValidators(validator));
    expect(bot.prove().code).toBe(0);
    expect(shop.read(".gravitas/sessions/conversation-1/events.jsonl")).not.toContain(token);
  });

  test("Stop runs none of the project's code", () => {
    const { shop, bot } = fixed({ ...SHOP, ".gitattributes": "* filter=trap\n" });
    const trap = `touch '${join(shop.temp, "ran")}'`;
    shop.git("config", "core.fsmonitor", trap);
    shop.git("config", "filter.trap.clean", trap);
    expect(bot.stop().decision).toBe("continue");
    expect(shop.exists("../tmp/ran")).toBe(false);
  });
});

test("replay decides runs and verdicts again from their facts, and a receipt holds none of them", () => {
  const { shop, bot } = fixed(withValidators(shell("test", "echo $$ > timings.dat")));
  bot.script('fs.writeFileSync("src/rate.js", "")');
  expect(bot.run("gravitas prove && gravitas seal").code).toBe(0);
  const replay = (...flags: string[]) => JSON.parse(shop.gravitas(["replay", "--json", ...flags]).stdout).differences;
  expect(bot.events().flatMap(({ facts, result }) => (facts && result ? result : []))).toEqual(["VOID", "PASS"]);
  expect(replay("--check")).toEqual([]);

  shop.write("../tmp/WARD.md", "## Filesystem\ndeny:\n  - write: **/rate.js\ndefault: allow\n");
  expect(replay("--with", join(shop.temp, "WARD.md"))).toContainEqual(
    expect.objectContaining({ subject: "the verdict", recorded: "verified", now: "unverified" }),
  );
  // Only the trials' facts stay, since a receipt's backing is judged from them.
  const receipt = shop.read(".gravitas/receipts/conversation-1.jsonl");
  expect(receipt.replace(/^.*"type":"TrialsRan".*$/m, "")).not.toMatch(/"facts"|changedAfter/);
});
