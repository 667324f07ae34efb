import { sha256 } from "../domain/digest.ts";

/** Formatters sort these, and drop the unused ones. */
const IMPORTS = [
  /^import \([^()]*\)/,
  /^import [\w ,]*\{[^{}]*\}.*/,
  /^from \S+ import \([^()]*\)/,
  /^(?:import|from \S+ import|use) .*/,
];
const IMPORT = new RegExp(IMPORTS.map(({ source }) => source).join("|"), "gm");

/** Formatters add and remove these as they wrap lines and choose quotes. */
const LAYOUT = /[\s"'`,;()\\]+/g;

/** A digest that a formatter leaves as it is, and that a changed name, value, operator or comment does not. */
export const wordingOf = (text: string): string => sha256(text.replace(IMPORT, "").replace(LAYOUT, "")).slice(0, 16);
