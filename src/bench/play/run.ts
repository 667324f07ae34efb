import * as DateTime from "effect/DateTime";
import * as Effect from "effect/Effect";
import * as Random from "effect/Random";
import { randomUUID } from "node:crypto";
import { maskSecrets } from "../../analysis/secrets/mask.ts";
import { sha256 } from "../../domain/digest.ts";
import { InvalidInput, Refusal } from "../../domain/problem.ts";
import { thisBuild } from "../../platform/bundle.ts";
import { Files } from "../../platform/files.ts";
import { type Arm, type Episode, isValid, labelOf, slotKey } from "../episode.ts";
import { openResults } from "../results.ts";
import type { BenchTask } from "../tasks/task.ts";
import type { BenchAgent } from "./agents.ts";
import { playEpisode } from "./episode.ts";

/**
 * Every match in every arm and repeat, in random order. The arms of one match and repeat stay together, so that a pair
 * meets the same model on the same day, and an interrupted run leaves whole pairs.
 */
export const schedule = Effect.fnUntraced(function* <Match>(
  matches: ReadonlyArray<Match>,
  arms: ReadonlyArray<Arm>,
  repeats: number,
) {
  const order: Array<{ readonly match: Match; readonly arm: Arm; readonly repeat: number }> = [];
  for (let repeat = 1; repeat <= repeats; repeat += 1) {
    for (const match of yield* Random.shuffle(matches)) {
      for (const arm of yield* Random.shuffle(arms)) order.push({ match, arm, repeat });
    }
  }
  return order;
});

interface RunRequest {
  readonly agents: ReadonlyArray<BenchAgent>;
  readonly tasks: ReadonlyArray<BenchTask>;
  readonly arms: ReadonlyArray<Arm>;
  readonly repeats: number;
  readonly out: string;
  readonly home: string | undefined;
  readonly jobs: number;
}

export interface BenchProgress {
  readonly episode: Episode;
  /** Counts those that an earlier run finished. */
  readonly played: number;
  readonly total: number;
}

/** One agent on one task. The digest of its inputs leaves out where the task's file and repository lie. */
const matchOf = (agent: BenchAgent, task: BenchTask, build: string) => {
  const content = { ...task, file: undefined, repository: task.repository.commit };
  return { agent, task, inputs: sha256(JSON.stringify([content, agent.settings, build])) };
};

type Match = ReturnType<typeof matchOf>;

const refuseOtherInputs = (matches: ReadonlyArray<Match>, earlier: ReadonlyArray<Episode>, file: string) => {
  const differs = ({ agent, task, inputs }: Match) =>
    earlier.some(
      (each) => each.task === task.id && labelOf(each.player) === labelOf(agent.player) && each.inputs !== inputs,
    );
  const changed = matches.find(differs);
  if (changed === undefined) return Effect.void;
  return new Refusal({
    message: `${file} has episodes of ${changed.task.id} from another version of that task, of the settings or of Gravitas.`,
    next: "They cannot be paired with new ones. Give --out a new folder.",
  });
};

const checkHome = Effect.fnUntraced(function* (home: string | undefined) {
  if (home === undefined || (yield* (yield* Files).stat(home))?.isDirectory()) return;
  return yield* new InvalidInput({
    message: `${home} is not a folder.`,
    next: "Give --home a folder of the host's settings.",
  });
});

/** Plays every slot that has no valid episode yet, and saves each as it ends. */
export const runBench = Effect.fnUntraced(function* (
  request: RunRequest,
  onProgress: (progress: BenchProgress) => Effect.Effect<void>,
) {
  const { agents, tasks, arms, repeats, home, jobs } = request;
  yield* checkHome(home);
  const results = yield* openResults(request.out);
  const earlier = results.episodes.filter(isValid);
  const { build } = thisBuild();
  const matches = agents.flatMap((agent) => tasks.map((task) => matchOf(agent, task, build)));
  yield* refuseOtherInputs(matches, earlier, results.file);

  const filled = new Set(earlier.map(slotKey));
  const planned = (yield* schedule(matches, arms, repeats)).map(({ match, arm, repeat }) => ({
    ...match,
    slot: { player: match.agent.player, task: match.task.id, arm, repeat },
  }));
  const open = planned.filter(({ slot }) => !filled.has(slotKey(slot)));
  let played = planned.length - open.length;

  const play = Effect.fnUntraced(function* ({ agent, task, inputs, slot }: (typeof open)[number]) {
    const at = DateTime.formatIso(yield* DateTime.now);
    const outcome = yield* Effect.match(playEpisode(agent, task, slot, home), {
      onSuccess: (result) => ({ result }),
      onFailure: ({ message }) => ({ invalid: maskSecrets(message) }),
    });
    // Files that are written into the task are no real repository, whatever it claims.
    const provenance = task.repository.url === undefined ? undefined : task.provenance;
    const episode: Episode = { runId: randomUUID(), at, ...slot, provenance, inputs, ...outcome };
    yield* results.add(episode);
    played += 1;
    yield* onProgress({ episode, played, total: planned.length });
    return episode;
  });
  const episodes = yield* Effect.forEach(open, play, { concurrency: jobs });
  const invalid = episodes.filter((episode) => !isValid(episode)).length;
  return { file: results.file, played: episodes.length, invalid, resumed: planned.length - open.length };
}, Effect.scoped);
