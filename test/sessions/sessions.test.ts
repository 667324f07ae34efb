import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { type Project, project } from "../support/project.ts";

/** A session that has made a change which fails the test, and has not stopped. */
function working(shop: Project, id: string) {
  const bot = agent(shop, { id });
  bot.start();
  bot.write(`src/${id}.js`, "");
  return bot;
}

function finished(shop: Project, id: string) {
  const bot = agent(shop, { id });
  bot.start();
  bot.fix();
  bot.prove();
  bot.stop();
  return bot;
}

const sessionOf = (shop: Project, command: string) => shop.gravitas([command, "--json"]).json().session;

describe("which session a command uses", () => {
  test("after one that never stopped, all use the one that came after it, and say so", () => {
    const shop = project();
    working(shop, "crashed").begin("run_command", { CommandLine: "gravitas prove" });
    finished(shop, "later");
    // This makes the crashed session's ledger the one that was written last.
    expect(shop.gravitas(["prove", "--session", "crashed"]).stdout).not.toContain("Session");
    for (const command of ["status", "prove", "seal", "summarize", "replay"]) {
      expect(sessionOf(shop, command), command).toBe("later");
      expect(shop.gravitas([command]).stdout, command).toMatch(/Session later[^]*unverified: crashed/);
    }
  });

  test("a newer session that only read does not hide unverified work, and still gets the person's new task", () => {
    const shop = project();
    const older = working(shop, "older");
    older.run('gravitas task pause --reason "A question"');
    older.stop();
    const reader = agent(shop, { id: "reader" });
    reader.read("README.md");
    reader.stop();
    expect(shop.gravitas(["status", "--json"]).json()).toMatchObject({ session: "older", verdict: "unverified" });
    expect(sessionOf(shop, "prove")).toBe("older");

    expect(shop.gravitas(["task", "start", "Round", "--scope", "src"]).stdout).toMatch(/^Session reader/);
    expect(sessionOf(shop, "status")).toBe("reader");
  });

  test("with two at work, a writer refuses and a reader names both, while each agent has its own", () => {
    const shop = project();
    const one = working(shop, "one");
    working(shop, "two");
    expect(shop.gravitas(["prove"])).toMatchObject({ code: 2, stderr: expect.stringContaining("two, one") });
    expect(shop.gravitas(["status", "--json"]).json()).toMatchObject({ session: "two", otherSessions: ["one"] });
    expect(one.prove()).toMatchObject({ code: 1, output: expect.not.stringContaining("Session") });
  });
});

describe("a ledger that was deleted", () => {
  const anchorFiles = ({ home }: Project) =>
    readdirSync(join(home, ".local/state/gravitas/anchors"), { recursive: true }).filter((name) => name.includes("."));

  test("holds up nothing once its session is over, and the printed command clears it", () => {
    const shop = project();
    finished(shop, "over");
    shop.git("clean", "-qfdx");
    expect(shop.gravitas(["status"]).code).toBe(0);

    expect(shop.gravitas(["task", "start", "Round", "--scope", "src"]).code).toBe(0);
    expect(shop.gravitas(["verify-chain"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("`gravitas gc --apply`"),
    });
    expect(shop.gravitas(["gc"]).stdout).toContain("over  its ledger is gone");
    expect(shop.gravitas(["verify-chain"]).code).toBe(1);
    shop.gravitas(["gc", "--apply"]);
    expect(shop.gravitas(["verify-chain"]).code).toBe(0);
    expect(anchorFiles(shop).join()).not.toContain("over");
  });

  test("sheds no unverified work if its session goes on, even after gc", () => {
    const shop = project();
    const bot = working(shop, "live");
    rmSync(shop.path(".gravitas/sessions"), { recursive: true });
    expect(shop.gravitas(["status"])).toMatchObject({ code: 1, stdout: expect.stringContaining("gc --apply") });
    expect(bot.run("gravitas gc --apply").decision).toBe("force_ask");
    expect(bot.run("gravitas gc --apply --older-than-days 0", { approve: true }).code).toBe(0);
    shop.gravitas(["gc", "--apply"]);
    expect(shop.gravitas(["status"]).code).toBe(0);
    expect(shop.gravitas(["verify-chain"]).stdout).not.toContain("broken");

    expect(bot.stop().decision).toBe("continue");
    expect(shop.gravitas(["repair"]).stdout).toContain("Session live has a new chain");
    expect(bot.status()).toMatchObject({ chain: "intact", verdict: "unverified", changed: ["src/live.js"] });
  });

  test("leaves no count of its reminders behind once gc has cleared it", () => {
    const shop = project();
    const bot = working(shop, "live");
    rmSync(shop.path(".gravitas/sessions"), { recursive: true });
    bot.stop();
    expect(anchorFiles(shop).join()).toContain("live.stops");
    shop.gravitas(["gc", "--apply", "--older-than-days", "0"]);
    expect(anchorFiles(shop).join()).not.toContain("live");
  });

  test("with its whole workspace leaves anchors that gc clears from anywhere", () => {
    const [removed, other] = [project(), project()];
    const inSameHome = { env: { HOME: removed.home } };
    removed.gravitas(["task", "start", "Round", "--session", "gone"]);
    other.gravitas(["task", "start", "Round", "--session", "kept"], inSameHome);
    rmSync(removed.root, { recursive: true });
    expect(other.gravitas(["gc", "--apply"], inSameHome).stdout).toContain(`its workspace ${removed.root} is gone`);
    expect(anchorFiles(removed).filter((name) => name.endsWith(".json"))).toEqual([expect.stringContaining("kept")]);
  });
});
