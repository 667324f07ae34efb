import * as Effect from "effect/Effect";
import type { Validator } from "../domain/contract.ts";
import type { DraftOf } from "../domain/event.ts";

export type ProveProgress =
  /** `testsDone` reads how far the run is, where its output tells. */
  | { readonly type: "running"; readonly validator: Validator; readonly testsDone: () => number }
  | { readonly type: "trying"; readonly validator: Validator }
  | {
      readonly type: "ran";
      readonly run: DraftOf<"ValidatorRan">;
      readonly tail: string;
      /** What was left out of the inherited variables. */
      readonly dropped?: ReadonlyArray<string>;
    }
  | { readonly type: "tried"; readonly validator: Validator; readonly finding: string }
  /** `what` completes "Trying …". */
  | { readonly type: "trial"; readonly what: string }
  /** A second has gone by, or all the work is over. */
  | { readonly type: "tick" | "done" };

export type OnProgress = (progress: ProveProgress) => Effect.Effect<void>;

/** Sends a tick each second until the scope closes, so that a long run can show that it is at work. */
export const keepTicking = Effect.fnUntraced(function* (onProgress: OnProgress) {
  yield* Effect.addFinalizer(() => onProgress({ type: "done" }));
  const tick = Effect.delay(
    Effect.suspend(() => onProgress({ type: "tick" })),
    "1 second",
  );
  yield* Effect.forkScoped(Effect.forever(tick));
});
