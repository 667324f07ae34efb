import * as Effect from "effect/Effect";
import { InvalidInput } from "../../domain/problem.ts";
import { compareWith } from "../../observe/git/branch.ts";
import { sealBranch } from "../../receipts/seal-branch.ts";
import { type SealResult, sealSession } from "../../receipts/seal.ts";
import { commandLine, plural } from "../../domain/text.ts";
import type { Gap } from "../../domain/verdict.ts";
import { currentRoot } from "../../observe/root.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines } from "../output.ts";
import { showProgress } from "../progress.ts";
import { useSession } from "../session.ts";

/** A branch has no task to amend or pause, so a session's advice does not fit it. */
const BRANCH_ADVICE: Partial<Record<Gap["kind"], string>> = {
  weakened: "If that is meant, add --allow-test-change PATH.",
  "no-check": "Give it a validator in .gravitas/config.json.",
};

const linesOf = ({ verdict, receipt, isIgnored, files }: SealResult, isBranch: boolean): Array<string> => {
  if (receipt !== undefined) {
    const add = commandLine(["git", "add", ...(isIgnored ? ["--force"] : []), receipt]);
    return [`Sealed ${plural(files.length, "file")}. Commit the receipt with the change: ${add}`];
  }
  if (verdict.gaps.length === 0) {
    const hint = isBranch ? "" : " To prove and seal a whole branch, run: gravitas seal --base BRANCH";
    return [`Nothing has changed, so there is nothing to seal.${hint}`];
  }
  const advice = ({ kind, next }: Gap) => (isBranch ? (BRANCH_ADVICE[kind] ?? "Fix that, then seal again.") : next);
  return [
    "Not sealed, because the work is unverified:",
    ...verdict.gaps.map((gap) => `  - ${gap.message} ${advice(gap)}`),
  ];
};

const sealOne = Effect.fnUntraced(function* (id: string | undefined, json: boolean) {
  const session = yield* useSession({ id, writes: true }, json);
  return { session: session.how === "new" ? null : session.id, ...(yield* sealSession(session)) };
});

const sealAll = Effect.fnUntraced(function* (base: string, allowedTestChanges: ReadonlyArray<string>, json: boolean) {
  const comparison = yield* compareWith(yield* currentRoot, base);
  const onProgress = showProgress({ toStderr: json });
  return { session: null, ...(yield* sealBranch(comparison, { allowedTestChanges, onProgress })) };
});

export const command = handler("seal", function* ({ base, allowTestChange: allowedTestChanges, session: id, json }) {
  if (base === undefined ? allowedTestChanges.length > 0 : id !== undefined) {
    const message = "--allow-test-change needs --base, and --base takes no --session.";
    return yield* new InvalidInput({ message, next: "See: gravitas seal --help" });
  }
  const sealed = yield* base === undefined ? sealOne(id, json) : sealAll(base, allowedTestChanges, json);
  const { session, verdict, receipt, files } = sealed;
  yield* json ? printJson({ session, ...verdict, receipt, files }) : printLines(linesOf(sealed, base !== undefined));
  yield* exitWith(receipt === undefined ? 1 : 0);
});
