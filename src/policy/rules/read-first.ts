import { posix } from "node:path";
import type { CallFacts, Target } from "../../domain/call.ts";
import { EMPTY_CONTENT } from "../../domain/digest.ts";
import { commandLine, plural } from "../../domain/text.ts";
import { seenBy } from "../../projections/read-set.ts";
import type { State } from "../../projections/state.ts";
import * as Windows from "../../projections/windows.ts";
import { isOutside } from "../../domain/globs.ts";
import { isInconsequential } from "../../analysis/file-names.ts";
import { boundTargets, type Rule } from "./rule.ts";

/** `shifted`: it was read, and then changed while one of the actor's own commands ran, as a formatter changes it. */
type Knowledge = "whole" | "part" | "shifted" | "outdated" | "none";

/** What an actor knows of a target's present content. */
export const knowledgeOf = (state: State, actor: string, { path, content, changedAt }: Target): Knowledge => {
  const seen = seenBy(state.readSet, actor, path);
  if (seen === undefined) return "none";
  if (seen.content === content) return seen.whole ? "whole" : "part";
  return changedAt !== undefined && Windows.mayHaveWrittenAt(state.windows, changedAt, actor) ? "shifted" : "outdated";
};

const needsRead = ({ found, how, content, path, madeBySession, precious }: Target, call: CallFacts): boolean => {
  const replaces = how === "replace";
  if (found !== "file" || content === EMPTY_CONTENT || !(replaces || how === "edit")) return false;
  // A command that sends its output to a log, or to a file that the session made, loses nothing unseen.
  return !(replaces && call.kind === "shell" && !precious && (madeBySession || isInconsequential(path)));
};

const fromCwd = ({ cwd = "." }: CallFacts, path: string): string => {
  const relative = isOutside(path) || isOutside(cwd) ? path : posix.relative(`/${cwd}`, `/${path}`);
  return relative.startsWith("-") ? `./${relative}` : relative;
};

const REASONS = {
  none: (path: string) => `${path} has not been read.`,
  outdated: (path: string) => `${path} has changed since it was read.`,
  shifted: (path: string) => `${path} has changed since it was read, and this replaces all of it.`,
  part: (path: string) => `Only part of ${path} was read, and this replaces all of it.`,
};

const MOST_NAMED = 50;

/** One refusal names every file, so that one read lifts it. */
export const readFirstRule: Rule = ({ call, state }) => {
  const unread = boundTargets(call).flatMap((target) => {
    const knowledge = needsRead(target, call) ? knowledgeOf(state, call.actor, target) : "whole";
    // An edit leaves the rest of the file alone, and that may hold a save that the person made during a command.
    const isEnough = target.how === "edit" && (knowledge === "part" || knowledge === "shifted");
    if (knowledge === "whole" || isEnough) return [];
    return [{ target, reason: REASONS[knowledge](target.path) }];
  });
  const [first, ...others] = unread;
  if (first === undefined) return undefined;
  const paths = unread.slice(0, MOST_NAMED).map(({ target }) => fromCwd(call, target.path));
  const isSweep = others.length > 0 && unread.every(({ target }) => target.how === "edit");
  const read = commandLine([...(isSweep ? ["head", "-n", "40"] : ["cat"]), ...paths]);
  const also = others.length === 0 ? "" : ` The call also needs a read of ${plural(others.length, "other file")}.`;
  return {
    answer: "deny",
    rule: "read-first",
    reason: first.reason + also,
    next: `Read ${others.length === 0 ? "it" : "them"}, then try again. For example, run: ${read}`,
  };
};
