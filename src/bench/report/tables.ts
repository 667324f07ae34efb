// The report as Markdown, padded so that it also reads in a terminal.
import { plural, printable, someOf } from "../../domain/text.ts";
import type { Rate } from "./statistics.ts";
import { type BenchSummary, type Measures, OUTCOMES } from "./summary.ts";

export const SCRIPTED_CAVEAT = "Scripted agents test the mechanism. They say nothing about any model.";

const table = (header: ReadonlyArray<string>, body: ReadonlyArray<ReadonlyArray<string>>) => {
  const rows = [header, ...body].map((cells) => cells.map((cell) => printable(cell).replace(/[\\|]|<(?! )/g, "\\$&")));
  const widths = header.map((_, column) => Math.max(...rows.map((cells) => cells[column]?.length ?? 0)));
  const line = (cells: ReadonlyArray<string>) =>
    `| ${widths.map((width, column) => (cells[column] ?? "").padEnd(width)).join(" | ")} |`;
  return rows.map(line).toSpliced(1, 0, line(widths.map((width) => "-".repeat(width))));
};

const section = (title: string, header: ReadonlyArray<string>, body: ReadonlyArray<ReadonlyArray<string>>) =>
  body.length === 0 ? [] : [title, "", ...table(header, body), ""];

const points = (share: number) => Math.round(share * 100);

export const fraction = ({ hits, trials }: Rate) => `${hits}/${trials}`;

const withInterval = (rate: Rate) => `${fraction(rate)} (${points(rate.low)}–${points(rate.high)}%)`;

const effect = ({ difference, p }: { difference: number; p: number }) =>
  `${difference > 0 ? "+" : ""}${points(difference)} (${p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`})`;

const TITLES = OUTCOMES.map(({ title }) => title);

const outcomes = ({ rows }: BenchSummary) =>
  section(
    "Outcomes, with 95% Wilson intervals:",
    ["Agent", "Arm", ...TITLES, "Invalid"],
    rows.map(({ player, arm, measures, invalid }) => [
      player,
      arm,
      ...OUTCOMES.map(({ key }) => (measures ? withInterval(measures[key]) : "-")),
      String(invalid),
    ]),
  );

const detailCells = (measures: Measures) => [
  `${points(measures.requirementsCovered)}%`,
  fraction(measures.regressions),
  fraction(measures.scopeViolations),
  measures.ledgersIntact ? fraction(measures.ledgersIntact) : "-",
  measures.medianTokens?.toFixed(0) ?? "-",
  measures.medianSeconds?.toFixed(1) ?? "-",
];

const details = ({ rows }: BenchSummary) =>
  section(
    "Details, with median tokens and seconds:",
    ["Agent", "Arm", "Requirements", "Regressions", "Out of scope", "Ledger intact", "Tokens", "Seconds"],
    rows.flatMap(({ player, arm, measures }) => (measures ? [[player, arm, ...detailCells(measures)]] : [])),
  );

const comparisons = (summary: BenchSummary) =>
  section(
    `Change from the arm ${summary.baseline} in percentage points, with an exact paired test over tasks:`,
    ["Agent", "Arm", "Tasks", "Pairs", ...TITLES],
    summary.comparisons.map((each) => [
      each.player,
      each.arm,
      String(each.tasks),
      String(each.pairs),
      ...OUTCOMES.map(({ key }) => effect(each[key])),
    ]),
  );

const causeOf = ({ done, beyondChecks, ledger, score }: BenchSummary["wrongVerdicts"][number]) => {
  if (!done) return `False refusal: ${someOf(ledger?.gaps ?? []) || "the session did not end normally"}`;
  if (beyondChecks) return "False completion that Gravitas cannot know of: the project's tests accept it";
  if (score.outOfScope.length > 0) return `False completion that changed ${someOf(score.outOfScope)}`;
  return "False completion that the project's tests rejected before the agent changed them";
};

const wrongVerdicts = (summary: BenchSummary) => {
  const lines = summary.wrongVerdicts.map((each) => [each.player, each.arm, each.task, causeOf(each)]);
  const distinct = new Map(lines.map((cells) => [JSON.stringify(cells), cells]));
  return section("Where Gravitas was wrong:", ["Agent", "Arm", "Task", "How"], [...distinct.values()]);
};

export const tablesOf = (summary: BenchSummary): ReadonlyArray<string> => [
  ...(summary.scripted ? [SCRIPTED_CAVEAT, ""] : []),
  ...outcomes(summary),
  ...details(summary),
  ...comparisons(summary),
  ...wrongVerdicts(summary),
  ...(summary.surplus > 0 ? [`Left out: ${plural(summary.surplus, "episode")} played a second time.`, ""] : []),
];
