import * as HashMap from "effect/HashMap";
import * as Schema from "effect/Schema";
import type { CallFacts, Target } from "../domain/call.ts";
import type { EventOf } from "../domain/event.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { OptionalString } from "../domain/primitives.ts";
import { lookup, StringMap } from "./string-map.ts";

const SeenContent = Schema.Struct({
  content: Schema.String,
  /** The actor saw all of that content. */
  whole: Schema.Boolean,
  /** What the actor's watched commands have since made of it. */
  shiftedTo: OptionalString,
});
type SeenContent = typeof SeenContent.Type;

/** For each actor and file, the content that the actor has seen or written. */
export const ReadSet = StringMap(SeenContent);
export type ReadSet = typeof ReadSet.Type;

export const initial: ReadSet = HashMap.empty();

const keyOf = (actor: string, path: string) => `${actor} ${path}`;

export const seenBy = (readSet: ReadSet, actor: string, path: string): SeenContent | undefined =>
  lookup(readSet, keyOf(actor, path));

/** By path, the content that each file which an actor knows should have now. */
export const expectedBy = (readSet: ReadSet, actor: string): Map<string, string> => {
  const prefix = keyOf(actor, "");
  const known = HashMap.toEntries(readSet).filter(([key]) => key.startsWith(prefix));
  return new Map(known.map(([key, { content, shiftedTo }]) => [key.slice(prefix.length), shiftedTo ?? content]));
};

/** What is known of a folder's files holds for them in the place that it is moved or copied to. */
const carryFolder = (readSet: ReadSet, { path, from, folder }: Target): ReadSet => {
  if (from === undefined || !folder) return readSet;
  return HashMap.reduce(readSet, readSet, (next, seen, key) => {
    const actor = key.slice(0, key.indexOf(" "));
    const source = keyOf(actor, `${from}/`);
    return key.startsWith(source) ? HashMap.set(next, keyOf(actor, `${path}/${key.slice(source.length)}`), seen) : next;
  });
};

const rewrite = (readSet: ReadSet, { actor, path, before, content, cause }: EventOf<"FileRewritten">): ReadSet => {
  const seen = seenBy(readSet, actor, path);
  // Someone else's earlier change stays unread.
  if (seen === undefined || (seen.shiftedTo ?? seen.content) !== before) return readSet;
  const after = cause === "layout" ? { content, whole: seen.whole } : { ...seen, shiftedTo: content };
  return HashMap.set(readSet, keyOf(actor, path), after);
};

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
      return event.call.targets.reduce(carryFolder, markChangedAsPartial(readSet, event.call));
    case "FileRewritten":
      return rewrite(readSet, event);
    case "FileRead": {
      const before = seenBy(readSet, event.actor, event.path);
      const whole = event.whole || (before?.content === event.content && before.whole);
      return HashMap.set(readSet, keyOf(event.actor, event.path), { content: event.content, whole });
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
