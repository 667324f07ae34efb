import * as HashMap from "effect/HashMap";
import type { Target } from "../domain/call.ts";
import type { Event } from "../domain/event.ts";
import type { Change } from "../domain/verdict.ts";
import { lookup } from "./lookup.ts";

/** A path that one of the session's calls named as its target. */
export interface Named {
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
export interface Scope {
  readonly named: HashMap.HashMap<string, Named>;
  /** The changes as they were last seen. A later ctime does not move the same content to another owner. */
  readonly attributed: ReadonlyArray<Change>;
}

export const initial: Scope = { named: HashMap.empty(), attributed: [] };

export const namedAs = (scope: Scope, path: string): Named | undefined => lookup(scope.named, path);

const UNSEEN = {
  first: undefined,
  last: undefined,
  written: false,
  byRun: false,
  conflicted: false,
  folder: false,
};

const name = (scope: Scope, path: string, named: Named): Scope => ({
  named: HashMap.set(scope.named, path, named),
  attributed: scope.attributed,
});

const nameTarget = (scope: Scope, target: Target, seq: number): Scope => {
  if (target.zone !== "workspace" || (target.found === "folder" && target.how !== "delete")) return scope;
  const { content } = target;
  const earlier = namedAs(scope, target.path);
  const before = earlier?.byRun === false ? earlier : { ...UNSEEN, first: content, last: content };
  return name(scope, target.path, {
    ...before,
    seq,
    byRun: false,
    conflicted: before.conflicted || target.conflicted === true,
    folder: target.found === "folder",
  });
};

const nameAll = (scope: Scope, paths: ReadonlyArray<string>, seq: number): Scope =>
  paths.reduce((next, path) => (namedAs(next, path) ? next : name(next, path, { ...UNSEEN, seq, byRun: true })), scope);

export const evolve = (scope: Scope, event: Event): Scope => {
  switch (event.type) {
    case "CallAllowed": {
      const { targets, changesByOthers } = event.call;
      const noted = changesByOthers ? { ...scope, attributed: [...scope.attributed, ...changesByOthers] } : scope;
      return targets.reduce((next, target) => nameTarget(next, target, event.seq), noted);
    }
    case "FileWritten":
      return name(scope, event.path, {
        ...(namedAs(scope, event.path) ?? UNSEEN),
        seq: event.seq,
        last: event.content,
        written: true,
        byRun: false,
      });
    case "ValidatorRan":
      return nameAll(scope, event.disturbed ?? [], event.seq);
    case "ReproRan":
      // A reproducer is the agent's own command, so what it leaves behind is the agent's too.
      return nameAll(scope, [...(event.disturbed ?? []), ...(event.byProducts ?? [])], event.seq);
    case "VerdictReached":
      return { named: scope.named, attributed: event.observed.changes };
    case "TaskStarted":
      return event.inherits ? scope : initial;
    default:
      return scope;
  }
};
