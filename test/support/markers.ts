import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compareCode } from "../../src/analysis/code/compare.ts";
import { withMarkers } from "../../src/analysis/code/markers.ts";
import { treeOf } from "./syntax.ts";

/** A program full of syntax in which a marker could do harm. Each line that does not run says `never`. */
export const awkwardSource = (name: string) =>
  readFileSync(join(import.meta.dirname, "../fixtures/awkward-source", name), "utf8");

/** A file with a marker at every place that can take one. */
export const markedEverywhere = (path: string, source: string, sink: string) => {
  const tree = treeOf(path, source);
  const { probes } = compareCode(undefined, tree);
  const [marked] = withMarkers(
    tree,
    probes.map((probe, id) => ({ probe, id })),
    sink,
  );
  const noted = () => readFileSync(sink, "utf8").trim().split("\n").map(Number);
  const missedLines = () => {
    const reached = new Set(noted());
    return [...new Set(probes.filter((_probe, id) => !reached.has(id)).map(({ line }) => line))];
  };
  const deadLines = source.split("\n").flatMap((line, index) => (/(?:\/\/|#) never/.test(line) ? [index + 1] : []));
  return { text: marked?.text ?? "", noted, missedLines, deadLines };
};
