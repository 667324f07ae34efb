import { createHash } from "node:crypto";
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { project, SHOP } from "../support/project.ts";

const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");

function verified({ cold, ...options }: { cold?: boolean; sandboxed?: boolean } = {}) {
  const shop = project(SHOP, { cold });
  const bot = agent(shop, options);
  bot.start();
  bot.fix();
  bot.prove();
  const lines = () => readFileSync(bot.ledgerPath, "utf8").trimEnd().split("\n");
  const save = (changed: string[]) => writeFileSync(bot.ledgerPath, changed.map((line) => `${line}\n`).join(""));
  return { shop, bot, lines, save };
}

const rehashed = (lines: string[]) =>
  lines.reduce<string[]>(
    (done, line, seq) => [
      ...done,
      seq === 0 ? line : JSON.stringify({ ...JSON.parse(line), seq, prev: sha256(done[seq - 1]) }),
    ],
    [],
  );

test("each line names its place and the hash of the line before, in a private file that git ignores", () => {
  const { shop, bot, lines } = verified();
  const all = lines();
  expect(JSON.parse(all[0])).toMatchObject({ seq: 0, type: "SessionStarted", format: 3 });
  all
    .slice(1)
    .forEach((line, index) => expect(JSON.parse(line)).toMatchObject({ seq: index + 1, prev: sha256(all[index]) }));
  expect(statSync(bot.ledgerPath).mode & 0o777).toBe(0o600);
  expect(shop.git("status", "--porcelain")).toBe(" M src/cart.js\n");
});

test("prompts, bodies, secrets and the machine's paths stay out of it", () => {
  const { shop, bot, lines } = verified();
  bot.prompt("A private prompt");
  bot.write("src/a.js", "a private body");
  bot.run("cat > src/b.js <<'EOF'\na private heredoc\nEOF");
  bot.begin("run_command", {
    CommandLine: "API_KEY=private123 curl -H 'Authorization: Bearer private456' https://me:private789@example.com",
  });
  bot.begin("read_url_content", { Url: "https://example.com/?token=private000" });
  expect(lines().join("\n")).not.toMatch(/private/);
  expect(lines().join("\n")).not.toContain(shop.base);
});

test("a call that is delivered twice is recorded once, with the same answer", () => {
  const { shop, bot } = verified();
  const before = bot.events().length;
  const fields = { toolCall: { id: "twice", name: "edit_file", args: { Path: shop.path("README.md") } } };
  expect(bot.hook("PreToolUse", fields)).toEqual(bot.hook("PreToolUse", fields));
  const read = { toolCall: { id: "read", name: "read_file", args: { Path: shop.path("README.md") } } };
  for (const event of ["PreToolUse", "PreToolUse", "PostToolUse", "PostToolUse"]) bot.hook(event, read);
  expect(
    bot
      .events()
      .slice(before)
      .map(({ type }) => type),
  ).toEqual(["CallDenied", "CallAllowed", "FileRead", "CallFinished"]);
});

describe("damage (original fault 15)", () => {
  test.each<[string, (lines: string[]) => string[] | undefined]>([
    ["edited", (lines) => lines.with(3, lines[3].replace('"at":"2', '"at":"1'))],
    ["edited in its last line", (lines) => lines.with(-1, lines.at(-1)?.replace('"at":"2', '"at":"1') ?? "")],
    ["reordered", (lines) => lines.with(3, lines[4]).with(4, lines[3])],
    ["cut", (lines) => lines.slice(0, -1)],
    ["emptied", () => []],
    ["re-hashed", (lines) => rehashed(lines.map((line) => line.replace('"scope":["src"]', '"scope":["."]')))],
    ["deleted", () => undefined],
  ])("a ledger that was %s never verifies, and can be repaired", (_name, damage) => {
    const { shop, bot, lines, save } = verified();
    const damaged = damage(lines());
    if (damaged) save(damaged);
    else rmSync(dirname(bot.ledgerPath), { recursive: true });

    expect(bot.read("src/cart.js").decision).toBe("allow");
    expect(bot.write("src/a.js", "").reason).toContain("gravitas repair");
    expect(bot.status()).toMatchObject({ verdict: "unverified", chain: "broken" });
    expect(shop.gravitas(["verify-chain"]).code).toBe(1);

    expect(bot.run("gravitas repair", { approve: true }).code).toBe(0);
    expect(bot.status()).toMatchObject({ verdict: "unverified", chain: "intact", task: { scope: ["src"] } });
    expect(readdirSync(dirname(bot.ledgerPath)).filter((name) => name.startsWith("damaged"))).toHaveLength(
      damaged ? 1 : 0,
    );
    expect(bot.prove().code).toBe(0);
  });

  test("Stop sends a broken session back three times and no more, though each hook is a new process", () => {
    const { bot, save } = verified({ cold: true });
    save([]);
    expect([1, 2, 3, 4].map(() => bot.stop().decision)).toEqual(["continue", "continue", "continue", "allow"]);
  });

  test("a repair from inside a sandbox is finished by the hook, and launders nothing", () => {
    const { bot, lines, save } = verified({ sandboxed: true });
    bot.script('fs.appendFileSync("README.md", "stray")');
    save(lines().slice(0, -3));
    bot.run("gravitas repair", { approve: true });
    expect(bot.status()).toMatchObject({ chain: "intact", gaps: [{ kind: "scope" }, { kind: "evidence" }] });
  });

  test("a repair brings back the task and its baseline after all of .gravitas was removed", () => {
    const { shop, bot } = verified();
    bot.edit("src/cart.js", "100) / 100", "1)");
    shop.git("clean", "-qfdx");
    expect(shop.gravitas(["prove"]).code).toBe(1);
    expect(shop.gravitas(["repair"]).stdout).toContain("The task was carried over");
    expect(bot.status()).toMatchObject({ verdict: "unverified", changed: ["src/cart.js"] });
  });
});

describe("what is no damage", () => {
  test("a torn last line is set aside and recorded", () => {
    const { bot } = verified();
    appendFileSync(bot.ledgerPath, '{"seq":99,"at":"20');
    bot.read("README.md");
    const { file } = bot.events().find(({ type }) => type === "TornLineSetAside");
    expect(readFileSync(join(dirname(bot.ledgerPath), file), "utf8")).toBe('{"seq":99,"at":"20');
    expect(bot.status()).toMatchObject({ verdict: "verified", chain: "intact" });
  });

  test("CRLF, a BOM and a missing last line end", () => {
    const { bot, lines } = verified();
    writeFileSync(bot.ledgerPath, `\uFEFF${lines().join("\r\n")}`);
    expect(bot.write("src/a.js", "").decision).toBe("allow");
    expect(bot.status().chain).toBe("intact");
  });

  test("a moved workspace is unanchored", () => {
    const { shop } = verified();
    const moved = join(shop.base, "moved");
    cpSync(shop.root, moved, { recursive: true });
    expect(shop.gravitas(["status", "--json"], { cwd: moved }).json()).toMatchObject({
      verdict: "verified",
      chain: "unanchored",
    });
  });
});

test("a command that writes does not guess between active sessions", () => {
  const shop = project();
  for (const id of ["one", "two"]) agent(shop, { id }).read("README.md");
  expect(shop.gravitas(["task", "start", "Fix"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--session"),
  });
  expect(shop.gravitas(["status", "--json"]).json().session).toBe("two");
  expect(shop.gravitas(["status", "--session", "three"]).code).toBe(2);
});
