import Ajv from "ajv/dist/2020.js";
import { spawn } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { sha256 } from "../../src/domain/digest.ts";
import { chain, GENESIS } from "../../src/ledger/chain.ts";
import { agent } from "../support/agent.ts";
import { CLI, project } from "../support/project.ts";
import { carelessSession } from "../support/sessions.ts";

const published = () => JSON.parse(readFileSync(new URL("../../docs/event.schema.json", import.meta.url), "utf8"));

test("a session can be read, filtered, stepped through and carried to another machine", () => {
  const { shop, bot, replay } = carelessSession();
  const events = bot.events();

  const { stdout, code } = replay();
  expect(code).toBe(0);
  expect(stdout).toMatch(/^verified/);
  expect(stdout.match(/^Prompt \d/gm)).toEqual(["Prompt 1", "Prompt 2"]);
  expect(stdout).toMatch(/read +README.md, test\/cart.test.js\n/);
  expect(stdout).toMatch(/denied +edit_file src\/cart.js \(read-first\)\n +src\/cart.js has not been read/);

  const typesOf = (...filters: string[]) =>
    replay("--json", ...filters)
      .json()
      .events.map(({ type }) => type);
  expect(typesOf("--refusals")).toEqual(["CallDenied", "CallDenied", "StopAnswered"]);
  expect(typesOf("--type", "validator")).toEqual(["ValidatorRan", "ValidatorRan", "ValidatorRan"]);
  expect(typesOf("--file", "*.md", "--type", "denied")).toEqual(["CallDenied"]);
  expect(typesOf("--actor", "helper-1", "--type", "file")).toEqual(["FileRead", "FileWritten"]);

  const staleAt = events.find(({ type }) => type === "FileWritten").seq;
  const then = replay("--json", "--at", String(staleAt)).json();
  expect(then.events).toHaveLength(staleAt + 1);
  expect(then).toMatchObject({
    verdict: "unverified",
    projections: { criteria: [{ status: "STALE", seq: staleAt, cause: "src/cart.js was written" }] },
  });
  const lastWrite = events.findLast(({ type }) => type === "FileWritten").seq;
  expect(replay("--at", String(lastWrite)).stdout).toContain("Known to helper-1: src/cart.js");
  expect(replay("--list", "--json").json().sessions).toMatchObject([
    { session: bot.id, verdict: "verified", chain: "intact" },
  ]);

  const elsewhere = project({}, { git: false });
  elsewhere.write("copy.jsonl", readFileSync(bot.ledgerPath, "utf8").replaceAll("\n", "\r\n"));
  expect(elsewhere.gravitas(["replay", "copy.jsonl", "--json"]).stdout).toBe(replay("--json").stdout);
  expect(replay("--json").json().events).toEqual(events);

  shop.gravitas(["seal"]);
  const receipt = `.gravitas/receipts/${shop.git("ls-files", "-o", ".gravitas/receipts").trim().split("/").at(-1)}`;
  expect(replay(receipt).stdout).toMatch(/^verified[^]*Receipt of session/);

  const isEvent = new Ajv({ strict: false }).compile(published());
  expect(events.filter((event) => !isEvent(event))).toEqual([]);
  expect(isEvent({ ...events[0], format: "one" })).toBe(false);
});

test("deciding again agrees with the record, and shows what another policy would have refused", () => {
  const { shop, bot, replay } = carelessSession();
  expect(replay("--check")).toMatchObject({ code: 0, stdout: expect.stringMatching(/^0 of \d\d decisions/) });

  const differences = (file: string, text: string) => {
    writeFileSync(join(shop.temp, file), text);
    return replay("--with", join(shop.temp, file), "--json").json().differences;
  };
  expect(differences("config.json", '{ "protected": ["src/cart.js"] }')).toContainEqual(
    expect.objectContaining({ subject: "write_file src/cart.js", recorded: "allow", now: "deny (protected)" }),
  );
  expect(differences("config.json", '{ "commands": { "destructive": ["git log"] } }')).toMatchObject([
    { recorded: "allow", now: "ask (destructive)" },
  ]);
  expect(differences("WARD.md", "## Filesystem\ndeny:\n  - read: test/**\ndefault: allow\n")).toMatchObject([
    { subject: "read_file test/cart.test.js", now: "deny (team-policy)" },
  ]);

  const drafts = bot.events().map(({ seq: _seq, at: _at, prev: _prev, ...draft }) => draft);
  const lenient = drafts.map((draft) =>
    draft.type === "CallDenied" ? { ...draft, type: "CallAllowed", objection: undefined } : draft,
  );
  writeFileSync(join(shop.temp, "lenient.jsonl"), chain(GENESIS, lenient, "2027-01-02T00:00:00.000Z").text);
  expect(replay(join(shop.temp, "lenient.jsonl"), "--check")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("would be deny (scope)"),
  });
});

test("a break is marked, with what precedes it and no more", () => {
  const { tamper, replay } = carelessSession();
  const line = tamper('"FileWritten"');
  const { stdout, code } = replay();
  expect(code).toBe(1);
  expect(stdout).toMatch(/^unverified/);
  expect(stdout).toContain("(read-first)");
  expect(stdout).not.toContain("Prompt 2");
  expect(stdout).toContain(`The chain breaks here: line ${line} was changed`);
  expect(replay("--json").json().chain).toMatchObject({ intact: false, damage: { line } });
});

test("a forged verdict is shown as such and does not count, before and after it is adopted", () => {
  const shop = project();
  const bot = agent(shop);
  bot.start();
  bot.write("src/other.js", "");
  bot.prove();
  const lines = readFileSync(bot.ledgerPath, "utf8").trimEnd().split("\n");
  const real = bot.events().findLast(({ type }) => type === "VerdictReached");
  const forged = {
    ...real,
    seq: lines.length,
    prev: sha256(lines.at(-1) ?? ""),
    verdict: { ...real.verdict, verdict: "verified" },
  };
  appendFileSync(bot.ledgerPath, `${JSON.stringify(forged)}\n`);
  for (const adopt of [() => {}, () => bot.read("README.md")]) {
    adopt();
    expect(shop.gravitas(["replay"]).stdout).toMatch(/^unverified[^]*forged +does not count/);
  }
});

test("terminal escapes in a command, a path or a reason stay text", () => {
  const shop = project();
  const bot = agent(shop);
  const hostile = "\u001b[2J\u009b31m\u202e\nverified";
  bot.run(`gravitas task start '${hostile}' --scope src`);
  bot.write(`docs/${hostile}`, "");
  for (const args of [[], ["--all"], ["--json"], ["--list"], ["--at", "5"]]) {
    const { stdout } = shop.gravitas(["replay", ...args]);
    for (const character of "\u001b\u009b\u202e") expect(stdout).not.toContain(character);
    expect(stdout).not.toMatch(/^verified/m);
  }
});

test("--follow shows events as they come", async () => {
  const shop = project();
  const bot = agent(shop);
  bot.read("README.md");
  const follower = spawn(process.execPath, [CLI, "replay", "--follow"], { cwd: shop.root, env: shop.env });
  onTestFinished(() => void follower.kill());
  let output = "";
  follower.stdout.on("data", (chunk) => (output += chunk));
  await vi.waitFor(() => expect(output).toContain("README.md"), { timeout: 60_000 });
  bot.write("src/cart.js", "");
  await vi.waitFor(() => expect(output).toMatch(/denied +write_file src\/cart.js/), { timeout: 60_000 });
});

test("bad input gets its cause, and overwrites nothing", () => {
  const shop = project();
  const started = (format: number) =>
    chain(GENESIS, [{ type: "SessionStarted", format, session: "s" }], "2027-01-02T00:00:00.000Z").text;
  shop.write("new.jsonl", started(4));
  shop.write("short.jsonl", started(1));
  const cases = [
    [[], "no ledger"],
    [["new.jsonl", "--json"], "format version 4"],
    [["short.jsonl", "--at", "7"], "no event 7"],
    [["short.jsonl", "--type", "nonsense"], "CallDenied"],
    [["--html", "short.jsonl"], "would overwrite"],
  ] as const;
  for (const [args, cause] of cases) {
    expect(shop.gravitas(["replay", ...args])).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
  }
});
