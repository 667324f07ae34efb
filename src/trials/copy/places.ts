import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import { escape as escapeRegExp } from "effect/RegExp";
import * as Result from "effect/Result";
import { isInside, withSlashes } from "../../domain/paths.ts";
import { realPathOf, statOf } from "../../platform/files.ts";

/** A path that cannot be followed is taken as it is written, so that one closed folder does not stop the copy. */
export const realOrAsWritten = (path: string): string =>
  Result.getOrUndefined(Result.try(() => realPathOf(path))) ?? path;

/** What a path leads to, unless that is absent or out of reach. */
export const reachable = (path: string) => Result.getOrUndefined(Result.try(() => statOf(path)));

/** The copy's paths have the system's own separators. */
export const isWithin = (folder: string, path: string): boolean => isInside(withSlashes(folder), withSlashes(path));

/** The ways in which tools write a path: as it is, in a URL, in a string literal, and for a shell. */
const SPELLINGS: ReadonlyArray<(path: string) => string> = [
  (path) => path,
  (path) => path.replaceAll(sep, "/"),
  (path) => pathToFileURL(path).pathname,
  (path) => JSON.stringify(path).slice(1, -1),
  (path) => path.replaceAll(" ", "\\ "),
];

/** A path starts after a flag such as `-I`, or else where it continues no other path, variable or URL. */
const PATH_START = String.raw`(?:(?<=(?:^|[\s"'=])-[A-Za-z])|(?<![\w.~*)}]|:/))`;
const NAME_END = String.raw`(?![\w.@+~\u0080-\uffff-])`;
const ANY_PATH = String.raw`(?:/[\w.@+~\u0080-\uffff-]+)+`;

/** The real places that were copied, each with its counterpart in the copy. */
export class CopiedPlaces {
  private readonly counterparts = new Map<string, string>();
  private readonly spellings = new Map<string, string>();
  private readonly realFolders = new Map<string, string | undefined>();
  private pattern = new RegExp(ANY_PATH, "g");

  add(real: string, counterpart: string): void {
    this.counterparts.set(real, counterpart);
    for (const spell of SPELLINGS) {
      if (!this.spellings.has(spell(real))) this.spellings.set(spell(real), spell(counterpart));
    }
    const known = [...this.spellings.keys()].map(escapeRegExp).join("|");
    this.pattern = new RegExp(`${PATH_START}(?:(?:${known})${NAME_END}|${ANY_PATH})`, "g");
  }

  /** Where a real path is in the copy, if it lies in one of the places. */
  counterpartOf(path: string): string | undefined {
    for (const [real, counterpart] of this.counterparts) {
      if (isWithin(real, path)) return counterpart + path.slice(real.length);
    }
    return undefined;
  }

  /** The text, with each absolute path that leads into one of the places leading into the copy. */
  relocate(text: string): string {
    return text.replace(this.pattern, (path) => this.spellings.get(path) ?? this.throughLinks(path));
  }

  /** A place may be named through a link, as `/tmp` names `/private/tmp` on macOS. */
  private throughLinks(path: string): string {
    let folder = "";
    for (const name of path.split("/").slice(1)) {
      folder += `/${name}`;
      if (!this.realFolders.has(folder)) {
        this.realFolders.set(folder, reachable(folder)?.isDirectory() ? realOrAsWritten(folder) : undefined);
      }
      const real = this.realFolders.get(folder);
      if (real === undefined) break;
      const counterpart = this.counterpartOf(real);
      if (counterpart !== undefined) return counterpart + path.slice(folder.length);
    }
    return path;
  }
}
