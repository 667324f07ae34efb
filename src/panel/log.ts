import * as Clock from "effect/Clock";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Stream from "effect/Stream";
import * as SubscriptionRef from "effect/SubscriptionRef";
import type { ExternalError } from "../domain/problem.ts";
import { applyEntry, type Board, versionedTask, outcomeOf } from "./protocol/board.ts";
import { decide, type Message } from "./protocol/decide.ts";
import type { TaskEvents } from "./protocol/events.ts";

/** Where the panel's events live: in this process, or in JetStream. */
export class PanelLog extends Context.Service<
  PanelLog,
  {
    readonly board: SubscriptionRef.SubscriptionRef<Board>;
    /** Appends unless the task has moved past `version`. */
    readonly append: (task: string, version: number, events: TaskEvents) => Effect.Effect<void, ExternalError>;
  }
>()("gravitas/PanelLog") {}

export const memoryLog = Effect.fnUntraced(function* (initial: Board) {
  const board = yield* SubscriptionRef.make(initial);
  return PanelLog.of({
    board,
    append: (task, version, events) =>
      SubscriptionRef.update(board, (current) =>
        versionedTask(current, task).version === version ? applyEntry(current, { task, events }, version + 1) : current,
      ),
  });
});

/** Waits until the board shows what `find` looks for. */
const awaitBoard = Effect.fnUntraced(function* <A>(find: (board: Board) => A | undefined) {
  const { board } = yield* PanelLog;
  const found = SubscriptionRef.changes(board).pipe(
    Stream.map(find),
    Stream.filter((value) => value !== undefined),
  );
  return yield* Effect.flatMap(
    Stream.runHead(found),
    Option.match({ onNone: () => Effect.never, onSome: Effect.succeed }),
  );
});

/** An append may lose to another member's, which an election then drops. The board would never move. */
const DECIDE_AGAIN_AFTER = "2 seconds";

/** Decides and appends until the message has no more effect: it is in the log, or events have overtaken it. */
export const send = Effect.fnUntraced(function* (id: string, message: Message) {
  const log = yield* PanelLog;
  while (true) {
    const board = yield* SubscriptionRef.get(log.board);
    const { task, version } = versionedTask(board, id);
    const events = decide(task, message, { now: yield* Clock.currentTimeMillis, reputations: board.reputations });
    if (events.length === 0) return;
    yield* log.append(id, version, events);
    const moved = awaitBoard((later) => versionedTask(later, id).version > version || undefined);
    yield* Effect.timeoutOption(moved, DECIDE_AGAIN_AFTER);
  }
});

export const awaitOutcome = (id: string) => awaitBoard((board) => outcomeOf(board, id));
