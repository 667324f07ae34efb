import fc from "fast-check";
import { expect, test } from "vitest";
import { chain, GENESIS } from "../../src/ledger/chain.ts";
import { linesOf } from "../../src/ledger/lines.ts";
import { scanLines } from "../../src/ledger/scan.ts";

const seeded = { seed: 1, numRuns: 300 };

const ledgerOf = (reasons: string[], format = 1) =>
  chain(
    GENESIS,
    [
      { type: "SessionStarted", format, session: "s" },
      ...reasons.map((reason) => ({ type: "TaskPaused", reason }) as const),
    ],
    "2027-01-02T00:00:00.000Z",
  );

const ledgers = fc.array(fc.string({ unit: "binary" }), { maxLength: 12 }).map((reasons) => ledgerOf(reasons));

function* inChunks(bytes: Buffer, size: number) {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

const scan = (bytes: Buffer, options = {}, chunkSize = 4096) =>
  scanLines(linesOf(inChunks(bytes, chunkSize), 0), options);

test("what was chained is read back whole, however it is split into chunks and whatever its line ends", () => {
  fc.assert(
    fc.property(
      ledgers,
      fc.integer({ min: 1, max: 400 }),
      fc.constantFrom("\n", "\r\n"),
      ({ text, events, head }, size, end) => {
        const read = [];
        const result = scan(
          Buffer.from(text.replaceAll("\n", end)),
          { anchor: head, onEvent: (event) => read.push(event) },
          size,
        );
        expect(result).toMatchObject({ damage: undefined, position: { head } });
        expect(read).toEqual(events);
      },
    ),
    seeded,
  );
});

test("no changed byte goes unnoticed", () => {
  fc.assert(
    fc.property(ledgers, fc.nat(), fc.integer({ min: 1, max: 255 }), ({ text, head }, place, flip) => {
      const bytes = Buffer.from(text);
      const index = place % (bytes.length - 1);
      // A higher format version is refused in other words, as a test below shows.
      fc.pre(index !== text.indexOf('"format":') + '"format":'.length);
      bytes[index] ^= flip;
      expect(scan(bytes, { anchor: head }).damage).toBeDefined();
    }),
    seeded,
  );
});

test("a crash in the middle of an append damages nothing that the anchor vouches for", () => {
  fc.assert(
    fc.property(ledgers, fc.nat(), ({ text, head }, cut) => {
      const more = Buffer.from(chain(head, [{ type: "TaskPaused", reason: "é" }], "2027-01-02T00:00:01.000Z").text);
      const bytes = Buffer.concat([Buffer.from(text), more.subarray(0, cut % more.length)]);
      expect(scan(bytes, { anchor: head }).damage).toBeUndefined();
    }),
    seeded,
  );
});

test("arbitrary bytes are damage and no crash", () => {
  fc.assert(
    fc.property(fc.oneof(fc.uint8Array(), fc.json()), (junk) => scan(Buffer.from(junk)).damage !== undefined),
    seeded,
  );
});

test("a long ledger is checked against the Schema to its end", () => {
  const { text, head } = ledgerOf(Array.from({ length: 1000 }, () => "why"));
  const invalid = chain(head, [{ type: "TaskPaused", reason: 7 }], "2027-01-02T00:00:01.000Z");
  expect(scan(Buffer.from(text + invalid.text)).damage).toMatchObject({ kind: "unreadable", line: 1002 });
});

test("a newer format is refused by name", () => {
  expect(() => scan(Buffer.from(ledgerOf([], 4).text))).toThrow("format version 4");
});
