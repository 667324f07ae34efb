import * as Effect from "effect/Effect";
import { Files, orIfUnreadable } from "../../platform/files.ts";

/**
 * The pairs of files that are known to be alike. A pair stays true whatever happens afterwards, so a record that is
 * old, cut short or lost costs only copying.
 */
export class CopyRecord {
  private known: Set<string>;
  private confirmed = new Set<string>();
  private hasNews = false;

  constructor(text: string) {
    this.known = new Set(text === "" ? [] : text.split("\n"));
  }

  confirms(pair: string): boolean {
    if (!this.known.has(pair)) return false;
    this.confirmed.add(pair);
    return true;
  }

  add(pair: string): void {
    this.known.add(pair);
    this.confirmed.add(pair);
    this.hasNews = true;
  }

  /** After a pass over every file, forgets the pairs that it did not meet. */
  endPass(): void {
    this.known = this.confirmed;
    this.confirmed = new Set();
  }

  /** The text to keep, unless the one that was read will do. */
  news(): string | undefined {
    return this.hasNews ? [...this.known].join("\n") : undefined;
  }
}

/** It is saved when the scope closes, so that even an interrupted copy is not made twice. */
export const keptRecord = Effect.fnUntraced(function* (path: string) {
  const files = yield* Files;
  const record = new CopyRecord((yield* files.readText(path, Infinity).pipe(orIfUnreadable(undefined))) ?? "");
  yield* Effect.addFinalizer(() => {
    const text = record.news();
    return text === undefined ? Effect.void : Effect.ignore(files.write(path, text, { fsync: false }));
  });
  return record;
});
