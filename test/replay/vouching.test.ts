import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "../../src/domain/digest.ts";
import { agent } from "../support/agent.ts";
import { project } from "../support/project.ts";

const text = (lines: string[]) => lines.map((line) => `${line}\n`).join("");

const rehashed = (lines: string[]) => {
  const done = lines.slice(0, 1);
  for (const line of lines.slice(1))
    done.push(JSON.stringify({ ...JSON.parse(line), prev: sha256(done.at(-1) ?? "") }));
  return done;
};

/** A session whose one run has the given result, and ways to look at its ledger. */
function proved(result: "PASS" | "FAIL") {
  const shop = project();
  const bot = agent(shop);
  bot.start();
  if (result === "PASS") bot.fix();
  else bot.write("src/other.js", "");
  bot.prove();
  const lines = readFileSync(bot.ledgerPath, "utf8").trimEnd().split("\n");
  const run = bot.events().findIndex(({ type }) => type === "ValidatorRan");
  const page = join(shop.temp, "page.html");
  /** The views that show a pass. */
  const green = (...path: string[]) => {
    shop.gravitas(["replay", ...path, "--html", page]);
    const views = {
      text: /PASS|^verified/.test(shop.gravitas(["replay", ...path]).stdout),
      json: /PASS|"verified"/.test(shop.gravitas(["replay", ...path, "--json"]).stdout),
      page: />PASS<|"tone":"good"|"label":"PASS"/.test(readFileSync(page, "utf8")),
    };
    return Object.keys(views).filter((view) => views[view]);
  };
  const edited = lines.with(run, lines[run].replace('"result":"FAIL"', '"result":"PASS"'));
  return { shop, bot, lines, edited, run, green };
}

const EVERY_VIEW = ["text", "json", "page"];

test("a FAIL that was edited to PASS is green in no view, whatever follows it", () => {
  const { shop, bot, edited, run, green } = proved("FAIL");
  const ledgers = {
    "the next line": text(edited),
    "an unreadable line": text(edited.with(run + 1, "{")),
    "a gap": text(edited.toSpliced(run + 1, 1)),
    nothing: text(edited.slice(0, run + 1)),
    "a torn line": `${text(edited.slice(0, run + 1))}{"seq"`,
    "lines that were hashed anew": text(rehashed(edited)),
  };
  for (const [follows, ledger] of Object.entries(ledgers)) {
    writeFileSync(bot.ledgerPath, ledger);
    expect(green(), follows).toEqual([]);
  }
  writeFileSync(bot.ledgerPath, text(edited));
  expect(shop.gravitas(["replay", "--at", String(run)]).stdout).not.toContain("PASS");
  expect(shop.gravitas(["replay"]).stdout).toContain("src/other.js");
});

test("a pass that is vouched for shows, and does not outlast a later break", () => {
  const { shop, bot, lines, green } = proved("PASS");
  expect(green()).toEqual(EVERY_VIEW);
  writeFileSync(bot.ledgerPath, text([...lines, "{", "{"]));
  expect(shop.gravitas(["replay"]).stdout).toMatch(/^unverified[^]*PASS/);
  expect(shop.gravitas(["replay", "--json"]).json().projections.criteria).toMatchObject([{ status: "STALE" }]);
});

test("with no anchor, an edited last line is no evidence", () => {
  const { shop, bot, lines, edited, run, green } = proved("FAIL");
  const copy = join(shop.temp, "copy.jsonl");
  const reached = bot.events().findIndex(({ type }) => type === "VerdictReached");
  const verdict = lines[reached].replace('"verdict":"unverified"', '"verdict":"verified"').replaceAll("FAIL", "PASS");
  for (const ledger of [edited.slice(0, run + 1), [...lines.slice(0, reached), verdict]]) {
    writeFileSync(copy, text(ledger));
    expect(green(copy)).toEqual([]);
  }
  expect(shop.gravitas(["replay", copy, "--check"]).code).toBe(1);

  writeFileSync(bot.ledgerPath, text(edited.slice(0, run + 1)));
  const moved = join(shop.base, "moved");
  cpSync(shop.root, moved, { recursive: true });
  for (const command of ["status", "prove"]) {
    expect(shop.gravitas([command, "--json"], { cwd: moved }).json().verdict, command).toBe("unverified");
  }
});

test("an honest copy that ends in its verdict is whole, and so is a receipt until it is cut", () => {
  const { shop, bot, lines, green } = proved("PASS");
  const copy = join(shop.temp, "copy.jsonl");
  const events = bot.events().findIndex(({ type }) => type === "VerdictReached") + 1;
  writeFileSync(copy, text(lines.slice(0, events)));
  expect(shop.gravitas(["replay", copy, "--json"]).json()).toMatchObject({
    verdict: "verified",
    chain: { events, rejected: [] },
  });

  const { receipt } = shop.gravitas(["seal", "--json"]).json();
  expect(green(receipt)).toEqual(EVERY_VIEW);
  shop.write(receipt, shop.read(receipt).replace(/(?<="type":"ValidatorRan".*\n)[^]*/, ""));
  expect(green(receipt)).toEqual([]);
});

test("after a crash between announcing a head and writing it, replay and status agree", () => {
  const { shop, bot, lines, edited, run, green } = proved("FAIL");
  const anchors = join(shop.home, ".local/state/gravitas/anchors");
  const anchorPath = join(anchors, readdirSync(anchors)[0], `${bot.id}.json`);
  const anchor = JSON.parse(readFileSync(anchorPath, "utf8"));
  const announce = (line: string) =>
    writeFileSync(anchorPath, JSON.stringify({ ...anchor, next: { seq: lines.length, hash: sha256(line) } }));
  const pass = JSON.stringify({ ...JSON.parse(edited[run]), seq: lines.length, prev: anchor.hash });
  appendFileSync(bot.ledgerPath, `${pass}\n`);
  const views = () => [bot.status().criteria, shop.gravitas(["replay", "--json"]).json().projections.criteria];

  announce("a line that was never written");
  expect(views()).toMatchObject([[{ status: "FAIL" }], [{ status: "FAIL" }]]);
  announce(pass);
  expect(views()).toMatchObject([[{ status: "PASS" }], [{ status: "PASS" }]]);
  expect(green()).toEqual(EVERY_VIEW);
});

test("repair takes no task from a line that was edited", () => {
  const shop = project();
  shop.gravitas(["task", "start", "Round", "--scope", "src", "--session", "mine"]);
  const path = ".gravitas/sessions/mine/events.jsonl";
  const repairedAfter = (from: string, to: string, folder: string) => {
    const cwd = join(shop.base, folder);
    cpSync(shop.root, cwd, { recursive: true });
    writeFileSync(join(cwd, path), `${shop.read(path)}`.replace(from, to));
    appendFileSync(join(cwd, path), `${shop.read(path).split("\n")[0]}\n`);
    return shop.gravitas(["repair", "--json"], { cwd }).json();
  };
  expect(repairedAfter('"scope":["src"]', '"scope":["."]', "edited")).toMatchObject({ carriedTask: false });
  expect(repairedAfter("", "", "damaged-later")).toMatchObject({ repaired: true, carriedTask: true });
});
