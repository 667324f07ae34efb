import * as Argument from "effect/cli/Argument";
import * as Command from "effect/cli/Command";
import * as Effect from "effect/Effect";
import { checkRecord, type RecordCheck, recordsAt, recordsOfWorkspace } from "../../ci/records.ts";
import { InvalidInput, Refusal } from "../../domain/problem.ts";
import { plural, printable } from "../../domain/text.ts";
import { currentRoot } from "../../observe/root.ts";
import { exitWith, jsonFlag, printJson, printLines, switchFlag, textFlag } from "../output.ts";
import { shownPath } from "../shown-path.ts";

const flags = {
  paths: Argument.String("path").pipe(
    Argument.withDescription("A ledger, a receipt or a folder of them (default: all in the workspace)"),
    Argument.atLeast(0),
  ),
  base: textFlag("base", "Check that receipts cover every file that HEAD has changed since it left this branch"),
  rerun: switchFlag("rerun", "With --base: also run the base's validators on the change"),
  attestation: textFlag("attestation", "With --base: write the result to this file, as an in-toto Statement"),
  json: jsonFlag,
};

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

export const command = Command.make("verify-chain", flags, ({ paths, base, ...options }) => {
  if (base !== undefined && paths.length === 0) {
    // Checking a chain needs none of the gate's code.
    const gate = Effect.promise(() => import("../change-gate.ts"));
    return Effect.flatMap(gate, ({ verifyChange }) => verifyChange(base, options));
  }
  if (base === undefined && !options.rerun && options.attestation === undefined)
    return verifyRecords(paths, options.json);
  const message = "--rerun and --attestation need --base, and --base takes no path.";
  return Effect.fail(new InvalidInput({ message, next: "Run: gravitas verify-chain --base origin/main --rerun" }));
}).pipe(
  Command.withDescription(
    "Checks that ledgers and receipts are intact or, with --base, that a change is proven. Exit 0: yes, 1: no, 2: could not tell.",
  ),
);
