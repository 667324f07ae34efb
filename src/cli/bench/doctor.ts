import * as Command from "effect/cli/Command";
import * as Effect from "effect/Effect";
import { diagnose, type Diagnosis } from "../../bench/score.ts";
import { loadTasks } from "../../bench/tasks/load.ts";
import { plural } from "../../domain/text.ts";
import { exitWith, jsonFlag, printJson, printLines } from "../output.ts";
import { jobsFlag, selectionFlags } from "./flags.ts";

const linesOf = ({ id, lane, kind, faults }: Diagnosis) => [
  `${faults.length === 0 ? "ok  " : "FAIL"} ${id} (${lane}, ${kind})`,
  ...faults.map((fault) => `       ${fault}`),
];

export const doctor = Command.make(
  "doctor",
  { ...selectionFlags, jobs: jobsFlag, json: jsonFlag },
  Effect.fnUntraced(function* ({ jobs, json, ...selection }) {
    const show = (diagnosis: Diagnosis) => (json ? Effect.void : printLines(linesOf(diagnosis)));
    const tasks = yield* Effect.forEach(yield* loadTasks(selection), (task) => Effect.tap(diagnose(task), show), {
      concurrency: jobs,
    });
    const sound = tasks.filter(({ faults }) => faults.length === 0).length;
    const ok = sound === tasks.length;
    yield* exitWith(ok ? 0 : 1);
    if (json) return yield* printJson({ ok, tasks });
    yield* printLines([`${sound} of ${plural(tasks.length, "task")} failed before the solution and passed after it.`]);
  }),
).pipe(Command.withDescription("Check that each task fails before its reference solution, and passes after it."));
