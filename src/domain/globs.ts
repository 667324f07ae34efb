import picomatch from "picomatch/posix.js";

export type Matcher = (path: string) => boolean;

/** Tells the recorded paths that lie outside the workspace. */
export const isOutside = (path: string): boolean => /^(?:\/|~(?:\/|$)|[A-Za-z]:\/)/.test(path);

/** A backslash between names is Windows's separator. Before a glob character other than a star, it is an escape. */
export const withForwardSlashes = (entry: string): string => entry.replace(/\\(?![[\](){}?])/g, "/");

const matcherOf = (entry: string): Matcher => {
  const pattern = entry.replace(/^(?:\.\/)+/, "").replace(/(?<=.)\/+$/, "");
  if (["", ".", "**"].includes(pattern)) return (path) => !isOutside(path);
  // A name such as `app/[id]` is a folder before it is a glob.
  const literal: Matcher = (path) => path === pattern || path.startsWith(`${pattern}/`);
  if (!/[*?[{(]/.test(pattern)) return literal;
  const glob = picomatch(entry.endsWith("/") ? `${pattern}/**` : pattern, { dot: true, nonegate: true });
  return (path) => literal(path) || (isOutside(path) === isOutside(pattern) && glob(path));
};

const compiled = new WeakMap<ReadonlyArray<string>, Matcher>();

/** Matches recorded paths against globs and folder prefixes. An entry that starts with `!` takes paths away. */
export const matches = (entries: ReadonlyArray<string>): Matcher => {
  const cached = compiled.get(entries);
  if (cached) return cached;
  const included = entries.filter((entry) => !entry.startsWith("!")).map(matcherOf);
  const excluded = entries.filter((entry) => entry.startsWith("!")).map((entry) => matcherOf(entry.slice(1)));
  const matcher: Matcher = (path) => included.some((has) => has(path)) && !excluded.some((has) => has(path));
  compiled.set(entries, matcher);
  return matcher;
};

/** Whether `entries` allow all that `entry` does. It errs towards no, as a glob is compared by its fixed start. */
export const covers = (entries: ReadonlyArray<string>, entry: string): boolean => {
  if (entries.includes(entry) || entry.startsWith("!")) return true;
  const { base, isGlob } = picomatch.scan(entry);
  const has = matches(entries);
  // A name with no extension may be a folder, and would then bring in all that lies beneath it.
  if (!isGlob && /[^/]\.[^/.]+$/.test(entry) && has(entry)) return true;
  const folder = isGlob ? base : entry.replace(/\/+$/, "");
  return has(folder === "" || folder === "." ? "any/any" : `${folder}/any/any`);
};
