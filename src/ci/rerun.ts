// `verify-chain --rerun`: the proof of `prove --base`, held to the commits and to the base's config.
import * as Effect from "effect/Effect";
import type { DraftOf } from "../domain/event.ts";
import { Refusal } from "../domain/problem.ts";
import { commandLine, someOf } from "../domain/text.ts";
import type { Gap } from "../domain/verdict.ts";
import type { BranchComparison, GitChange } from "../observe/git/branch.ts";
import { adviseOn } from "../task/branch/advice.ts";
import { proveBranch } from "../task/branch/prove.ts";
import { branchRules } from "../task/branch/rules.ts";
import type { OnProgress } from "../task/progress.ts";

interface RerunRequest {
  readonly changes: ReadonlyArray<GitChange>;
  readonly uncommitted: ReadonlyArray<string>;
  /** Tells the files whose weakened checks a receipt has a waiver for. */
  readonly isWaived: (path: string) => boolean;
  readonly onProgress: OnProgress;
}

/** Work with these gaps can be sealed by anyone, so they are shown, and only `requireReceipts` asks for more. */
const SHOWN_ONLY: ReadonlyArray<Gap["kind"]> = ["untested", "no-check"];

const lastOfEach = (runs: ReadonlyArray<DraftOf<"ValidatorRan">>) => [
  ...new Map(runs.map((run) => [run.validator, run])).values(),
];

export const proveAgain = Effect.fnUntraced(function* (comparison: BranchComparison, request: RerunRequest) {
  const { changes, uncommitted, isWaived, onProgress } = request;
  const only = new Set(changes.map(({ path }) => path));
  const differing = uncommitted.filter((path) => only.has(path));
  if (differing.length > 0) {
    const message = `The validators would not run on what is committed, because ${someOf(differing)} changed since.`;
    return yield* new Refusal({ message, next: "Commit or stash that, then try again." });
  }

  const rules = yield* branchRules(comparison, false);
  // The waivers are applied afterwards, so that what each one covers is still shown.
  const proof = yield* proveBranch(comparison, rules, {
    allowTestChange: [],
    allowUntested: [],
    only,
    force: true,
    onProgress,
  });
  const sealing = commandLine(["gravitas", "seal", "--base", comparison.base]);
  const { verdict } = yield* adviseOn(proof, sealing);
  const isAccepted = ({ kind, paths = [] }: Gap) =>
    SHOWN_ONLY.includes(kind) || (kind === "weakened" && paths.length > 0 && paths.every(isWaived));
  return {
    configured: rules.validators.length,
    discovered: rules.discovered !== undefined,
    runs: lastOfEach(proof.runs),
    rewritten: [...new Set(proof.runs.flatMap(({ disturbed = [] }) => disturbed))],
    verdict,
    failings: verdict.gaps.filter((gap) => !isAccepted(gap)),
  };
});

export type Rerun = Effect.Success<ReturnType<typeof proveAgain>>;
