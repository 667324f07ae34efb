import { posix } from "node:path";

// Inside Gravitas every path has forward slashes, so that a ledger reads the same on every system.

const WINDOWS_ROOT = /^(?:[A-Za-z]:(?:[\\/]|$)|\\\\)/;
const DRIVE_OR_SHARE = /^(?:[A-Za-z]:|\/\/[^/]+)/;

const isWindowsForm = (path: string): boolean => WINDOWS_ROOT.test(path) || /^\/\/[^/]/.test(path);

/** A backslash is a separator on Windows, and a letter like any other elsewhere. */
export const withSlashes = (path: string): string =>
  WINDOWS_ROOT.test(path) ? path.replaceAll("\\", "/").replace(/^\/\/\?\//, "") : path;

/** Resolves `~`, `.` and `..` in a path of either system's form, without looking at the disk. */
export const absolutePath = (path: string, cwd: string, home: string): string => {
  const expanded = /^~(?:[\\/]|$)/.test(path) ? home + path.slice(1) : path;
  const joined = WINDOWS_ROOT.test(expanded) || expanded.startsWith("/") ? expanded : `${cwd}/${expanded}`;
  const onWindows = WINDOWS_ROOT.test(joined) || (isWindowsForm(cwd) && cwd !== path);
  if (!onWindows) return posix.resolve(joined);
  const slashed = withSlashes(joined).replaceAll("\\", "/");
  const own = DRIVE_OR_SHARE.exec(slashed)?.[0];
  const drive = own ?? DRIVE_OR_SHARE.exec(withSlashes(cwd))?.[0] ?? "";
  return drive.replace(/^[a-z]:/, (letter) => letter.toUpperCase()) + posix.resolve("/", slashed.slice(own?.length));
};

/** `path` relative to `folder`, `.` for the folder itself, or `undefined` when it lies elsewhere. */
export const relativeInside = (folder: string, path: string): string | undefined => {
  const prefix = folder.endsWith("/") ? folder : `${folder}/`;
  const start = `${path}/`.slice(0, prefix.length);
  const inside = isWindowsForm(folder) ? start.toLowerCase() === prefix.toLowerCase() : start === prefix;
  return inside ? path.slice(prefix.length) || "." : undefined;
};

export const isInside = (folder: string, path: string): boolean => relativeInside(folder, path) !== undefined;

export interface Places {
  readonly root: string;
  readonly home: string;
}

/** The form in which the ledger holds an absolute path: workspace-relative, else `~/…`, else as it is. */
export const recordedPath = (path: string, { root, home }: Places): string => {
  const inWorkspace = relativeInside(root, path);
  if (inWorkspace !== undefined) return inWorkspace.replace(/^~(?=\/|$)/, "./~");
  const inHome = relativeInside(home, path);
  return inHome === undefined ? path : posix.join("~", inHome);
};

/** The folders that hold `path`, nearest first, starting with itself. */
export const ancestors = (path: string): Array<string> => {
  const parent = posix.dirname(path);
  return parent === path || parent === "." ? [path] : [path, ...ancestors(parent)];
};
