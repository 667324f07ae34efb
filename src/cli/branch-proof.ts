import * as Effect from "effect/Effect";
import { withSlashes } from "../domain/paths.ts";
import { commandLine } from "../domain/text.ts";
import { compareWith } from "../observe/git/branch.ts";
import { currentRoot } from "../observe/root.ts";
import { scopeEntries } from "../observe/scope-entries.ts";
import { adviseOn } from "../task/branch/advice.ts";
import { proveBranch } from "../task/branch/prove.ts";
import { branchRules } from "../task/branch/rules.ts";
import { closingLines, openingLines } from "./branch-text.ts";
import { exitWith, printJson, printLines, remark } from "./output.ts";
import { showProgress } from "./progress.ts";
import { exitCodeOf } from "./verdict-text.ts";

export interface BranchFlags {
  readonly base: string;
  readonly allowTestChange: ReadonlyArray<string>;
  readonly allowUntested: ReadonlyArray<string>;
  readonly force?: boolean;
  readonly json: boolean;
}

/** Proves the branch that is checked out, for `prove --base` or `seal --base`, and shows the progress. */
export const proveCheckedOut = Effect.fnUntraced(function* (command: "prove" | "seal", flags: BranchFlags) {
  const { base, force = false, json } = flags;
  const root = yield* currentRoot;
  const comparison = yield* compareWith(root, base, { mayBeShallow: true });
  const rules = yield* branchRules(comparison, true);
  const fromRoot = (paths: ReadonlyArray<string>) => scopeEntries(paths, root, withSlashes(process.cwd()));
  const proof = yield* proveBranch(comparison, rules, {
    allowTestChange: yield* fromRoot(flags.allowTestChange),
    allowUntested: yield* fromRoot(flags.allowUntested),
    force,
    onStart: (start) => (json ? remark : printLines)(openingLines(comparison, rules, start)),
    onProgress: showProgress({ toStderr: json }),
  });
  const again = commandLine([
    ...["gravitas", command, "--base", base],
    ...flags.allowTestChange.flatMap((path) => ["--allow-test-change", path]),
    ...flags.allowUntested.flatMap((path) => ["--allow-untested", path]),
  ]);
  return { proof, ...(yield* adviseOn(proof, again)) };
});

/** `prove --base` */
export const reportBranch = Effect.fnUntraced(function* (flags: BranchFlags) {
  const { proof, verdict, couldNotTell } = yield* proveCheckedOut("prove", flags);
  yield* flags.json
    ? printJson({ session: null, ...verdict, runs: proof.runs })
    : printLines(closingLines(proof, verdict, couldNotTell));
  yield* exitWith(couldNotTell ? 2 : exitCodeOf(verdict));
});
