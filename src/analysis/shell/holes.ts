/**
 * Words, variables and piped text are plain strings in which a *hole* stands for what only a run would reveal. A hole
 * says where its content came from, so that origin survives any amount of quoting, piping and assignment. The marks are
 * Unicode noncharacters, which are reserved for internal use.
 */
export const UNKNOWN = "\ufdd0";
export const DOWNLOADED = "\ufdd1";
export const SECRET = "\ufdd2";
/** Precedes each wildcard that the shell would expand. */
export const WILDCARD = "\ufdd3";

const HOLE = /[\ufdd0-\ufdd2]/;
const HOLES = /[\ufdd0-\ufdd2]+/g;

export const isKnown = (text: string): boolean => !HOLE.test(text);

/** `true` or nothing, as the `glob` field of a named path has it. */
export const isGlob = (text: string): true | undefined => text.includes(WILDCARD) || undefined;

export const withoutWildcardMarks = (text: string): string => (isGlob(text) ? text.replaceAll(WILDCARD, "") : text);

/** Text that is unknown, except that it was made from `source`. */
export function derivedFrom(source: string): string {
  if (!HOLE.test(source)) return UNKNOWN;
  const downloaded = source.includes(DOWNLOADED) ? DOWNLOADED : "";
  const secret = source.includes(SECRET) ? SECRET : "";
  return UNKNOWN + downloaded + secret;
}

/** For people to read. */
export const displayed = (text: string): string =>
  /[\ufdd0-\ufdd3]/.test(text) ? withoutWildcardMarks(text).replace(HOLES, "…") : text;

/** The text starts with a download, so running it runs whatever the server sent. */
export const isDownload = (text: string): boolean => /^[\s\ufdd0\ufdd2]*\ufdd1/.test(text);
