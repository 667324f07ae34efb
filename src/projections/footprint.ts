import * as HashMap from "effect/HashMap";
import type { Target } from "../domain/call.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import type { Change } from "../domain/verdict.ts";
import { lookup } from "./string-map.ts";

/** A path that one of the session's calls named as its target. */
export interface NamedPath {
  /** The newest event that named it. */
  readonly seq: number;
  /** Its content before the session first named it. */
  readonly first: string | undefined;
  /** Its content after the session last wrote it. */
  readonly last: string | undefined;
  /** An after-hook showed that a write took place. */
  readonly written: boolean;
  /** No call named it: it changed while a validator ran. */
  readonly byRun: boolean;
  readonly conflicted: boolean;
  readonly folder: boolean;
}

/** What the session is known to have changed. */
export interface Footprint {
  readonly named: HashMap.HashMap<string, NamedPath>;
  /** The changes as they were last seen. A later ctime does not move the same content to another owner. */
  readonly attributed: ReadonlyArray<Change>;
}

export const initial: Footprint = { named: HashMap.empty(), attributed: [] };

export const namedAs = (footprint: Footprint, path: string): NamedPath | undefined => lookup(footprint.named, path);

const UNSEEN = {
  first: undefined,
  last: undefined,
  written: false,
  byRun: false,
  conflicted: false,
  folder: false,
};

const name = (footprint: Footprint, path: string, named: NamedPath): Footprint => ({
  named: HashMap.set(footprint.named, path, named),
  attributed: footprint.attributed,
});

const nameTarget = (footprint: Footprint, target: Target, seq: number): Footprint => {
  if (target.zone !== "workspace" || (target.found === "folder" && target.how !== "delete")) return footprint;
  const { content } = target;
  const earlier = namedAs(footprint, target.path);
  const before = earlier?.byRun === false ? earlier : { ...UNSEEN, first: content, last: content };
  return name(footprint, target.path, {
    ...before,
    seq,
    byRun: false,
    conflicted: before.conflicted || target.conflicted === true,
    folder: target.found === "folder",
  });
};

const nameAll = (footprint: Footprint, paths: ReadonlyArray<string>, seq: number): Footprint =>
  paths.reduce(
    (next, path) => (namedAs(next, path) ? next : name(next, path, { ...UNSEEN, seq, byRun: true })),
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
    case "FileWritten":
      return name(footprint, event.path, {
        ...(namedAs(footprint, event.path) ?? UNSEEN),
        seq: event.seq,
        last: event.content,
        written: true,
        byRun: false,
      });
    case "ValidatorRan":
      return nameAll(footprint, event.disturbed ?? [], event.seq);
    case "ReproRan":
      // A reproducer is the agent's own command, so what it leaves behind is the agent's too.
      return nameAll(footprint, [...(event.disturbed ?? []), ...(event.byProducts ?? [])], event.seq);
    case "VerdictReached":
      return { named: footprint.named, attributed: event.observed.changes };
    case "TaskStarted":
      return event.inherits ? footprint : initial;
  }
};
