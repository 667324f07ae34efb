import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import { isProblem, messageOf } from "../domain/problem.ts";
import { printable } from "../domain/text.ts";
import { relativeInside, withSlashes } from "../domain/paths.ts";
import { isNewer } from "../domain/version.ts";
import type { Build } from "../platform/bundle.ts";

/** Each item is one line, whatever it holds, so other people's text cannot drive the terminal or forge a line. */
export const printLines = (lines: ReadonlyArray<string>) => Console.log(lines.map(printable).join("\n"));

/** For progress and asides, so that stdout holds the answer alone. */
export const remark = (lines: ReadonlyArray<string>) => Console.error(lines.map(printable).join("\n"));

export const printJson = (value: unknown) => Console.log(JSON.stringify(value, undefined, 2));

/** 0 is yes, 1 is no, and 2 is "could not tell". A failed command exits 2 by itself. */
export const exitWith = (code: number) =>
  Effect.sync(() => {
    process.exitCode = code;
  });

/** Rows as lines, with their columns aligned. */
export const table = (rows: ReadonlyArray<ReadonlyArray<string>>): Array<string> => {
  const width = (column: number) => rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0);
  const widths = (rows[0] ?? []).map((_, column) => width(column));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
};

/** A path as a person in the current folder would type it. */
export const shownPath = (path: string): string =>
  relativeInside(withSlashes(process.cwd()), withSlashes(path)) ?? path;

/** What a person is shown of a failure: its cause and the next step, and never a stack. */
export const failureText = (error: unknown): string => {
  const lines = isProblem(error) ? [error.message, error.next] : [messageOf(error)];
  return `gravitas: ${lines.map(printable).join("\n")}`;
};

/** What to say when the hooks run an older Gravitas than this CLI. An older CLI must not invite a downgrade. */
export const staleHooksNotice = (cli: Build, hooks: Build | undefined): string | undefined => {
  if (hooks === undefined || hooks.build === cli.build) return undefined;
  const next = "Run `gravitas init` to update them.";
  if (hooks.version === cli.version) return `The hooks run another build of Gravitas ${cli.version}. ${next}`;
  if (!isNewer(cli.version, hooks.version)) return undefined;
  return `This CLI is ${cli.version}, and the hooks still run ${hooks.version}. ${next}`;
};
