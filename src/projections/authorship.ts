import * as HashMap from "effect/HashMap";
import type { Target } from "../domain/call.ts";
import type { EventOf } from "../domain/event.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { Strings } from "../domain/primitives.ts";
import { lookup, StringMap } from "./string-map.ts";

/**
 * The contents that a file has gone through at the session's hands, oldest first. The first is what the session found
 * there, which may be anyone's work. A change by anyone or anything else ends the lineage.
 */
export type Lineage = ReadonlyArray<string>;

/** Each file's lineage, by path. It outlasts tasks. */
export const Authorship = StringMap(Strings);
export type Authorship = typeof Authorship.Type;

export const initial: Authorship = HashMap.empty();

/** Stands in a lineage where no file was there. */
const NO_FILE = "none";
/** Starts a lineage whose first write may have taken in someone else's save. */
const ANYONES = "anyone's";
/** Stands before a content that no recorded write made. The session's code most likely did, but only timing says so. */
const UNSURE = "unsure";
const MOST_LATER_CONTENTS = 15;

/** The session wrote the file from nothing, so nobody else's work is in it. */
export const startsFromNothing = (lineage: Lineage): boolean => lineage.includes(NO_FILE);

/** A process that the session started goes on writing to its log after the call has ended. */
const isOwnLog = (path: string, lineage: Lineage) => path.endsWith(".log") && startsFromNothing(lineage);

/** The lineage that ends in a file's content, with the steps that only timing speaks for. */
export const likelyLineageOf = (
  authorship: Authorship,
  { path, content = NO_FILE, seemsGenerated }: Pick<Target, "path" | "content" | "seemsGenerated">,
): Lineage => {
  const stored = lookup(authorship, path) ?? [];
  const lineage = stored.at(-1) === content || isOwnLog(path, stored) ? stored : [content];
  return seemsGenerated && lineage.length === 1 ? [NO_FILE, UNSURE, content] : lineage;
};

/** The part of it that recorded writes alone account for. Without any, that is the content alone. */
export const lineageOf = (authorship: Authorship, path: string, content?: string): Lineage => {
  const lineage = likelyLineageOf(authorship, { path, content });
  return lineage.slice(lineage.lastIndexOf(UNSURE) + 1);
};

/** The session left exactly this content, or removed the file. */
export const wasWritten = (authorship: Authorship, path: string, content: string | undefined): boolean =>
  likelyLineageOf(authorship, { path, content }).length > 1;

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
  const lineageAt = (target: Target) => likelyLineageOf(authorship, target);
  const isOwn = ({ path, content }: Target) => startsFromNothing(lineageOf(authorship, path, content));
  return targets.filter(hasFile).reduce(
    (next, target) => {
      const source = target.how === "move" ? targets.find(({ path }) => path === target.from) : undefined;
      // Other people's work stays theirs under another name.
      const carries = source !== undefined && hasFile(source) && !isOwn(source);
      return HashMap.set(next, target.path, lineageAt(carries ? source : target));
    },
    targets.reduce(carryFolder, authorship),
  );
};

/** Forgetting old contents must not make a lineage surer than it was. */
const latest = (contents: Lineage): Lineage => {
  const kept = contents.slice(-MOST_LATER_CONTENTS);
  return contents.includes(UNSURE) && !kept.includes(UNSURE) ? [UNSURE, ...kept] : kept;
};

const extended = (lineage: Lineage, content: string): Lineage => {
  const [first, ...later] = lineage;
  if (first === undefined) return [content];
  // Content that is put back is whose it was before.
  const earlier = lineage.indexOf(content);
  return earlier === -1 ? [first, ...latest(later), content] : lineage.slice(0, earlier + 1);
};

const lineageBefore = (authorship: Authorship, write: EventOf<"FileWritten">): Lineage => {
  const isNew = write.created === true && write.how !== "move";
  const lineage = lookup(authorship, write.path) ?? (isNew ? [NO_FILE] : []);
  if (write.amidOtherCode !== true || startsFromNothing(lineage)) return lineage;
  return write.isWatched ? [...lineage, UNSURE] : [ANYONES];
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
    case "FileWritten":
      return HashMap.set(authorship, event.path, extended(lineageBefore(authorship, event), event.content ?? NO_FILE));
    case "FileRewritten": {
      const lineage = likelyLineageOf(authorship, { path: event.path, content: event.before });
      return HashMap.set(authorship, event.path, extended([...lineage, UNSURE], event.content));
    }
  }
};
