import * as Effect from "effect/Effect";
import { AT_ONCE, Mirror } from "./mirror.ts";

const sessionStatus = Effect.fnUntraced(function* (session: string) {
  const { piece, at } = yield* (yield* Mirror).tip(session);
  if (piece === undefined) return [];
  const { machine, events, verdict, complete } = piece.label;
  const standing = complete ? { events, verdict } : { events: null, verdict: "partly pushed" };
  return [{ session, machine, ...standing, pushedAt: at?.toISOString() ?? "" }];
});

/** Every machine's sessions, the most recently pushed first. */
export const status = Effect.gen(function* () {
  const mirror = yield* Mirror;
  const sessions = (yield* Effect.forEach(yield* mirror.sessions, sessionStatus, AT_ONCE)).flat();
  return {
    project: mirror.project,
    sessions: sessions.sort((one, other) => other.pushedAt.localeCompare(one.pushedAt)),
  };
});
