/** What sort of thing happened. `routine` is bookkeeping, which is shown only when asked for. */
export type Tone = "prompt" | "read" | "write" | "command" | "refusal" | "task" | "good" | "bad" | "note" | "routine";

/** One event in words. The terminal and the page both show these. */
export interface Row {
  readonly seq: number;
  readonly at: string;
  readonly type: string;
  readonly actor?: string | undefined;
  readonly tone: Tone;
  /** A word or two for the margin. */
  readonly label: string;
  readonly text: string;
  readonly detail?: string | undefined;
  /** The files that it concerns. */
  readonly paths?: ReadonlyArray<string> | undefined;
}
