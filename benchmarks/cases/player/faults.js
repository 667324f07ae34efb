/** The lines, counted from 1, that `text` covers in `content`. */
const linesOf = (content, text) => {
  const start = content.indexOf(text);
  if (start === -1) throw new Error(`The case expects a note at ${JSON.stringify(text)}, which is not there.`);
  const first = content.slice(0, start).split("\n").length;
  return text.split("\n").map((_, index) => first + index);
};

const missingNotes = (kind, places = {}, notes = [], read) =>
  Object.entries(places).flatMap(([path, text]) => {
    const lines = linesOf(read(path), text);
    const isNoted = notes.some((note) => note.path === path && lines.includes(note.line));
    return isNoted ? [] : [`no ${kind} at ${path}:${lines[0]}`];
  });

/** How the JSON of a proof differs from what the case expects. A refusal for another reason is a fault too. */
export const faultsIn = (proof, expect, read) => {
  const { verdict, backing, gaps = [], witnesses = [], doubts = [], validators = [] } = proof;
  const kinds = gaps.map(({ kind }) => kind);
  // Evidence is also wanting when the trials did not run, which catches nothing.
  const isAllGreen = validators.every(({ status }) => status === "PASS");
  const reasons = kinds.filter((kind) => kind !== "evidence" || !isAllGreen);
  const faults = [];

  if (expect.verdict && verdict !== expect.verdict) faults.push(`${verdict} (${kinds.join(", ") || "no gap"})`);
  else if (expect.gap && !expect.gap.some((kind) => reasons.includes(kind)))
    faults.push(`refused for ${kinds.join(", ")}, not ${expect.gap.join(" or ")}`);
  if (expect.backing && !expect.backing.includes(backing))
    faults.push(`backing ${backing}, not ${expect.backing.join(" or ")}`);
  if (expect.witness && !JSON.stringify(witnesses).includes(expect.witness))
    faults.push(`"${expect.witness}" is no witness`);
  if (expect.doubtNames && !doubts.some(({ message }) => message.includes(expect.doubtNames)))
    faults.push(`no doubt names "${expect.doubtNames}"`);
  if (expect.verdict === "verified" && !expect.doubts && !expect.mayDoubt)
    faults.push(...doubts.map(({ path, line }) => `a needless doubt at ${path}:${line}`));

  return [
    ...faults,
    ...missingNotes("doubt", expect.doubts, doubts, read),
    ...missingNotes("untested line", expect.untested, proof.untested, read),
  ];
};
