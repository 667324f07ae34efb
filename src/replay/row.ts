import { matches } from "../domain/globs.ts";

/** What sort of thing happened. `routine` is bookkeeping, which is shown only when asked for. */
export type Tone = "prompt" | "read" | "write" | "command" | "refusal" | "task" | "good" | "bad" | "note" | "routine";

/** One event in words. The terminal and the page both show these. */
export interface EventRow {
  readonly seq: number;
  readonly at: string;
  readonly type: string;
  readonly actor?: string;
  readonly tone: Tone;
  /** A word or two for the margin. */
  readonly label: string;
  readonly text: string;
  readonly detail?: string;
  /** The files that it concerns. */
  readonly paths?: ReadonlyArray<string>;
}

interface Filters {
  /** Parts of type names, in any case: `denied` picks `CallDenied`. */
  readonly type: ReadonlyArray<string>;
  readonly file: ReadonlyArray<string>;
  readonly actor: ReadonlyArray<string>;
  readonly refusals: boolean;
}

export const namesType = (part: string, type: string): boolean =>
  type.toLowerCase().includes(part.toLowerCase().replace(/[-_]/g, ""));

/** `undefined` when nothing is filtered. A row has to meet every kind of filter, and one value of each. */
export const rowFilter = ({ type, file, actor, refusals }: Filters): ((row: EventRow) => boolean) | undefined => {
  if (type.length + file.length + actor.length === 0 && !refusals) return undefined;
  const isWanted = matches(file);
  return (row) =>
    (type.length === 0 || type.some((part) => namesType(part, row.type))) &&
    (file.length === 0 || row.paths?.some(isWanted) === true) &&
    (actor.length === 0 || actor.includes(row.actor ?? "")) &&
    (!refusals || row.tone === "refusal");
};
