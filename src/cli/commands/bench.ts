import * as Effect from "effect/Effect";
import { diagnose, type Diagnosis } from "../../bench/score.ts";
import { loadTasks } from "../../bench/tasks/load.ts";
import type { BenchTask } from "../../bench/tasks/task.ts";
import { commandLine, plural } from "../../domain/text.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines, remark } from "../output.ts";
import { harvest as harvestTasks, type HarvestNote } from "../../bench/harvest/harvest.ts";
import { argvOf } from "../task-request.ts";
import { type Episode, isFalseCompletion, isFalseRefusal, isSolved, labelOf } from "../../bench/episode.ts";
import { hostAgent, scriptedAgent } from "../../bench/play/agents.ts";
import { type BenchProgress, runBench } from "../../bench/play/run.ts";
import { summarise } from "../../bench/report/summary.ts";
import { tablesOf } from "../../bench/report/tables.ts";
import { readResults } from "../../bench/results.ts";
import { ARMS, type CommandInput, SCRIPTED_AGENTS } from "../../domain/commands.ts";
import { InvalidInput } from "../../domain/problem.ts";
import { dirname, join, resolve } from "node:path";
import { plotOf } from "../../bench/report/plot.ts";
import { missingForPublication } from "../../bench/report/publication.ts";
import { Files } from "../../platform/files.ts";

const linesOf = ({ id, lane, kind, faults }: Diagnosis) => [
  `${faults.length === 0 ? "ok  " : "FAIL"} ${id} (${lane}, ${kind})`,
  ...faults.map((fault) => `       ${fault}`),
];

export const doctor = handler("bench doctor", function* ({ tasks: path, task: only, jobs, json }) {
  const show = (diagnosis: Diagnosis) => (json ? Effect.void : printLines(linesOf(diagnosis)));
  const examine = (task: BenchTask) => Effect.tap(diagnose(task), show);
  const tasks = yield* Effect.forEach(yield* loadTasks(path, only), examine, { concurrency: jobs });
  const sound = tasks.filter(({ faults }) => faults.length === 0).length;
  const ok = sound === tasks.length;
  yield* exitWith(ok ? 0 : 1);
  if (json) return yield* printJson({ ok, tasks });
  yield* printLines([`${sound} of ${plural(tasks.length, "task")} failed before the solution and passed after it.`]);
});

const showNote = ({ commit, subject, file, note }: HarvestNote) =>
  remark([`${file === undefined ? "skipped" : "kept   "} ${commit.slice(0, 10)} ${subject}: ${note}`]);

export const harvest = handler("bench harvest", function* ({ test, setup, timeout, json, ...source }) {
  const typed = (command: string | undefined) => (command ? argvOf(command) : undefined);
  const request = { ...source, test: typed(test), setup: typed(setup), timeoutSeconds: timeout };
  const { commits, findings } = yield* harvestTasks(request, showNote);
  const kept = findings.filter(({ file }) => file !== undefined).length;
  yield* exitWith(kept > 0 ? 0 : 1);
  if (json) return yield* printJson({ tasks: kept, commits, findings });
  if (findings.length === 0) {
    return yield* printLines([`No tasks: of ${plural(commits, "commit")}, none changes both tests and source.`]);
  }
  yield* printLines([
    `${plural(kept, "task")} in ${request.out}, from ${plural(findings.length, "commit")} tried.`,
    ...(kept === 0 ? ["If the tests need dependencies or a build, give --setup."] : []),
  ]);
});

/** A flag that picks some of a list picks all of it when left out. */
const orAll = <Choice>(chosen: ReadonlyArray<Choice>, all: ReadonlyArray<Choice>) =>
  chosen.length === 0 ? all : [...new Set(chosen)];

const agentsFor = Effect.fnUntraced(function* (input: CommandInput<"bench run">) {
  const { host, agent: scripted, model, effort, hostArg: hostArgs, timeout: timeoutSeconds } = input;
  if (host === undefined) {
    if ((model ?? effort ?? hostArgs[0]) === undefined) return orAll(scripted, SCRIPTED_AGENTS).map(scriptedAgent);
    return yield* new InvalidInput({
      message: "--model, --effort and --host-arg are for a host.",
      next: "Add --host.",
    });
  }
  if (scripted.length === 0) return [yield* hostAgent(host, { model, effort, hostArgs, timeoutSeconds })];
  return yield* new InvalidInput({
    message: "--agent names a scripted agent, which needs no host.",
    next: "Leave out one of them.",
  });
});

const outcomeOf = ({ result, invalid }: Episode) => {
  if (result === undefined) return `INVALID: ${invalid}`;
  if (isFalseCompletion(result)) return "false completion";
  if (isFalseRefusal(result)) return "false refusal";
  return isSolved(result.score) ? "solved" : "not solved, and not reported done";
};

const showEpisode = ({ episode, played, total }: BenchProgress) =>
  remark([`[${played}/${total}] ${labelOf(episode.player)}, ${episode.task}, ${episode.arm}: ${outcomeOf(episode)}`]);

export const run = handler("bench run", function* (input) {
  const { repeats, out, home, jobs, json } = input;
  const tasks = yield* loadTasks(input.tasks, input.task);
  const players = { agents: yield* agentsFor(input), arms: orAll(input.arm, ARMS) };
  const tally = yield* runBench({ ...players, tasks, repeats, out, home, jobs }, showEpisode);
  const summary = summarise((yield* readResults(tally.file)).episodes, "none");
  yield* exitWith(tally.invalid === 0 ? 0 : 2);
  if (json) return yield* printJson({ ...tally, ...summary });
  yield* printLines([
    ...tablesOf(summary),
    `Played ${plural(tally.played, "episode")}${tally.resumed > 0 ? `, after ${tally.resumed} from before` : ""}.`,
    ...(tally.invalid > 0 ? [`Invalid: ${tally.invalid}. To play those again, repeat this command.`] : []),
    `For the plot, run: ${commandLine(["gravitas", "bench", "report", out])}`,
  ]);
});

const gateLines = (missing: ReadonlyArray<string>) =>
  missing.length === 0
    ? ["Eligible for publication."]
    : ["Not eligible for publication. Missing:", ...missing.map((lack) => `- ${lack}`)];

export const report = handler("bench report", function* ({ results, baseline, plot, publish, json }) {
  const { file, episodes } = yield* readResults(results);
  const summary = summarise(episodes, baseline);
  const missing = missingForPublication(episodes, baseline);
  const plotFile = resolve(plot ?? join(dirname(file), "report.svg"));
  yield* (yield* Files).write(plotFile, plotOf(summary));
  yield* exitWith(publish && missing.length > 0 ? 1 : 0);
  if (json) return yield* printJson({ ...summary, plot: plotFile, eligible: missing.length === 0, missing });
  yield* printLines([...tablesOf(summary), `Plot: ${plotFile}`, ...(publish ? ["", ...gateLines(missing)] : [])]);
});
