// What `init` and `doctor` show of running the checks once.
import * as Effect from "effect/Effect";
import { discoverValidators } from "../discovery/discover.ts";
import { CONFIG_PATH, type ValidatorConfig } from "../domain/config.ts";
import type { DoctorFinding } from "../domain/doctor-finding.ts";
import { shownCheck } from "../install/describe.ts";
import { type FirstRun, runFirst } from "../install/first-run.ts";
import { selectRelated } from "../install/init.ts";
import { loadConfig } from "../project/config.ts";
import { Invocation } from "../task/consent.ts";
import { printLines, remark } from "./output.ts";
import { tailLines } from "./progress.ts";

export const findingLines = (finding: DoctorFinding) => [
  `${finding.severity.padEnd(6)}${finding.name}: ${finding.detail}`,
  ...(finding.severity === "ok" ? [] : [`      Fix: ${finding.fix}`]),
];

/** Progress and a red check's output go to stderr, so that stdout holds the findings alone. */
export const runAloud = Effect.fnUntraced(function* (root: string, validator: ValidatorConfig) {
  yield* remark([`Running ${validator.id}: ${shownCheck(validator)}`]);
  const run = yield* runFirst(root, validator);
  const tail = tailLines(run.tail);
  if (tail.length > 0) yield* remark(tail);
  return run;
});

const checksOf = Effect.fnUntraced(function* (root: string) {
  return (yield* loadConfig(root)).validators ?? (yield* discoverValidators(root));
});

export const runAll = Effect.fnUntraced(function* (root: string) {
  return yield* Effect.forEach(yield* checksOf(root), (validator) => runAloud(root, validator));
});

/** With no terminal, the answer is no. */
const ask = Effect.fnUntraced(function* (question: string) {
  return yield* (yield* Invocation).confirm(question);
});

export const agreesToRun = ask("Run the checks once now, to see which are red or slow?");

export const offerSelect = Effect.fnUntraced(function* (root: string, runs: ReadonlyArray<FirstRun>) {
  const slow = runs.filter(({ suitsSelect }) => suitsSelect).map(({ validator }) => validator.id);
  const chosen = yield* Effect.filter(slow, (id) =>
    ask(`Set "select": "related" on ${id}, to run only a change's related tests?`),
  );
  if (chosen.length === 0) return;
  yield* selectRelated(root, yield* checksOf(root), chosen);
  yield* printLines([`Updated ${CONFIG_PATH}.`]);
});

/** Runs the checks, says how each did, and offers `select` for a slow one. */
export const tryChecks = Effect.fnUntraced(function* (root: string) {
  const runs = yield* runAll(root);
  yield* printLines(runs.flatMap(({ finding }) => findingLines(finding)));
  yield* offerSelect(root, runs);
  return runs;
});
