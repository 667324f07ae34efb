import { posix } from "node:path";
import type { CallFacts, Target } from "../../domain/call.ts";
import { EMPTY_CONTENT } from "../../domain/digest.ts";
import { commandLine, plural } from "../../domain/text.ts";
import type { State } from "../../projections/state.ts";
import { isOutside } from "../../domain/globs.ts";
import { isInconsequential } from "../../analysis/file-names.ts";
import { knowledgeOf, seemsMadeBySession } from "../ownership.ts";
import { boundTargets, type Rule } from "./rule.ts";

/** A log, or a file that the session seems to have made. Neither its name nor its time shows that it is nobody's work. */
export const looksThrowaway = (state: State, target: Target): boolean =>
  target.how === "replace" && (seemsMadeBySession(state, target) || isInconsequential(target.path));

const needsRead = (state: State, call: CallFacts, target: Target): boolean => {
  const { found, how, content, isOutput } = target;
  if (found !== "file" || content === EMPTY_CONTENT || (how !== "replace" && how !== "edit")) return false;
  // A command that sends its output to such a file loses nothing unseen, unless git shows that it is no output.
  return call.kind !== "shell" || !looksThrowaway(state, target) || isOutput === false;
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
    const knowledge = needsRead(state, call, target) ? knowledgeOf(state, call.actor, target) : "whole";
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
