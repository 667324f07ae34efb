// What a finished call showed to the agent, and what it wrote.
import * as Effect from "effect/Effect";
import type { CallFacts } from "../domain/call.ts";
import type { Draft } from "../domain/event.ts";
import type { After } from "../domain/hook.ts";
import { absolutePath } from "../domain/paths.ts";
import { inspect } from "../observe/tree/content.ts";
import { knowledgeOf } from "../policy/ownership.ts";
import { touchesOwnPath } from "../policy/rules/protected.ts";
import { wordingAt } from "./reformatting.ts";
import type { SessionHook } from "./session-hook.ts";

const contentAt = ({ site }: SessionHook, path: string) => inspect(absolutePath(path, site.root, site.home));

/** A line that failed in one of its commands still showed what the others printed. A lone `grep` that found nothing did not. */
const showedNothing = ({ programs, exitOneIsAnswer }: CallFacts, { outcome }: After): boolean => {
  if (outcome !== "failed") return outcome === "cancelled";
  return programs === undefined || (exitOneIsAnswer === true && programs.filter((name) => name !== "cd").length === 1);
};

/** An access with no `whole` used the file without showing it. Only the after-hook knows whether the host cut a read short. */
const shownOutright = ({ accesses }: CallFacts, { call }: After) =>
  accesses.flatMap(({ path, zone, op, whole }) =>
    op === "read" && whole !== undefined ? [{ path, zone, whole: call.reads?.[0]?.whole ?? whole }] : [],
  );

const shownBySearch = Effect.fnUntraced(function* ({ site, state }: SessionHook, { call, output }: After) {
  const { filesMatched } = yield* Effect.promise(() => import("../observe/call/matches.ts"));
  const files = yield* filesMatched(site, call, output, state.inForce.settings);
  return files.map(({ path, zone }) => ({ path, zone, whole: false }));
});

const readsOf = Effect.fnUntraced(function* (inSession: SessionHook, call: CallFacts, moment: After) {
  const drafts: Array<Draft> = [];
  if (showedNothing(call, moment)) return drafts;
  const matched = call.showsMatches ? yield* shownBySearch(inSession, moment) : [];
  for (const { path, zone, whole } of [...shownOutright(call, moment), ...matched]) {
    const content = zone !== "free" && (yield* contentAt(inSession, path)).content;
    if (content) drafts.push({ type: "FileRead", actor: call.actor, path, content, whole });
  }
  return drafts;
});

const writesOf = Effect.fnUntraced(function* (inSession: SessionHook, call: CallFacts, { outcome }: After) {
  const drafts: Array<Draft> = [];
  // What is there after a call that was cancelled, or a file tool that failed, may be anyone's.
  if (outcome === "cancelled" || (outcome === "failed" && call.kind === "write" && call.targets.length === 1))
    return drafts;
  for (const target of call.targets.filter((each) => each.zone !== "free" && !touchesOwnPath(each))) {
    const { path, how, from, found } = target;
    const { stats, content } = yield* contentAt(inSession, path);
    const unchanged = content === target.content && (stats === undefined) === (found === "nothing");
    if (stats?.isDirectory() || (unchanged && (outcome !== "ok" || stats === undefined))) continue;
    const overUnseen =
      found === "file" && how !== "replace" && knowledgeOf(inSession.state, call.actor, target) === "outdated";
    const amidOtherCode = call.opaque === true && !unchanged;
    drafts.push({
      type: "FileWritten",
      actor: call.actor,
      path,
      how,
      from,
      content,
      created: found === "nothing" || undefined,
      overUnseen: overUnseen || undefined,
      amidOtherCode: amidOtherCode || undefined,
      isWatched: (amidOtherCode && call.watch !== undefined && call.watch.runs !== "commit") || undefined,
      wording: call.kind === "write" ? yield* wordingAt(inSession.site, path, stats) : undefined,
    });
  }
  return drafts;
});

const rewritesOf = Effect.fnUntraced(function* ({ site, state }: SessionHook, call: CallFacts, { outcome }: After) {
  if (call.watch === undefined || outcome === "cancelled") return [];
  const { rewrittenDuring } = yield* Effect.promise(() => import("../observe/call/watch.ts"));
  const files = yield* rewrittenDuring(site, state, call, call.watch);
  return files.map((file): Draft => ({ type: "FileRewritten", actor: call.actor, ...file, cause: "command" }));
});

export const effectsOf = Effect.fnUntraced(function* (inSession: SessionHook, call: CallFacts, moment: After) {
  return [
    ...(yield* writesOf(inSession, call, moment)),
    ...(yield* rewritesOf(inSession, call, moment)),
    ...(yield* readsOf(inSession, call, moment)),
  ];
});
