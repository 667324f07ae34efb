import * as HashMap from "effect/HashMap";
import * as Schema from "effect/Schema";
import type { CallFacts } from "../domain/call.ts";
import type { EventOf } from "../domain/event.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { lookup, StringMap } from "./string-map.ts";

/** A file's content id, and whether the actor saw all of that content. */
const SeenContent = Schema.Struct({ content: Schema.String, whole: Schema.Boolean });
type SeenContent = typeof SeenContent.Type;

/** For each actor and file, the content that the actor has seen or written. */
export const ReadSet = StringMap(SeenContent);
export type ReadSet = typeof ReadSet.Type;

export const initial: ReadSet = HashMap.empty();

const keyOf = (actor: string, path: string) => `${actor} ${path}`;

export const seenBy = (readSet: ReadSet, actor: string, path: string): SeenContent | undefined =>
  lookup(readSet, keyOf(actor, path));

/** What a writer knows of the file afterwards. Appending to an unread file, or moving one, shows nothing of it. */
const seenAfter = (readSet: ReadSet, write: EventOf<"FileWritten">, content: string): SeenContent | undefined => {
  if (write.from === undefined && (write.how === "replace" || (write.created && write.how !== "restore"))) {
    return { content, whole: true };
  }
  const before = seenBy(readSet, write.actor, write.from ?? write.path);
  return before && { content, whole: before.whole && write.amidOtherCode !== true };
};

/** An edit of content that has changed since it was read does not make the whole of it known. */
const markChangedAsPartial = (readSet: ReadSet, { actor, targets }: CallFacts): ReadSet =>
  targets.reduce((next, { path, content }) => {
    const seen = content === undefined ? undefined : seenBy(next, actor, path);
    const hasChanged = seen?.whole === true && seen.content !== content;
    return hasChanged ? HashMap.set(next, keyOf(actor, path), { ...seen, whole: false }) : next;
  }, readSet);

export const evolve = (readSet: ReadSet, event: EventFor<"readSet">): ReadSet => {
  switch (event.type) {
    case "CallAllowed":
      return markChangedAsPartial(readSet, event.call);
    case "FileRead": {
      const before = seenBy(readSet, event.actor, event.path);
      if (before?.content === event.content && (before.whole || !event.whole)) return readSet;
      return HashMap.set(readSet, keyOf(event.actor, event.path), { content: event.content, whole: event.whole });
    }
    case "FileWritten": {
      // Adding to content that someone else changed since the read does not make that content known.
      if (event.overUnseen) return HashMap.remove(readSet, keyOf(event.actor, event.path));
      if (event.content === undefined) return readSet;
      const after = seenAfter(readSet, event, event.content);
      return after ? HashMap.set(readSet, keyOf(event.actor, event.path), after) : readSet;
    }
  }
};

/** Every file that any actor has read or written. */
export const paths = (readSet: ReadSet): Set<string> =>
  new Set(Array.from(HashMap.keys(readSet), (key) => key.slice(key.indexOf(" ") + 1)));
