import { parseArgs } from "node:util";
import { removeScratches } from "../speed/harness/scratch.js";
import { loadCases } from "./player/load.js";
import { play, WAY_NAMES } from "./player/play.js";
import { ROWS } from "./player/rows.js";

const USAGE = `npm run bench:cases -- [NAME…] [--runner R]… [--row R]… [--way W]… [--jobs N] [--verbose] [--list]
A NAME is any part of runner/row/id. Rows: ${Object.keys(ROWS).join(", ")}. Ways: ${WAY_NAMES.join(", ")}.`;

const refuse = (reason) => {
  console.error(`${reason}\n${USAGE}`);
  process.exit(2);
};

const readArguments = () => {
  const many = { type: "string", multiple: true };
  const flag = { type: "boolean" };
  const options = { runner: many, row: many, way: many, jobs: { type: "string" }, verbose: flag, list: flag };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return refuse(error.message);
  }
};

const { values, positionals: names } = readArguments();
const ways = values.way ?? WAY_NAMES;
const jobs = Number(values.jobs ?? 2);
const cases = loadCases()
  .filter(({ name }) => names.length === 0 || names.some((part) => name.includes(part)))
  .filter(({ runner }) => values.runner?.includes(runner) ?? true)
  .filter(({ row }) => values.row?.includes(row) ?? true);

if (!Number.isInteger(jobs) || jobs < 1) refuse("--jobs takes a whole number above 0.");
if (!ways.every((way) => WAY_NAMES.includes(way))) refuse("There is no such way.");
if (cases.length === 0) refuse("No case matches.");
if (values.list) {
  for (const { name, title } of cases) console.log(`${name}: ${title}`);
  process.exit(0);
}

process.on("exit", removeScratches);
process.on("SIGINT", () => process.exit(130));

const waiting = [...cases];
const results = [];

const playWaitingCases = async () => {
  for (let next = waiting.shift(); next !== undefined; next = waiting.shift()) {
    const { outcome, failures } = await play(next, ways);
    results.push({ row: next.row, outcome });
    console.error(`${outcome.padEnd(5)} ${next.name}`);
    for (const { way, faults, output } of failures) {
      console.error(`        ${way}: ${faults.join("; ")}`);
      if (values.verbose) console.error(output);
    }
  }
};
await Promise.all(Array.from({ length: jobs }, playWaitingCases));

const printLine = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const countsOf = (some) => [
  some.length,
  ...["right", "wrong", "void"].map((counted) => some.filter(({ outcome }) => outcome === counted).length),
];

printLine("Case", "Must end", "Cases", "Right", "Wrong", "Void");
console.log("|---|---|--:|--:|--:|--:|");
for (const [name, { title, outcome }] of Object.entries(ROWS)) {
  const inRow = results.filter(({ row }) => row === name);
  if (inRow.length > 0) printLine(title, outcome, ...countsOf(inRow));
}
printLine("All", "", ...countsOf(results));
process.exitCode = results.every(({ outcome }) => outcome === "right") ? 0 : 1;
