import * as Effect from "effect/Effect";
import { checkRecord, type RecordCheck, recordsAt, recordsOfWorkspace } from "../../ci/records.ts";
import { InvalidInput, Refusal } from "../../domain/problem.ts";
import { plural, printable } from "../../domain/text.ts";
import { currentRoot } from "../../observe/root.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines, shownPath } from "../output.ts";

const describe = ({ path, status, events, damage, next, notes, problem }: RecordCheck) => {
  if (damage) return `broken     ${shownPath(path)}:${damage.line} (${damage.kind}): ${damage.detail}. ${next}`;
  if (problem !== undefined) return `unchecked  ${shownPath(path)}: ${problem}`;
  const anchoring = status === "unanchored" ? ["unanchored, so a cut tail or a whole rewrite would not show"] : [];
  return `intact     ${shownPath(path)}: ${[plural(events, "event"), ...anchoring, ...notes].join("; ")}`;
};

// The scan blocks, so it cannot wait for an Effect to print.
const showProgress = (path: string) => (share: number) =>
  process.stderr.write(`checking   ${printable(shownPath(path))}: ${Math.round(share * 100)}%\n`);

const verifyRecords = Effect.fnUntraced(function* (paths: ReadonlyArray<string>, json: boolean) {
  const named = yield* Effect.forEach(paths, recordsAt);
  const records = paths.length > 0 ? named.flat() : yield* recordsOfWorkspace(yield* currentRoot);
  if (records.length === 0) {
    return yield* new Refusal({ message: "This workspace has no ledger or receipt.", next: "Name one by its path." });
  }
  const checks = yield* Effect.forEach(records, (path) =>
    Effect.tap(checkRecord(path, showProgress(path)), (check) => (json ? Effect.void : printLines([describe(check)]))),
  );
  const has = (status: RecordCheck["status"]) => checks.some((check) => check.status === status);
  if (json) yield* printJson({ intact: !has("broken") && !has("unchecked"), chains: checks });
  if (has("broken")) yield* exitWith(1);
  else if (has("unchecked")) yield* exitWith(2);
});

export const command = handler("verify-chain", function* ({ path: paths, base, ...options }) {
  if (base !== undefined && paths.length === 0) {
    // Checking a chain needs none of the gate's code.
    const { verifyChange } = yield* Effect.promise(() => import("../change-gate.ts"));
    return yield* verifyChange(base, options);
  }
  if (base === undefined && !options.rerun && options.attestation === undefined)
    return yield* verifyRecords(paths, options.json);
  const message = "--rerun and --attestation need --base, and --base takes no path.";
  return yield* new InvalidInput({ message, next: "Run: gravitas verify-chain --base origin/main --rerun" });
});
