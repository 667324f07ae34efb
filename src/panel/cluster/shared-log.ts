import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import * as SubscriptionRef from "effect/SubscriptionRef";
import { mayPass } from "../../mirror/connection.ts";
import type { JetStream } from "../../mirror/jetstream.ts";
import { PanelLog } from "../log.ts";
import { applyEntry, emptyBoard } from "../protocol/board.ts";
import { LogEntry } from "../protocol/events.ts";
import { decoded, type Subjects } from "./messaging.ts";

const POLL_INTERVAL = "100 millis";

/**
 * The panel's log in JetStream, where each task has a subject. An append names the entry that it follows, so of two
 * members that decide on one state only one succeeds, even if both believe that they lead.
 */
export const sharedLog = Effect.fnUntraced(function* (stream: JetStream, subjects: Subjects, filter: string) {
  const board = yield* SubscriptionRef.make(emptyBoard);
  let position = 0;

  const catchUp = Effect.suspend(() =>
    Stream.runForEach(stream.after(filter, position), (message) => {
      const entry = decoded(LogEntry, message);
      position = message.seq;
      return entry ? SubscriptionRef.update(board, (current) => applyEntry(current, entry, message.seq)) : Effect.void;
    }),
  );
  // Acting before the past is replayed would call a model about tasks that have ended.
  yield* catchUp;

  return {
    log: PanelLog.of({
      board,
      append: (task, version, events) =>
        Effect.asVoid(stream.append(subjects.task(task), version, JSON.stringify({ task, events } satisfies LogEntry))),
    }),
    /** Keeps the board current for as long as it runs. */
    follow: catchUp.pipe(
      Effect.catchIf(mayPass, ({ message }) => Effect.logWarning(message)),
      Effect.delay(POLL_INTERVAL),
      Effect.forever,
    ),
  };
});

export const declareRoster = Effect.fnUntraced(function* (
  stream: JetStream,
  subjects: Subjects,
  roster: ReadonlyArray<string>,
) {
  const entry = JSON.stringify({ roster: roster.toSorted() } satisfies LogEntry);
  const newest = yield* stream.last(subjects.roster);
  // Losing to an agent that declares at the same moment is as if that one had started just after.
  if (newest?.string() !== entry) yield* stream.append(subjects.roster, newest?.seq ?? 0, entry);
});
