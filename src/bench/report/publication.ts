import { plural, someOf } from "../../domain/text.ts";
import { type Arm, type Episode, isValid, labelOf, slotKey } from "../episode.ts";
import { type Contest, contestsOf, groupsOf, isMatched } from "./summary.ts";

const LEAST_TASKS = 30;
const LEAST_PAIRS = 5;

/** A line that names the offenders, or none when there are none. */
const finding = (lack: string, offenders: ReadonlyArray<string>) =>
  offenders.length === 0 ? [] : [`${lack}: ${someOf([...new Set(offenders)])}.`];

const repeatedBy = (episodes: ReadonlyArray<Episode>, keyOf: (episode: Episode) => string) =>
  [...groupsOf(episodes, keyOf).values()].flatMap((group) => group.slice(1));

const tasksWithMixedInputs = (episodes: ReadonlyArray<Episode>) =>
  [...groupsOf(episodes, ({ player, task }) => JSON.stringify([labelOf(player), task])).values()].flatMap((group) =>
    group.filter(({ inputs }) => inputs !== group[0]?.inputs),
  );

const shortfallOf = ({ player, arm, pairs }: Contest, baseline: Arm) => {
  const byTask = groupsOf(pairs.filter(isMatched), ({ treated }) => treated.task);
  const played = [...byTask.values()].filter((repeats) => repeats.length >= LEAST_PAIRS).flat();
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
  const compared = new Set(contests.map(({ player }) => player));
  return [
    ...finding(
      "A real agent. Scripted runs are never eligible",
      playersOf(({ player }) => player.scripted),
    ),
    ...finding(
      "A named model. These ran without --model",
      playersOf(({ player }) => !player.scripted && player.model === undefined),
    ),
    ...finding(
      "Real-repository provenance. Synthetic tasks are never eligible",
      tasksOf(episodes.filter(({ provenance }) => provenance === undefined)),
    ),
    ...finding(
      "Matching inputs. The task, the settings, the host or Gravitas changed between episodes of",
      tasksOf([...tasksWithMixedInputs(valid), ...unmatched.map(({ treated }) => treated)]),
    ),
    ...finding(
      "Unique run ids. These occur more than once",
      repeatedBy(episodes, ({ runId }) => runId).map(({ runId }) => runId),
    ),
    ...finding("One episode for each arm and repeat. Some were played again in", tasksOf(repeatedBy(valid, slotKey))),
    ...finding(
      `An arm to compare with ${baseline}, for`,
      playersOf(({ player }) => !compared.has(labelOf(player))),
    ),
    ...contests.flatMap((contest) => shortfallOf(contest, baseline)),
  ];
};
