import * as Effect from "effect/Effect";
import { sideOf } from "../../analysis/sides.ts";
import { InvalidInput, Refusal } from "../../domain/problem.ts";
import type { Verdict } from "../../domain/verdict.ts";
import { adapters } from "../../hosts/registry.ts";
import { unwritableAnchors } from "../../ledger/anchor.ts";
import { readLedger } from "../../ledger/read.ts";
import type { State } from "../../projections/state.ts";
import { noTask } from "../../sessions/find.ts";
import { hasNewerValidators } from "../../task/pinning.ts";
import { prove } from "../../task/prove.ts";
import { brokenVerdict, endsInUnvouchedPass } from "../../task/status.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines } from "../output.ts";
import { showProgress } from "../progress.ts";
import { useSession } from "../session.ts";
import { exitCodeOf, verdictLines } from "../verdict-text.ts";

const NEWER_CONFIG =
  "The config is newer than the task, whose validators are those that it began with. " +
  'To use the new ones, run: gravitas task amend --reason "the config changed" --reload-config';

/** What the backing leaves open, where an agent would take `verified` for more than it is. */
const caveatsOf = ({ verdict, backing, changed }: Verdict, { earlier }: State): Array<string> => {
  if (verdict !== "verified") return [];
  if (backing === "exercised") {
    return ["No test fails without the change. That suits a refactor, but a fix or a feature needs one that does."];
  }
  const mayTestEarlierWork = earlier !== undefined && changed.some((path) => sideOf(path) === "test");
  return backing === "no-code" && mayTestEarlierWork
    ? ["To see whether these tests show earlier work that is not committed, run: gravitas prove --base HEAD"]
    : [];
};

export const command = handler("prove", function* ({ id: ids, force, session: id, base, ...flags }) {
  const { allowTestChange, allowUntested, json } = flags;
  if (base === undefined ? allowTestChange.length + allowUntested.length > 0 : id !== undefined || ids.length > 0) {
    const message = "--allow-test-change and --allow-untested need --base, and --base takes no --session or validator.";
    return yield* new InvalidInput({ message, next: "See: gravitas prove --help" });
  }
  if (base !== undefined) {
    // A session's proof needs none of this code.
    const { reportBranch } = yield* Effect.promise(() => import("../branch-proof.ts"));
    return yield* reportBranch({ base, force, ...flags });
  }
  const session = yield* useSession({ id, writes: true }, json);
  const ledger = yield* readLedger(session, { toAppend: false });
  if (ledger.damage) {
    const verdict = brokenVerdict(ledger.damage);
    return yield* Effect.andThen(
      json ? printJson({ session: session.id, ...verdict }) : printLines(verdictLines(verdict)),
      exitWith(1),
    );
  }
  if (ledger.state.task === undefined) {
    const { message, next } = noTask();
    return yield* new Refusal({ message, next: `${next}. Or judge a branch with no task: gravitas prove --base main` });
  }
  const { host } = ledger.state.activity;
  const onProgress = showProgress({
    toStderr: json,
    leaveSandbox: adapters.find((adapter) => adapter.id === host)?.leaveSandbox,
  });
  // The next line would vouch for such a pass, so it is earned again first.
  const runsAll = force || endsInUnvouchedPass(ledger);
  const { verdict, runs, heldBack, state } = yield* prove(session, { ids, force: runsAll, onProgress });

  const isUncounted = verdict.validators.some(
    ({ id, status }) => status !== "PASS" && runs.some((run) => run.validator === id && run.result === "PASS"),
  );
  const unwritable =
    isUncounted && (yield* readLedger(session)).forged.length > 0 && (yield* unwritableAnchors(session.root));
  if (unwritable) return yield* unwritable;

  const hasNewerConfig = yield* hasNewerValidators(session.root, state);
  const mustSeal = verdict.verdict === "verified" && state.inForce.settings.requireReceipts;
  yield* json
    ? printJson({ session: session.id, ...verdict, runs, hasNewerConfig: hasNewerConfig || undefined })
    : printLines([
        ...(heldBack ? ["Nothing was run, because these come first."] : []),
        ...verdictLines(verdict),
        ...caveatsOf(verdict, state),
        ...(hasNewerConfig ? [NEWER_CONFIG] : []),
        ...(mustSeal
          ? ["This project requires a receipt. Run `gravitas seal`, and commit the receipt with the change."]
          : []),
      ]);
  // Before any change there is nothing to verify, but a red run is still a no.
  const isRed = verdict.verdict === "idle" && runs.some(({ result }) => result !== "PASS");
  yield* exitWith(isRed ? 1 : exitCodeOf(verdict));
});
