import * as Effect from "effect/Effect";
import { plural } from "../domain/text.ts";
import { compare } from "./compare.ts";
import { damagedMirror, faultOf, type Finding } from "./finding.ts";
import { chosenFrom, localSessions, originOf, readLocalCopy } from "./local-copy.ts";
import { AT_ONCE, Mirror } from "./mirror.ts";

/** It compares the stored bytes, and trusts no digest that a pusher wrote. */
const verifySession = Effect.fnUntraced(function* (session: string) {
  const mirror = yield* Mirror;
  const { chains, isWhole } = yield* mirror.read(session, yield* mirror.tip(session));
  if (!isWhole) return damagedMirror(session);
  const local = yield* readLocalCopy({ root: mirror.root, id: session });
  const comparison = compare(local.bytes, chains);
  if (comparison.kind !== "extends" || local.damage) return faultOf(session, local, comparison);

  const isNew = comparison.from === 0;
  const replaced = chains.length - (isNew ? 0 : 1);
  const history = replaced > 0 ? `; repaired, and the mirror keeps ${plural(replaced, "earlier chain")}` : "";
  const found = (state: Finding["state"], detail: string): Finding => ({
    session,
    state,
    ok: true,
    detail: detail + history,
  });
  if (isNew) return found("unmirrored", "not pushed yet");
  if (comparison.from < comparison.chain.length)
    return found("ahead", "it extends the mirror with lines not pushed yet");
  return found("mirrored", plural(local.summary.events, "event"));
});

/** A session that has no ledger here is another workspace's, unless it was pushed from this one. */
const checkAbsent = Effect.fnUntraced(function* (session: string) {
  const mirror = yield* Mirror;
  const label = (yield* mirror.tip(session)).piece?.label;
  const { machine, workspace } = originOf(mirror.root);
  if (label?.machine !== machine || label.workspace !== workspace) return undefined;
  const detail = "it was pushed from this workspace, and its ledger is not here now";
  return { session, state: "gone", ok: false, detail } satisfies Finding;
});

export const verify = Effect.fnUntraced(function* (named: string | undefined, ignoreGone: boolean) {
  const mirror = yield* Mirror;
  const here = new Set(yield* localSessions(mirror.root));
  const sessions = yield* chosenFrom([...new Set([...here, ...(ignoreGone ? [] : yield* mirror.sessions)])], named);
  const check = (session: string) => (here.has(session) ? verifySession(session) : checkAbsent(session));
  const findings: ReadonlyArray<Finding | undefined> = yield* Effect.forEach(sessions, check, AT_ONCE);
  return findings.filter((finding) => finding !== undefined);
});
