import type * as Effect from "effect/Effect";
import type { Validator } from "../domain/contract.ts";
import type { DraftOf } from "../domain/event.ts";

export type ProveProgress =
  | { readonly type: "running" | "trying"; readonly validator: Validator }
  | { readonly type: "ran"; readonly run: DraftOf<"ValidatorRan">; readonly tail: string }
  | { readonly type: "tried"; readonly validator: Validator; readonly finding: string }
  /** `what` completes "Trying …". */
  | { readonly type: "trial"; readonly what: string };

export type OnProgress = (progress: ProveProgress) => Effect.Effect<void>;
