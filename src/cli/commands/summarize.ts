import { summarize, type SessionSummary } from "../../task/summary.ts";
import { someOf } from "../../domain/text.ts";
import { backingText, proofLines } from "../../policy/proof-text.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines } from "../output.ts";
import { useSession } from "../session.ts";

const section = (heading: string, items: ReadonlyArray<string>) =>
  items.length === 0 ? [] : [`${heading}:`, ...items.map((item) => `  ${item}`)];

const listed = (label: string, items: ReadonlyArray<string>) =>
  items.length === 0 ? [] : [`${label}: ${someOf(items, 15)}`];

const criterionLine = ({ id, statement, status, checks }: SessionSummary["criteria"][number]): string => {
  const proven = status === "PASS";
  const evidence = checks
    .map((check) => `${check.id} (${check.command})${proven ? "" : ` ${check.status}`}`)
    .join(", ");
  return proven ? `${id} ${statement}: by ${evidence}` : `${id} ${statement}: ${evidence || status}`;
};

const summaryLines = ({ task, criteria, ...summary }: SessionSummary): Array<string> => [
  task ? `Task: ${task.objective}` : "No task is open.",
  ...(task
    ? [`Mode: ${task.mode}. Scope: ${someOf(task.scope, 15) || "no file"}. Plan: ${task.plan?.planning ?? "none"}.`]
    : []),
  ...(task?.paused === undefined ? [] : [`Paused: ${task.paused}`]),
  `Verdict: ${summary.verdict}`,
  ...(summary.changed.length > 0 ? [`Backing: ${backingText(summary)}`, ...proofLines(summary)] : []),
  ...section("Proven", criteria.filter(({ status }) => status === "PASS").map(criterionLine)),
  ...section("Not proven", criteria.filter(({ status }) => status !== "PASS").map(criterionLine)),
  ...section(
    "To do",
    summary.gaps.map(({ message, next }) => `${message} ${next}`),
  ),
  ...section("Support", summary.support),
  ...section("The person agreed to", summary.waivers),
  ...listed("Changed", summary.changed),
  ...listed("Changed by others", summary.changedByOthers),
  ...listed("Known failures", summary.knownFailures),
  ...listed("Read", summary.read),
  ...listed("Related tests never read", summary.unreadTests),
  ...section("Failed, and not to be repeated unchanged", summary.failedCalls),
];

export const command = handler("summarize", function* ({ session: id, json }) {
  const summary = yield* summarize(yield* useSession({ id }, json));
  yield* json ? printJson(summary) : printLines(summaryLines(summary));
  // It reports on unfinished work as well as finished, so only a broken ledger is a no.
  yield* exitWith(summary.chain === "broken" ? 1 : 0);
});
