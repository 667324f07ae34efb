import * as HashMap from "effect/HashMap";
import * as Schema from "effect/Schema";
import type { Target } from "../domain/call.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { OptionalString } from "../domain/primitives.ts";
import { Change } from "../domain/verdict.ts";
import { lookup, StringMap } from "./string-map.ts";

/** A path that one of the session's calls named as its target. */
const NamedPath = Schema.Struct({
  /** The newest event that named it. */
  seq: Schema.Number,
  /** Its content before the session first named it. */
  first: OptionalString,
  /** Its content after the session last wrote it. */
  last: OptionalString,
  /** An after-hook showed that a write took place. */
  written: Schema.Boolean,
  /** No call named it: it changed while a validator ran. */
  byRun: Schema.Boolean,
  conflicted: Schema.Boolean,
  folder: Schema.Boolean,
});
export type NamedPath = typeof NamedPath.Type;

/** What the session is known to have changed during the task. */
export const Footprint = Schema.Struct({
  named: StringMap(NamedPath),
  /** The changes as they were last seen, with their owners. A later ctime does not give the same content a new owner. */
  attributed: Schema.Array(Change),
});
export type Footprint = typeof Footprint.Type;

export const initial: Footprint = { named: HashMap.empty(), attributed: [] };

export const namedAs = (footprint: Footprint, path: string): NamedPath | undefined => lookup(footprint.named, path);

const UNTOUCHED: Omit<NamedPath, "seq"> = { written: false, byRun: false, conflicted: false, folder: false };

const name = (footprint: Footprint, path: string, named: NamedPath): Footprint => ({
  named: HashMap.set(footprint.named, path, named),
  attributed: footprint.attributed,
});

const nameTarget = (footprint: Footprint, target: Target, seq: number): Footprint => {
  if (target.zone !== "workspace" || (target.found === "folder" && target.how !== "delete")) return footprint;
  const named = namedAs(footprint, target.path);
  const before = named?.byRun ? undefined : named;
  return name(footprint, target.path, {
    seq,
    first: before ? before.first : target.content,
    last: before ? before.last : target.content,
    written: before?.written === true,
    byRun: false,
    conflicted: before?.conflicted === true || target.conflicted === true,
    folder: target.found === "folder",
  });
};

const nameAsByRun = (footprint: Footprint, paths: ReadonlyArray<string>, seq: number): Footprint =>
  paths.reduce(
    (next, path) => (namedAs(next, path) ? next : name(next, path, { ...UNTOUCHED, seq, byRun: true })),
    footprint,
  );

export const evolve = (footprint: Footprint, event: EventFor<"footprint">): Footprint => {
  switch (event.type) {
    case "CallAllowed": {
      const { targets, changesByOthers } = event.call;
      const noted = changesByOthers
        ? { ...footprint, attributed: [...footprint.attributed, ...changesByOthers] }
        : footprint;
      return targets.reduce((next, target) => nameTarget(next, target, event.seq), noted);
    }
    case "FileWritten": {
      const { seq, path, content: last } = event;
      const { first, conflicted, folder } = namedAs(footprint, path) ?? UNTOUCHED;
      return name(footprint, path, { seq, first, last, written: true, byRun: false, conflicted, folder });
    }
    case "ValidatorRan":
      return nameAsByRun(footprint, event.disturbed ?? [], event.seq);
    case "ReproRan":
      // A reproducer is the agent's own command, so what it leaves behind is the agent's too.
      return nameAsByRun(footprint, [...(event.disturbed ?? []), ...(event.byProducts ?? [])], event.seq);
    case "VerdictReached":
      return { named: footprint.named, attributed: event.observed.changes };
    case "TaskStarted":
      return event.inherits ? footprint : initial;
  }
};
