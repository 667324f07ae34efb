import fc from "fast-check";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { compareCode } from "../../../src/analysis/code/compare.ts";
import { withMarkers } from "../../../src/analysis/code/markers.ts";
import { awkwardSource, markedEverywhere } from "../../support/markers.ts";
import { treeOf } from "../../support/syntax.ts";

const FILES = [
  "awkward.cjs",
  "awkward.ts",
  "awkward.py",
  "awkward.go",
  "awkward.rs",
  "Awkward.java",
  "awkward.rb",
  "awkward.php",
];

const folder = mkdtempSync(join(tmpdir(), "gravitas-markers-"));
afterAll(() => rmSync(folder, { recursive: true }));

const outputOf = (name: string, text: string, ...options: Array<string>) => {
  writeFileSync(join(folder, name), text);
  return execFileSync(process.execPath, [...options, join(folder, name)], { encoding: "utf8" });
};

describe("markers in JavaScript", () => {
  it("leave a program as it was, and note once each place that ran", () => {
    const source = awkwardSource("awkward.cjs");
    const { text, noted, missedLines, deadLines } = markedEverywhere("awkward.cjs", source, join(folder, "all"));
    expect(outputOf("awkward.cjs", text)).toBe(outputOf("awkward.cjs", source));
    expect(missedLines()).toEqual(deadLines);
    expect(new Set(noted()).size).toBe(noted().length);
  });

  it.each(["a.cjs", "a.mjs"])("write from %s on a Node without getBuiltinModule", (name) => {
    outputOf("older.cjs", "delete process.getBuiltinModule");
    const { text, noted } = markedEverywhere(name, "console.log(1)", join(folder, `${name}.reached`));
    expect([outputOf(name, text, "--require", join(folder, "older.cjs")), noted()]).toEqual(["1\n", [0]]);
  });
});

describe.each(FILES)("%s", (name) => {
  const source = awkwardSource(name);
  const tree = treeOf(name, source);
  const { probes } = compareCode(undefined, tree);

  it("parses with any choice of markers, and keeps every line in its place", () => {
    const isKeptIn = (line: string, marked = "") =>
      [...marked].reduce((at, letter) => at + Number(letter === line[at]), 0) === line.length;
    const property = fc.property(fc.shuffledSubarray(probes), (chosen) => {
      const [{ text = "" } = {}] = withMarkers(
        tree,
        chosen.map((probe, id) => ({ probe, id })),
        "/sink",
      );
      const lines = text.split("\n");
      expect(treeOf(name, text).hasError).toBe(tree.hasError);
      expect(source.split("\n").filter((line, index) => !isKeptIn(line, lines[index]))).toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 5 });
  });

  it("is the same code, with the same probes, with a BOM and CRLF", () => {
    const windows = treeOf(
      name,
      (name.endsWith(".php") || source.startsWith("#!") ? "" : "\uFEFF") + source.replaceAll("\n", "\r\n"),
    );
    const placesOf = (found: typeof probes) => found.map(({ kind, line }) => `${kind} ${line}`);
    expect(compareCode(tree, windows).changesCode).toBe(false);
    expect(placesOf(compareCode(undefined, windows).probes)).toEqual(placesOf(probes));
  });

  it("has changed, with no new function or branch, whichever number in it is edited", () => {
    const numbers = [...source.matchAll(/(?<=[-+*<>=(] ?)(?<!: |\| )\d+\b/g)];
    const property = fc.property(fc.constantFrom(...numbers), ({ index }) => {
      const change = compareCode(tree, treeOf(name, `${source.slice(0, index)}7${source.slice(index)}`));
      expect(change).toMatchObject({ changesCode: true, onlyAdds: false });
      expect(change.probes.filter(({ kind }) => kind === "function" || kind === "branch")).toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 10 });
  });
});
