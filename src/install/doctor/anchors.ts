import * as Effect from "effect/Effect";
import { unwritableAnchors } from "../../ledger/anchor.ts";
import { fail } from "./finding.ts";

export const checkAnchors = Effect.fnUntraced(function* (root: string) {
  const problem = yield* unwritableAnchors(root);
  return problem ? [fail("state folder", problem.message, problem.next)] : [];
});
