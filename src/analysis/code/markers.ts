// Puts a marker at each probe. A marker appends its id and a line break to one file, once in a process.
import { type SyntaxTree, type TextEdit, withEdits } from "../syntax/tree.ts";
import { LANGUAGES } from "./languages/table.ts";
import { groupedBy } from "./pairing.ts";
import type { Probe } from "./probes.ts";
import { insertion, MARKER } from "./sites.ts";

/** No two marks may have the same id, even in different files. */
export interface Mark {
  readonly probe: Probe;
  readonly id: number;
}

/** Insertions only, none of which moves a line. `withEdits` must get them in this order. */
export const markerEdits = (tree: SyntaxTree, marks: ReadonlyArray<Mark>, sink: string): Array<TextEdit> => {
  if (marks.length === 0) return [];
  const ids = marks.map(({ id }) => id);
  const { markerOf, support } = LANGUAGES[tree.language].marking(tree, ids, sink);
  const filled = (text: string, here: ReadonlyArray<Mark>) =>
    text.replace(MARKER, () => here.map(({ id }) => markerOf(id)).join("; "));
  // Markers that are statements share a site, since Java cannot open a second block after `yield`.
  const shared = groupedBy(marks, ({ probe: { site }, id }) =>
    site.opening.includes(`${MARKER};`) ? `${site.start} ${site.end} ${site.opening}` : id,
  );
  const outerFirst = [...shared.values()]
    .flatMap((here) => (here[0] ? [{ ...here[0].probe.site, here }] : []))
    .sort((one, other) => one.start - other.start || other.end - one.end);
  // Where they meet at one place, what ends there is closed before the next thing opens.
  const closings = outerFirst.toReversed().map(({ end, closing, here }) => insertion(end, filled(closing, here)));
  const openings = outerFirst.map(({ start, opening, here }) => insertion(start, filled(opening, here)));
  return [...closings, ...openings, ...support].filter(({ text }) => text !== "");
};

/** The files to write, so that a run notes in `sink` which of the probes it reached. */
export const withMarkers = (
  tree: SyntaxTree,
  marks: ReadonlyArray<Mark>,
  sink: string,
): Array<{ path: string; text: string }> => [
  { path: tree.path, text: withEdits(tree.text, markerEdits(tree, marks, sink)) },
];
