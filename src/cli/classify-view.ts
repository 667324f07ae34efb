import { posix } from "node:path";
import type { Classification } from "../domain/classification.ts";
import { relativeInside } from "../domain/paths.ts";

const LONGEST_SEGMENT = 100;

/** Relative to the current folder, unless the two share no more than a root. */
function shownPath(path: string, cwd: string): string {
  const isNearby = path.split("/", 2).join("/") === cwd.split("/", 2).join("/");
  return relativeInside(cwd, path) ?? (isNearby ? posix.relative(`/${cwd}`, `/${path}`) : path);
}

const pathsOf = (files: ReadonlyArray<{ readonly path: string }>, cwd: string): string[] => [
  ...new Set(files.map(({ path }) => shownPath(path, cwd))),
];

/** The files that a command reads, whether or not their lines are shown, and the files that it writes. */
export const summary = ({ level, reads, uses, writes }: Classification, cwd: string) => ({
  level,
  reads: pathsOf([...reads, ...uses.filter(({ op }) => op === "read")], cwd),
  writes: pathsOf(
    writes.filter(({ folder }) => !folder),
    cwd,
  ),
});

const shortened = (text: string): string =>
  text.length > LONGEST_SEGMENT ? `${text.slice(0, LONGEST_SEGMENT - 1)}…` : text;

export function explanation(result: Classification, cwd: string): string[] {
  const row = (label: string, text: string) => `  ${label.padEnd(12)} ${text}`;
  const segments = result.segments.length > 1 ? result.segments : [];
  return [
    `${result.level}: ${result.reason}`,
    ...new Set(segments.map(({ level, text, reason }) => row(level, `${shortened(text)}  (${reason})`))),
    ...summary(result, cwd).reads.map((path) => row("reads", path)),
    ...result.writes.map(({ path, how }) => row("writes", `${shownPath(path, cwd)} (${how})`)),
    ...result.requests.map(({ method, url }) => row("requests", `${method} ${url}`)),
  ];
}
