import * as Effect from "effect/Effect";
import * as HashMap from "effect/HashMap";
import { isKeptInReceipt } from "../domain/event-kinds.ts";
import { chain, GENESIS } from "../ledger/chain.ts";
import { excludeReports } from "../observe/git/personal-ignores.ts";
import { declaredReports } from "../policy/by-products.ts";
import { sealedAs } from "../policy/sealable.ts";
import type { BranchProof } from "../task/branch/prove.ts";
import { excerptOf, timed } from "./excerpt.ts";
import type { ProvenFile } from "./replay.ts";
import { type SealResult, writeReceipt } from "./seal.ts";

/** Writes the receipt of a branch that has just been proven, if it can have one. */
export const sealBranch = Effect.fnUntraced(function* ({ comparison: { root }, rules, id, events, now }: BranchProof) {
  const { state, seen, verdict } = now;
  const refused: SealResult = { verdict, files: [] };
  if (sealedAs(verdict) === undefined) return refused;

  yield* excludeReports(root, declaredReports(rules.validators), { areGlobs: true });
  const kept = events.filter(isKeptInReceipt).map(timed);
  const unlisted = seen.observed.changes.flatMap(({ path, content }): Array<ProvenFile> =>
    content === undefined || seen.snapshot.has(path) ? [] : [{ path, blobs: [content] }],
  );
  return yield* writeReceipt(
    { root, id },
    {
      events: excerptOf(chain(GENESIS, kept, kept[0]?.at ?? "").head, kept),
      seen,
      verdict,
      outputs: Array.from(HashMap.values(state.evidence.byProducts)),
      unlisted,
    },
  );
});
