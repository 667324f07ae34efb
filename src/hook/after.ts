import * as Effect from "effect/Effect";
import { runsCommandThat } from "../domain/commands.ts";
import type { CallFacts } from "../domain/call.ts";
import type { Draft } from "../domain/event.ts";
import type { Moment } from "../domain/hook.ts";
import { knowledgeOf } from "../policy/ownership.ts";
import { touchesOwnPath } from "../policy/rules/protected.ts";
import { isTwin } from "../projections/deliveries.ts";
import { find } from "../projections/open-calls.ts";
import { inspect } from "../observe/tree/content.ts";
import { absolutePath } from "../domain/paths.ts";
import { observeHookCall, record, type SessionHook, SILENT } from "./session-hook.ts";

type After = Extract<Moment, { readonly type: "after" }>;

const contentAt = ({ site }: SessionHook, path: string) => inspect(absolutePath(path, site.root, site.home));

/** A line that failed in one of its commands still showed what the others printed. A lone `grep` that found nothing did not. */
const showedNothing = ({ programs, exitOneIsAnswer }: CallFacts, { outcome }: After): boolean => {
  if (outcome !== "failed") return outcome === "cancelled";
  return programs === undefined || (exitOneIsAnswer === true && programs.filter((name) => name !== "cd").length === 1);
};

/** An access with no `whole` used the file without showing it. */
const readsOf = Effect.fnUntraced(function* (inSession: SessionHook, call: CallFacts, moment: After) {
  const drafts: Array<Draft> = [];
  for (const { path, op, whole, zone } of showedNothing(call, moment) ? [] : call.accesses) {
    const content =
      op === "read" && whole !== undefined && zone !== "free" && (yield* contentAt(inSession, path)).content;
    // Only the after-hook knows whether the host cut the read short.
    if (content)
      drafts.push({
        type: "FileRead",
        actor: call.actor,
        path,
        content,
        whole: moment.call.reads?.[0]?.whole ?? whole,
      });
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
    drafts.push({
      type: "FileWritten",
      actor: call.actor,
      path,
      how,
      from,
      content,
      created: found === "nothing" || undefined,
      overUnseen: overUnseen || undefined,
      amidOtherCode: (call.opaque && !unchanged) || undefined,
    });
  }
  return drafts;
});

export const after = Effect.fnUntraced(function* (inSession: SessionHook, moment: After) {
  const { adapter, hook, session, state, payload } = inSession;
  const { actor } = hook;
  const { call: sent, outcome, exitCode } = moment;
  const open = inSession.damage ? undefined : find(state.openCalls, { actor, id: sent.id });
  const call = open ?? (yield* observeHookCall(inSession, sent));

  if (inSession.damage) {
    // The person agreed to it, or no after-hook would have come, and a sandboxed `repair` cannot move the anchor.
    if (outcome !== "cancelled" && runsCommandThat("repairs", call)) {
      const { repair } = yield* Effect.promise(() => import("../sessions/repair.ts"));
      yield* repair({ ...session, host: adapter.id });
    }
    return SILENT;
  }
  const effects = [...(yield* writesOf(inSession, call, moment)), ...(yield* readsOf(inSession, call, moment))];
  yield* record(inSession, (newest) => {
    const unpaired = find(newest.openCalls, call) === undefined ? call : undefined;
    const finished: Draft = { type: "CallFinished", actor, id: sent.id, outcome, exitCode, call: unpaired, payload };
    return { drafts: isTwin(newest.deliveries, finished) ? [] : [...effects, finished], result: undefined };
  });
  return SILENT;
});
