import * as Array from "effect/Array";
import * as Command from "effect/cli/Command";
import * as Flag from "effect/cli/Flag";
import * as Effect from "effect/Effect";
import { ARMS, type Episode, isFalseCompletion, isFalseRefusal, isSolved, labelOf } from "../../bench/episode.ts";
import { hostAgent, scriptedAgent } from "../../bench/play/agents.ts";
import { type BenchProgress, runBench } from "../../bench/play/run.ts";
import { SCRIPTED_AGENTS } from "../../bench/play/scripted.ts";
import { summarise } from "../../bench/report/summary.ts";
import { tablesOf } from "../../bench/report/tables.ts";
import { readResults } from "../../bench/results.ts";
import { loadTasks } from "../../bench/tasks/load.ts";
import { InvalidInput } from "../../domain/problem.ts";
import { commandLine, plural } from "../../domain/text.ts";
import { exitWith, jsonFlag, printJson, printLines, repeatedFlag, textFlag } from "../output.ts";
import { countFlag, DEFAULT_RESULTS, jobsFlag, printProgress, selectionFlags } from "./flags.ts";

/** A flag that picks some of a list, and all of it when left out. */
const someFlag = <const Choice extends string>(name: string, choices: ReadonlyArray<Choice>, description: string) =>
  Flag.Literals(name, choices).pipe(
    Flag.withDescription(`${description} (default: all)`),
    Flag.atLeast(0),
    Flag.map((chosen) => (chosen.length === 0 ? choices : Array.dedupe(chosen))),
  );

const agentFlags = {
  host: textFlag("host", "The host to run, with leave to edit and run commands (default: the scripted agents)"),
  model: textFlag("model", "The host's model"),
  effort: textFlag("effort", "The host's effort"),
  timeoutSeconds: countFlag("timeout", "Seconds for each of the host's sessions (default: 900)").pipe(
    Flag.withDefault(900),
  ),
  hostArgs: repeatedFlag("host-arg", "An argument to pass to the host as it is"),
  scripted: someFlag("agent", SCRIPTED_AGENTS, "A scripted agent to play"),
};

const flags = {
  ...selectionFlags,
  who: agentFlags,
  home: textFlag("home", "A folder with the host's settings and sign-in, copied to be each episode's home"),
  arms: someFlag("arm", ARMS, "An arm to play"),
  repeats: countFlag("repeats", "Episodes for each task and arm (default: 1)").pipe(Flag.withDefault(1)),
  out: Flag.String("out").pipe(
    Flag.withDescription(`The results' folder. A run that is already there is resumed (default: ${DEFAULT_RESULTS})`),
    Flag.withDefault(DEFAULT_RESULTS),
  ),
  jobs: jobsFlag,
  json: jsonFlag,
};

const agentsFor = Effect.fnUntraced(function* ({
  host,
  scripted,
  ...settings
}: Command.Command.Config.Infer<typeof agentFlags>) {
  if (host === undefined) {
    if ((settings.model ?? settings.effort ?? settings.hostArgs[0]) === undefined) return scripted.map(scriptedAgent);
    return yield* new InvalidInput({
      message: "--model, --effort and --host-arg are for a host.",
      next: "Add --host.",
    });
  }
  if (scripted === SCRIPTED_AGENTS) return [yield* hostAgent(host, settings)];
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

const show = ({ episode, played, total }: BenchProgress) =>
  printProgress(
    `[${played}/${total}] ${labelOf(episode.player)}, ${episode.task}, ${episode.arm}: ${outcomeOf(episode)}`,
  );

export const run = Command.make(
  "run",
  flags,
  Effect.fnUntraced(function* ({ who, json, ...request }) {
    const tasks = yield* loadTasks(request);
    const tally = yield* runBench({ ...request, tasks, agents: yield* agentsFor(who) }, show);
    const summary = summarise((yield* readResults(tally.file)).episodes, "none");
    yield* exitWith(tally.invalid === 0 ? 0 : 2);
    if (json) return yield* printJson({ ...tally, ...summary });
    yield* printLines([
      ...tablesOf(summary),
      `Played ${plural(tally.played, "episode")}${tally.resumed > 0 ? `, after ${tally.resumed} from before` : ""}.`,
      ...(tally.invalid > 0 ? [`Invalid: ${tally.invalid}. To play those again, repeat this command.`] : []),
      `For the plot, run: ${commandLine(["gravitas", "bench", "report", request.out])}`,
    ]);
  }),
).pipe(Command.withDescription("Play paired episodes in fresh copies, and score the files that each one leaves."));
