import { CONFIG_PATH } from "../domain/config.ts";
import { commandLine, plural, someOf } from "../domain/text.ts";
import { RECEIPTS_FOLDER } from "../domain/receipt-paths.ts";
import type { ChangeCheck, Rerun } from "./receipt-gate.ts";
import type { GateReport, Note } from "./report.ts";

const UNCOVERED = {
  "no-receipt": "No receipt covers it.",
  "changed-since": "It changed after its receipt was sealed.",
};

const receiptNotes = ({ receipts }: ChangeCheck) =>
  receipts.flatMap((receipt): Array<Note> => {
    const file = receipt.path;
    if (receipt.fault !== undefined) {
      return [{ level: "error", file, line: receipt.line, message: `${receipt.fault} Seal again, or delete it.` }];
    }
    return receipt.waivers.map((waiver) => ({ level: "warning", file, message: `Waived: ${waiver}` }));
  });

const coverageNotes = ({ uncovered, needsReceipts, comparison }: ChangeCheck): Array<Note> => {
  const level = needsReceipts ? "error" : "notice";
  const notes = uncovered.map(({ path, reason }): Note => ({ level, file: path, message: UNCOVERED[reason] }));
  if (notes.length === 0 || !needsReceipts) return notes;
  const sealBranch = commandLine(["gravitas", "seal", "--base", comparison.base]);
  const message = `Run \`gravitas seal\` in the agent's session, or \`${sealBranch}\`, and commit ${RECEIPTS_FOLDER}/.`;
  return [{ level, message: `${plural(notes.length, "file")} not proven. ${message}` }, ...notes];
};

const rerunNotes = ({ configured, discovered, runs, weakenings }: Rerun): Array<Note> => {
  const source = configured === 0 ? "None was found, so only receipts count." : "They were discovered in the change.";
  return [
    ...runs.map(({ id, command, passed, note, exitCode }): Note => {
      const outcome = passed ? "passed" : `failed: ${note ?? `exit ${exitCode}`}`;
      return { level: passed ? "notice" : "error", message: `${id} (${commandLine(command)}) ${outcome}.` };
    }),
    ...weakenings.map(({ path, reason }): Note => ({ level: "warning", file: path, message: `Weakened: ${reason}` })),
    ...(discovered || configured === 0
      ? [{ level: "warning", message: `The base's ${CONFIG_PATH} names no validator. ${source}` } as const]
      : []),
  ];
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
  return {
    gate: "verify-chain",
    headline: `${passed ? "passed" : "failed"} (${counts.join(", ")})`,
    notes: notes.toSorted((one, other) => SEVERITY.indexOf(one.level) - SEVERITY.indexOf(other.level)),
  };
};

/** The result as data. It leaves out what validators printed. */
export const resultOf = ({ comparison, passed, changedFiles, receipts, uncovered, rerun }: ChangeCheck) => ({
  passed,
  head: comparison.head,
  base: comparison.tip,
  mergeBase: comparison.fork,
  changedFiles,
  receipts: receipts.map(({ path, blob, fault }) => ({ path, blob, verified: fault === undefined, fault })),
  uncovered,
  validators: rerun?.runs.map(({ id, command, passed, exitCode }) => ({ id, command, passed, exitCode })),
  weakenings: rerun?.weakenings,
});

/** An unsigned in-toto Statement about the commit, for the CI's own signer. */
export const attestationOf = (check: ChangeCheck, verifier: object) => ({
  _type: "https://in-toto.io/Statement/v1",
  subject: [{ name: "HEAD", digest: { gitCommit: check.comparison.head } }],
  predicateType: "urn:gravitas:verification:v1",
  predicate: { verifier, ...resultOf(check) },
});
