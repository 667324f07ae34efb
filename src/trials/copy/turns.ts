import * as Effect from "effect/Effect";
import { setImmediate as afterWaitingEvents } from "node:timers/promises";
import { attempt } from "../../platform/files.ts";

const TURN_MS = 15;

/**
 * Empties a stack, which `work` may add to, with blocking calls. Between turns a suite's output is read and a signal is
 * acted on.
 */
export const inTurns = Effect.fnUntraced(function* <Item>(
  root: string,
  stack: Array<Item>,
  work: (item: Item) => void,
) {
  const turn = () => {
    const end = performance.now() + TURN_MS;
    for (let item = stack.pop(); item !== undefined; item = stack.pop()) {
      work(item);
      if (performance.now() > end) return;
    }
  };
  while (stack.length > 0) {
    yield* attempt("copy", root, turn);
    yield* Effect.promise(() => afterWaitingEvents());
  }
});
