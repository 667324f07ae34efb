import { CONFIG_PATH } from "../domain/config.ts";
import { commandLine, plural, someOf } from "../domain/text.ts";
import { RECEIPTS_FOLDER } from "../domain/receipt-paths.ts";
import type { Verdict } from "../domain/verdict.ts";
import { type SealedAs, sealedAs } from "../policy/sealable.ts";
import { lineNotes, rerunNotes } from "./proof-notes.ts";
import type { ChangeCheck } from "./receipt-gate.ts";
import type { GateReport, Note } from "./report.ts";
import type { Rerun } from "./rerun.ts";

const UNCOVERED = {
  "no-receipt": "No receipt covers it.",
  "changed-since": "It changed after its receipt was sealed.",
};

const RESERVATIONS: Record<SealedAs, string | undefined> = {
  verified: undefined,
  untested: "Sealed as untested: the checks pass, and the tests do not reach the change.",
  prose: "Sealed as prose that no check applies to.",
};

const sealedNotes = (file: string, verdict: Verdict): Array<Note> => {
  const state = sealedAs(verdict);
  const message = state && RESERVATIONS[state];
  return [
    ...(message ? [{ level: state === "untested" ? "warning" : "notice", file, message } as const] : []),
    ...verdict.waivers.map((waiver): Note => ({ level: "warning", file, message: `Waived: ${waiver}` })),
  ];
};

const receiptNotes = ({ receipts, uncovered, rerun }: ChangeCheck) => {
  const outdated = new Set(uncovered.map(({ path }) => path));
  // A rerun speaks for the lines as they are now.
  const isCurrent = ({ file = "" }: Note) => !rerun?.runs.length && !outdated.has(file);
  return receipts.flatMap((receipt): Array<Note> => {
    const file = receipt.path;
    if (receipt.fault !== undefined) {
      return [{ level: "error", file, line: receipt.line, message: `${receipt.fault} Seal again, or delete it.` }];
    }
    return receipt.verdicts.flatMap((verdict) => [
      ...sealedNotes(file, verdict),
      ...lineNotes(verdict).filter(isCurrent),
    ]);
  });
};

/** The least that a receipt says of any of its tasks. */
const stateOf = ({ verdicts }: { readonly verdicts: ReadonlyArray<Verdict> }): SealedAs => {
  const states = verdicts.map(sealedAs);
  return (["untested", "prose"] as const).find((state) => states.includes(state)) ?? "verified";
};

const hasUntestedWork = ({ receipts, rerun }: ChangeCheck): boolean =>
  rerun?.runs.length
    ? rerun.verdict.gaps.some(({ kind }) => kind === "untested")
    : receipts.some((receipt) => receipt.fault === undefined && stateOf(receipt) === "untested");

const coverageNotes = ({ uncovered, needsReceipts, comparison }: ChangeCheck): Array<Note> => {
  const level = needsReceipts ? "error" : "notice";
  const notes = uncovered.map(({ path, reason }): Note => ({ level, file: path, message: UNCOVERED[reason] }));
  if (notes.length === 0 || !needsReceipts) return notes;
  const sealBranch = commandLine(["gravitas", "seal", "--base", comparison.base]);
  const message = `Run \`gravitas seal\` in the agent's session, or \`${sealBranch}\`, and commit ${RECEIPTS_FOLDER}/.`;
  return [{ level, message: `${plural(notes.length, "file")} not proven. ${message}` }, ...notes];
};

const SEVERITY = ["error", "warning", "notice"];

export const reportOn = (check: ChangeCheck): GateReport => {
  const { passed, changedFiles, receipts, uncovered, uncommitted, changesConfig, rerun } = check;
  const notes = [...receiptNotes(check), ...(rerun ? rerunNotes(rerun) : []), ...coverageNotes(check)];
  if (changesConfig) {
    const message = "The change edits it, so its receipts may rest on other validators than the base's.";
    notes.push({ level: "warning", file: CONFIG_PATH, message });
  }
  if (uncommitted.length > 0) {
    notes.push({ level: "warning", message: `Only commits are checked, and ${someOf(uncommitted)} changed since.` });
  }
  const counts = [
    `${changedFiles - uncovered.length} of ${plural(changedFiles, "changed file")} covered by ${plural(receipts.length, "receipt")}`,
    ...(rerun ? [`${plural(rerun.runs.length, "validator")} run`] : []),
  ];
  const passing = hasUntestedWork(check) ? "passed, with untested code" : "passed";
  return {
    gate: "verify-chain",
    headline: `${passed ? passing : "failed"} (${counts.join(", ")})`,
    notes: notes.toSorted((one, other) => SEVERITY.indexOf(one.level) - SEVERITY.indexOf(other.level)),
  };
};

const rerunResult = ({ runs, verdict: { verdict, backing, witnesses, untested, doubts, gaps }, failings }: Rerun) => ({
  validators: runs.map(({ validator: id, command, result, exitCode }) => ({
    id,
    command,
    passed: result === "PASS",
    exitCode,
  })),
  weakenings: gaps
    .filter(({ kind }) => kind === "weakened")
    .map((gap) => ({ path: gap.paths?.[0], reason: gap.message, waived: !failings.includes(gap) })),
  verdict,
  backing,
  witnesses,
  untested,
  doubts,
});

/** The result as data. It leaves out what validators printed. */
export const resultOf = ({ comparison, passed, changedFiles, receipts, uncovered, rerun }: ChangeCheck) => ({
  passed,
  head: comparison.head,
  base: comparison.tip,
  mergeBase: comparison.fork,
  changedFiles,
  receipts: receipts.map((receipt) => {
    const { path, blob, fault } = receipt;
    const state = receipt.fault === undefined ? stateOf(receipt) : undefined;
    return { path, blob, verified: state === "verified", sealedAs: state, fault };
  }),
  uncovered,
  ...(rerun && rerunResult(rerun)),
});

/** An unsigned in-toto Statement about the commit, for the CI's own signer. */
export const attestationOf = (check: ChangeCheck, verifier: object) => ({
  _type: "https://in-toto.io/Statement/v1",
  subject: [{ name: "HEAD", digest: { gitCommit: check.comparison.head } }],
  predicateType: "urn:gravitas:verification:v1",
  predicate: { verifier, ...resultOf(check) },
});
