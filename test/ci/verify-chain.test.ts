import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { chain, GENESIS } from "../../src/ledger/chain.ts";
import { project } from "../support/project.ts";

const START = { type: "SessionStarted", format: 1, session: "s" };
const pauses = (count: number) => Array.from({ length: count }, () => ({ type: "TaskPaused", reason: "lunch" }));
const ledger = (drafts) => chain(GENESIS, drafts, "2026-01-01T00:00:00.000Z").text;

test("it checks many files in one call, and names the first bad line and the kind of damage", () => {
  const text = ledger([START, ...pauses(4)]);
  const [a, b, c, ...rest] = text.split("\n");
  const files = {
    "crlf.jsonl": `\uFEFF${text.replaceAll("\n", "\r\n")}`,
    "torn.jsonl": `${text}{"seq":5,`,
    "edited.jsonl": [a, b, c.replace("lunch", "lunck"), ...rest].join("\n"),
    "reordered.jsonl": [a, c, b, ...rest].join("\n"),
    "unreadable.jsonl": [a, b, c, "{", ...rest].join("\n"),
    "empty.jsonl": "",
  };
  const shop = project(files, { git: false });
  const result = shop.gravitas(["verify-chain", "--json", ...Object.keys(files)]);
  const found = result.json().chains.map(({ status, damage }) => (damage ? `${damage.kind} ${damage.line}` : status));
  expect(found).toEqual(["unanchored", "unanchored", "edited 3", "reordered 2", "unreadable 4", "empty 1"]);
  expect([result.code, shop.gravitas(["verify-chain", "crlf.jsonl", "torn.jsonl"]).code]).toEqual([1, 0]);
});

test("it cannot tell without a ledger, a file, or a format that it knows", () => {
  const shop = project({ "newer.jsonl": ledger([{ ...START, format: 99 }]) }, { git: false });
  expect(shop.gravitas(["verify-chain"])).toMatchObject({ code: 2, stderr: expect.stringContaining("no ledger") });
  const { code, stdout } = shop.gravitas(["verify-chain", "newer.jsonl", "absent.jsonl"]);
  expect(code).toBe(2);
  expect(stdout).toMatch(/format version 99.*Upgrade[^]*no such file/);
});

test("the anchor exposes a cut tail and a deleted ledger", () => {
  const shop = project();
  const path = ".gravitas/sessions/local/events.jsonl";
  const check = () => shop.gravitas(["verify-chain", "--json"]).json().chains[0];
  shop.gravitas(["task", "start", "Round the total", "--scope", "src", "--session", "local"]);
  expect(check().status).toBe("intact");
  shop.write(path, shop.read(path).replace(/[^\n]*\n$/, ""));
  expect(check().damage.kind).toBe("cut");
  rmSync(shop.path(".gravitas/sessions"), { recursive: true });
  expect(check().damage.kind).toBe("missing");
});

test("a long ledger shows progress, apart from the result", () => {
  const shop = project({ "long.jsonl": ledger([START, ...pauses(100_000)]) }, { git: false });
  const { stderr, json } = shop.gravitas(["verify-chain", "long.jsonl", "--json"]);
  expect([stderr, json().chains[0].events]).toEqual(["checking   long.jsonl: 100%\n", 100_001]);
});
