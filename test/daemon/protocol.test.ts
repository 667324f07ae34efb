import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeAnswer, encodeAnswer, encodeRequest, requestReader } from "../../src/daemon/protocol.ts";

const text = fc.oneof(fc.constant("payload"), fc.string({ unit: "binary" })).filter((value) => !value.includes("\0"));
const variables = fc.dictionary(fc.stringMatching(/^[A-Z][A-Z_]*$/), text, { noNullPrototype: true });
const requests = fc.record({ caller: text, host: text, event: text, payload: text, variables });
const seeded = { seed: 6, numRuns: 300 };

test("a request is read whole, with its last byte and no sooner, however it is cut", () => {
  const property = fc.property(requests, fc.integer({ min: 1, max: 40 }), (request, size) => {
    const bytes = Buffer.from(encodeRequest(request));
    const read = requestReader();
    const results = [];
    for (let start = 0; start < bytes.length; start += size) results.push(read(bytes.subarray(start, start + size)));
    expect(results.pop()).toEqual(request);
    expect(results.filter((result) => result !== undefined)).toEqual([]);
  });
  fc.assert(property, seeded);
});

test("an answer is one line of ASCII, which only its caller takes, and only whole", () => {
  const property = fc.property(fc.string({ unit: "binary" }), (stdout) => {
    const line = encodeAnswer("41", `${stdout}\\0101`);
    expect(line).toMatch(/^[ -~]*\n$/);
    expect(decodeAnswer("41", `\n\n${line}`)).toBe(`${stdout}\\0101`);
    expect(decodeAnswer("4", line)).toBeUndefined();
    expect(decodeAnswer("41", line.slice(0, -1))).toBeUndefined();
  });
  fc.assert(property, seeded);
});
