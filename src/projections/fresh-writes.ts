import * as Schema from "effect/Schema";
import type { EventFor } from "../domain/event-kinds.ts";

const FreshWrite = Schema.Struct({
  actor: Schema.String,
  path: Schema.String,
  content: Schema.String,
  wording: Schema.String,
  /** Until when, in milliseconds, a change of layout is taken for a formatter's. */
  until: Schema.Number,
});
export type FreshWrite = typeof FreshWrite.Type;

/** The latest writes, which a format-on-edit hook may yet rewrite. A host runs that beside or after Gravitas's own. */
export const FreshWrites = Schema.Array(FreshWrite);
export type FreshWrites = typeof FreshWrites.Type;

const FORMATTING_MS = 30_000;
/** Each is looked at before every call. */
const MOST_FRESH = 8;

export const evolve = (writes: FreshWrites, event: EventFor<"freshWrites">): FreshWrites => {
  switch (event.type) {
    case "CallAllowed":
      return writes.length === 0 ? writes : writes.filter(({ until }) => until >= Date.parse(event.at));
    case "FileWritten": {
      const { actor, path, content, wording } = event;
      const others = writes.filter((write) => write.path !== path);
      if (content === undefined || wording === undefined) return others;
      return [...others, { actor, path, content, wording, until: Date.parse(event.at) + FORMATTING_MS }].slice(
        -MOST_FRESH,
      );
    }
    case "FileRewritten":
      return writes.filter(({ path }) => path !== event.path);
  }
};
