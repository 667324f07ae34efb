import { stripVTControlCharacters } from "node:util";

/** As in `a.ts(3,7)`, `a.py:3:` and ESLint's `  3:7  error`. */
const POSITION = /\(\d+,\d+\)|:\d+:|^\s+\d+:\d+\s|:\[\d+,\d+\]/;

const errorsIn = (output: string): Array<string> =>
  stripVTControlCharacters(output)
    .split("\n")
    .filter((line) => POSITION.test(line))
    // Lines move when a file is edited.
    .map((line) => line.replace(/\d+/g, "").replace(/\s+/g, " ").trim());

/** Whether two failed runs of a linter or a type checker report an error in common, which a passing run does not. */
export const shareAnError = (one: string, other: string, passing: string): boolean => {
  const harmless = new Set(errorsIn(passing));
  const [ofOne = [], ofOther = []] = [one, other].map((output) =>
    errorsIn(output).filter((error) => !harmless.has(error)),
  );
  // A tool that names no places can only be taken to fail for the same reason.
  return ofOne.length + ofOther.length === 0 || ofOne.some((error) => ofOther.includes(error));
};
