import * as Effect from "effect/Effect";
import { someOf } from "../domain/text.ts";
import { findSession, type ChosenSession, type SessionQuery } from "../sessions/find.ts";
import { printLines, remark } from "./output.ts";

export const otherSessionLines = ({ others }: ChosenSession): Array<string> =>
  others.length === 0
    ? []
    : [`Other sessions may be at work or unverified: ${someOf(others)}. To name one, add --session ID.`];

/** Nothing for a session that was named, so an agent's own commands stay short. */
export const sessionLines = (session: ChosenSession): Array<string> =>
  session.how === "latest" ? [`Session ${session.id}.`, ...otherSessionLines(session)] : [];

/** JSON has the session as a field, so beside it only a doubt is told, on stderr. */
export const saySession = (session: ChosenSession, json: boolean): Effect.Effect<void> => {
  const lines = sessionLines(session);
  if (json) return session.others.length === 0 ? Effect.void : remark(lines);
  return lines.length === 0 ? Effect.void : printLines(lines);
};

/** Finds the command's session, and says which it is before anything is done to it. */
export const useSession = (wanted: SessionQuery, json = false) =>
  Effect.tap(findSession(wanted), (session) => saySession(session, json));
