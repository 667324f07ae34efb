import * as HashMap from "effect/HashMap";
import type { Target } from "../domain/call.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { Strings } from "../domain/primitives.ts";
import { lookup, StringMap } from "./string-map.ts";

/**
 * The contents that a file has gone through by the session's recorded writes alone, oldest first. The first is what the
 * session found there, which may be anyone's work. A change by anyone or anything else ends the lineage.
 */
export type Lineage = ReadonlyArray<string>;

/** Each file's lineage, by path. It outlasts tasks, and timing has no part in it. */
export const Authorship = StringMap(Strings);
export type Authorship = typeof Authorship.Type;

export const initial: Authorship = HashMap.empty();

/** Stands in a lineage where no file was there. */
const NO_FILE = "none";
/** Starts a lineage whose first write may have taken in someone else's save. */
const ANYONES = "anyone's";
const MOST_LATER_CONTENTS = 15;

/** The session wrote the file from nothing, so nobody else's work is in it. */
export const startsFromNothing = (lineage: Lineage): boolean => lineage.includes(NO_FILE);

/** A process that the session started goes on writing to its log after the call has ended. */
const isOwnLog = (path: string, lineage: Lineage) => path.endsWith(".log") && startsFromNothing(lineage);

/** The lineage that ends in this content. Without recorded writes, that is the content alone. */
export const lineageOf = (authorship: Authorship, path: string, content: string = NO_FILE): Lineage => {
  const lineage = lookup(authorship, path);
  return lineage && (lineage.at(-1) === content || isOwnLog(path, lineage)) ? lineage : [content];
};

/** A recorded write of the session's left exactly this content, or removed the file. */
export const wasWritten = (authorship: Authorship, path: string, content: string | undefined): boolean =>
  lineageOf(authorship, path, content).length > 1;

const hasFile = ({ zone, found }: Target) => (zone === "workspace" || zone === "outside") && found !== "folder";

/** The files of a folder keep their lineages when it is moved or copied. */
const carryFolder = (authorship: Authorship, { path, from, folder }: Target): Authorship => {
  if (from === undefined || !folder) return authorship;
  const inside = HashMap.filter(authorship, (_, file) => file.startsWith(`${from}/`));
  return HashMap.reduce(inside, authorship, (next, lineage, file) =>
    HashMap.set(next, path + file.slice(from.length), lineage),
  );
};

const beginWrites = (authorship: Authorship, targets: ReadonlyArray<Target>): Authorship => {
  const lineageAt = ({ path, content }: Target) => lineageOf(authorship, path, content);
  return targets.filter(hasFile).reduce(
    (next, target) => {
      const source = target.how === "move" ? targets.find(({ path }) => path === target.from) : undefined;
      // Other people's work stays theirs under another name.
      const carries = source !== undefined && hasFile(source) && !startsFromNothing(lineageAt(source));
      return HashMap.set(next, target.path, lineageAt(carries ? source : target));
    },
    targets.reduce(carryFolder, authorship),
  );
};

const extended = (lineage: Lineage, content: string): Lineage => {
  const [first, ...later] = lineage;
  if (first === undefined) return [content];
  // Content that is put back is whose it was before.
  const earlier = lineage.indexOf(content);
  return earlier === -1 ? [first, ...later.slice(-MOST_LATER_CONTENTS), content] : lineage.slice(0, earlier + 1);
};

export const evolve = (authorship: Authorship, event: EventFor<"authorship">): Authorship => {
  switch (event.type) {
    case "CallAllowed":
      return beginWrites(authorship, event.call.targets);
    case "CallAsked":
      // The person may save any of these while the question is on screen.
      return HashMap.removeMany(
        authorship,
        event.call.targets.map(({ path }) => path),
      );
    case "FileWritten": {
      const isNew = event.created === true && event.how !== "move";
      const lineage = lookup(authorship, event.path) ?? (isNew ? [NO_FILE] : []);
      const isInDoubt = event.amidOtherCode === true && !startsFromNothing(lineage);
      return HashMap.set(authorship, event.path, extended(isInDoubt ? [ANYONES] : lineage, event.content ?? NO_FILE));
    }
  }
};
