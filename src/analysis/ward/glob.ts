/**
 * The globs of WARD.md and of ADLC rails. Neither has braces, classes or negation, so a glob library would misread
 * `app/[id]/**`. Matching tracks a set of positions in the pattern, so no pattern can make it backtrack.
 */

/** In `ward`, `?` is any character. In `rail` it is literal, and a `**` with its slash may match nothing. */
type Dialect = "ward" | "rail";

const TOKENS = { ward: /\*{2,}|[^]/gu, rail: /\*{2,}\/?|[^]/gu };
const WILDCARD = { ward: /[*?]/, rail: /\*/ };

/** The text before the first wildcard. */
const literalStart = (glob: string, dialect: Dialect): string => {
  const wildcard = glob.search(WILDCARD[dialect]);
  return wildcard === -1 ? glob : glob.slice(0, wildcard);
};

/** The deepest path that holds all that the glob can match. */
export const baseOf = (glob: string, dialect: Dialect): string => {
  const start = literalStart(glob, dialect);
  return start === glob ? glob : start.slice(0, Math.max(start.lastIndexOf("/"), 0));
};

/** Stands before a `**` and its slash, and lets a match jump over both. */
const SKIP = "";

const tokensOf = (glob: string, dialect: Dialect): Array<string> =>
  (glob.match(TOKENS[dialect]) ?? []).flatMap((token) => {
    if (!token.startsWith("**")) return [token];
    return token.endsWith("/") ? [SKIP, "**", "/"] : ["**"];
  });

/** The positions in `tokens` that a match can have reached after `text`. */
const positionsAfter = (tokens: ReadonlyArray<string>, text: string, dialect: Dialect): Set<number> => {
  const withEmptyMatches = (positions: Set<number>) => {
    for (const position of positions) {
      const token = tokens[position];
      if (token === SKIP) positions.add(position + 3);
      if (token === SKIP || token === "*" || token === "**") positions.add(position + 1);
    }
    return positions;
  };
  let positions = withEmptyMatches(new Set([0]));
  for (const character of text) {
    const next = new Set<number>();
    for (const position of positions) {
      const token = tokens[position];
      if (token === "**" || (token === "*" && character !== "/")) next.add(position);
      else if (token === character || (token === "?" && dialect === "ward")) next.add(position + 1);
    }
    if (next.size === 0) return next;
    positions = withEmptyMatches(next);
  }
  return positions;
};

/** Whole string, case-sensitive. In `ward`, `dir/**` also covers `dir`. */
export const matches = (glob: string, text: string, dialect: Dialect): boolean => {
  if (dialect === "ward" && glob.endsWith("/**") && text !== "" && !text.endsWith("/")) {
    if (matches(glob, `${text}/`, dialect)) return true;
  }
  const start = literalStart(glob, dialect);
  if (!text.startsWith(start)) return false;
  if (!text.endsWith(glob.slice(Math.max(glob.lastIndexOf("*") + 2, glob.lastIndexOf("?") + 1)))) return false;
  const tokens = tokensOf(glob.slice(start.length), dialect);
  return positionsAfter(tokens, text.slice(start.length), dialect).has(tokens.length);
};

/** The WARD globs that the rest of a text must match, once it is known to begin with `start`. */
export const remainders = (glob: string, start: string): Array<string> => {
  const tokens = tokensOf(glob, "ward");
  const positions = positionsAfter(tokens, start, "ward");
  // A wildcard's remainder already covers that of the position after it.
  const covered = (position: number) => positions.has(position - 1) && tokens[position - 1]?.startsWith("*");
  return [...positions].filter((position) => !covered(position)).map((position) => tokens.slice(position).join(""));
};
