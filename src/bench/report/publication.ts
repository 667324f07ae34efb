import { plural, someOf } from "../../domain/text.ts";
import { type Arm, type Episode, isValid, labelOf, slotKey } from "../episode.ts";
import { type Contest, contestsOf, groupsOf, isMatched } from "./summary.ts";

const LEAST_TASKS = 30;
const LEAST_PAIRS = 5;

const repeatedBy = (episodes: ReadonlyArray<Episode>, keyOf: (episode: Episode) => string) =>
  groupsOf(episodes, keyOf).flatMap((group) => group.slice(1));

const withMixedInputs = (episodes: ReadonlyArray<Episode>) =>
  groupsOf(episodes, ({ player, task }) => JSON.stringify([labelOf(player), task])).flatMap((group) =>
    group.filter(({ inputs }) => inputs !== group[0].inputs),
  );

const shortfallOf = ({ player, arm, pairs }: Contest, baseline: Arm) => {
  const byTask = groupsOf(pairs.filter(isMatched), ({ treated }) => treated.task);
  const played = byTask.filter((repeats) => repeats.length >= LEAST_PAIRS).flat();
  // One commit under two names is one task.
  const tasks = new Set(played.map(({ treated }) => treated.provenance?.commit ?? treated.task)).size;
  if (tasks >= LEAST_TASKS) return [];
  const wanted = `${LEAST_TASKS} distinct tasks with ${LEAST_PAIRS} valid pairs each`;
  return [`${wanted}: ${player} has ${plural(tasks, "such task")} for ${arm} against ${baseline}.`];
};

/** What these episodes lack to support a public claim. Nothing, when they are eligible. */
export const missingForPublication = (episodes: ReadonlyArray<Episode>, baseline: Arm): ReadonlyArray<string> => {
  const contests = contestsOf(episodes, baseline);
  const valid = episodes.filter(isValid);
  const playersOf = (test: (episode: Episode) => boolean) => episodes.filter(test).map(({ player }) => labelOf(player));
  const tasksOf = (some: ReadonlyArray<Episode>) => some.map(({ task }) => task);
  const unmatched = contests.flatMap(({ pairs }) => pairs.filter((pair) => !isMatched(pair)));
  const changed = [...withMixedInputs(valid), ...unmatched.map(({ treated }) => treated)];
  const synthetic = episodes.filter(({ provenance }) => provenance === undefined);
  const compared = new Set(contests.map(({ player }) => player));
  const offendersByLack = {
    "A real agent. Scripted runs are never eligible": playersOf(({ player }) => player.scripted),
    "A named model. These ran without --model": playersOf(
      ({ player }) => !player.scripted && player.model === undefined,
    ),
    "Real-repository provenance. Synthetic tasks are never eligible": tasksOf(synthetic),
    "Matching inputs. The task, the settings, the host or Gravitas changed between episodes of": tasksOf(changed),
    "Unique run ids. These occur more than once": repeatedBy(episodes, ({ runId }) => runId).map(({ runId }) => runId),
    "One episode for each arm and repeat. Some were played again in": tasksOf(repeatedBy(valid, slotKey)),
    [`An arm to compare with ${baseline}, for`]: playersOf(({ player }) => !compared.has(labelOf(player))),
  };
  const lacks = Object.entries(offendersByLack)
    .filter(([, offenders]) => offenders.length > 0)
    .map(([lack, offenders]) => `${lack}: ${someOf([...new Set(offenders)])}.`);
  return [...lacks, ...contests.flatMap((contest) => shortfallOf(contest, baseline))];
};
