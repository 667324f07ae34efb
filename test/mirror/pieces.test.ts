import fc from "fast-check";
import { expect, test } from "vitest";
import type { Draft } from "../../src/domain/event.ts";
import { chain, GENESIS } from "../../src/ledger/chain.ts";
import { assemble, compare, genuineChains, piecesOf, resumeAfter, wholeLines } from "../../src/mirror/pieces.ts";
import { project } from "../support/project.ts";

const SUMMARY = { machine: "m", workspace: "w", events: 0, verdict: "idle" };
const REPAIR: Draft = { type: "ChainRepaired", damage: "cut" };

const ledger = (steps: Array<string | Draft>, at = "monday") => {
  const drafts = steps.map((step): Draft => (typeof step === "string" ? { type: "TaskPaused", reason: step } : step));
  return Buffer.from(chain(GENESIS, [{ type: "SessionStarted", format: 1, session: "s" }, ...drafts], at).text);
};

test("pushes that are cut short anywhere, with pieces of any size, add up to the ledger", () => {
  const attempts = fc.array(fc.record({ size: fc.integer({ min: 1, max: 600 }), stored: fc.nat(5) }));
  const property = fc.property(fc.array(fc.string({ unit: "binary" })), attempts, (notes, interrupted) => {
    const bytes = ledger(notes);
    const pieces = [];
    for (const { size, stored } of [...interrupted, { size: 500, stored: Infinity }]) {
      const from = pieces.length === 0 ? 0 : resumeAfter(pieces.at(-1), bytes);
      expect(compare(bytes, assemble(pieces))).toMatchObject({ kind: "extends", from });
      const sent = [...piecesOf(bytes, from, size, SUMMARY)];
      expect(sent.every((piece) => piece.bytes.length <= size)).toBe(true);
      pieces.push(...sent.slice(0, stored));
    }
    expect(assemble(pieces).map(String)).toEqual([String(bytes)]);
  });
  fc.assert(property, { seed: 9 });
});

test("no change to a mirrored byte passes for an extension", () => {
  const mirrored = ledger(["one", "two"]);
  const [piece] = piecesOf(mirrored, 0, Infinity, SUMMARY);
  for (let index = 0; index < mirrored.length; index++) {
    const changed = ledger(["one", "two", "three"]);
    changed[index] ^= 1;
    expect(resumeAfter(piece, changed)).toBeUndefined();
    expect(compare(changed, [mirrored]).kind).toBe("fork");
  }
});

test("a ledger that an editor saved with a BOM and CRLF still extends the mirror", () => {
  const saved = Buffer.from(`\ufeff${String(ledger(["one", "two"])).replaceAll("\n", "\r\n")}`);
  const comparison = compare(saved, [ledger(["one"])]);
  expect(comparison.kind === "extends" && String(comparison.chain)).toBe(
    String(ledger(["one", "two"])).replace(/\n$/, "\r\n"),
  );
});

test("half of a long line is no line, and binds the next push to that line", () => {
  const half = ledger(["one", "a long line"]).subarray(0, -5);
  expect(wholeLines(half)).toEqual(ledger(["one"]));
  expect(compare(ledger(["one", "another"]), [half])).toEqual({ kind: "fork", line: 3 });
  expect(compare(ledger(["one"]), [half])).toEqual({ kind: "behind", line: 3 });
});

test("only a repair starts a new chain, and a chain that was replaced cannot come back", () => {
  const [first, second, third] = [ledger(["one"]), ledger([REPAIR], "tuesday"), ledger([REPAIR], "wednesday")];
  const unrelated = ledger(["one"], "tuesday");
  expect(compare(second, [first])).toMatchObject({ kind: "extends", from: 0 });
  expect(compare(unrelated, [first])).toEqual({ kind: "fork", line: 1 });
  expect(compare(second, [first, second, third])).toEqual({ kind: "fork", line: 1 });
  expect(genuineChains([first, unrelated, second])).toEqual([first, second]);
});

test("a missing or malformed URL is refused without repeating it", () => {
  const shop = project();
  expect(shop.gravitas(["team", "push"])).toMatchObject({ code: 2, stderr: expect.stringContaining("NATS_URL") });
  const { code, stderr } = shop.gravitas(["team", "push", "--watch", "--url", "nats://ada:hunter2@"]);
  expect(code).toBe(2);
  expect(stderr).toContain("not valid");
  expect(stderr).not.toContain("hunter2");
});
