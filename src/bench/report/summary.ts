import { groupBy } from "effect/Array";
import { sumAll } from "effect/Number";
import { ARMS } from "../../domain/commands.ts";
import type { Arm, Episode, EpisodeResult, ValidEpisode } from "../episode.ts";
import { isFalseCompletion, isFalseRefusal, isSolved, isValid, labelOf, slotKey } from "../episode.ts";
import { median, type Rate, rateOver, signFlipTest } from "./statistics.ts";

export const groupsOf = <A>(items: ReadonlyArray<A>, keyOf: (item: A) => string) =>
  Object.values(groupBy(items, keyOf));

/** The first valid episode in each slot. A later one would be a second chance. */
const counted = (episodes: ReadonlyArray<Episode>): ReadonlyArray<ValidEpisode> =>
  groupsOf(episodes.filter(isValid), slotKey).map(([first]) => first);

interface Pair {
  readonly baseline: ValidEpisode;
  readonly treated: ValidEpisode;
}

export const isMatched = ({ baseline, treated }: Pair): boolean =>
  baseline.inputs === treated.inputs && baseline.player.hostVersion === treated.player.hostVersion;

/** One player's arm against the baseline arm. */
export interface Contest {
  readonly player: string;
  readonly arm: Arm;
  /** The same task and repeat in both arms, with both episodes valid. */
  readonly pairs: ReadonlyArray<Pair>;
}

const byPlayer = (episodes: ReadonlyArray<Episode>) =>
  Object.entries(groupBy(episodes, ({ player }) => labelOf(player))).sort(([a], [b]) => a.localeCompare(b, "en"));

export const contestsOf = (episodes: ReadonlyArray<Episode>, baselineArm: Arm): ReadonlyArray<Contest> =>
  byPlayer(episodes).flatMap(([player, played]) => {
    const valid = counted(played);
    const slots = new Map(valid.map((episode) => [slotKey(episode), episode]));
    const pairOf = (treated: ValidEpisode) => {
      const baseline = slots.get(slotKey({ ...treated, arm: baselineArm }));
      return baseline === undefined ? [] : [{ baseline, treated }];
    };
    const arms = ARMS.filter((arm) => arm !== baselineArm && played.some((episode) => episode.arm === arm));
    return arms.map((arm) => ({ player, arm, pairs: valid.filter((episode) => episode.arm === arm).flatMap(pairOf) }));
  });

type Test = (result: EpisodeResult) => boolean;

/** The outcomes that get an interval, a paired test and a panel of the plot. */
export const OUTCOMES = [
  { key: "solved", title: "Solved", test: ({ score }: EpisodeResult) => isSolved(score) },
  { key: "falseCompletions", title: "False completions", test: isFalseCompletion },
  { key: "falseRefusals", title: "False refusals", test: isFalseRefusal },
] as const;

export type OutcomeKey = (typeof OUTCOMES)[number]["key"];

const perOutcome = <A>(measure: (test: Test) => A) =>
  Object.fromEntries(OUTCOMES.map(({ key, test }) => [key, measure(test)])) as Record<OutcomeKey, A>;

const countOf = (episodes: ReadonlyArray<ValidEpisode>, test: Test) =>
  episodes.filter(({ result }) => test(result)).length;

const rateOf = (episodes: ReadonlyArray<ValidEpisode>, test: Test): Rate => {
  const tasks = groupsOf(episodes, ({ task }) => task);
  return rateOver(tasks.map((repeats) => ({ hits: countOf(repeats, test), trials: repeats.length })));
};

const measuresOf = (episodes: ReadonlyArray<ValidEpisode>) => {
  const results = episodes.map(({ result }) => result);
  const covered = results.map(({ score }) => 1 - score.unmet.length / score.requirements);
  const withLedger = episodes.filter(({ result }) => result.ledger !== undefined);
  return {
    ...perOutcome((test) => rateOf(episodes, test)),
    beyondChecks: countOf(episodes, (result) => result.beyondChecks === true),
    requirementsCovered: sumAll(covered) / covered.length,
    regressions: rateOf(episodes, ({ score }) => score.regressions.length > 0),
    scopeViolations: rateOf(episodes, ({ score }) => score.outOfScope.length > 0),
    ledgersIntact: withLedger.length > 0 ? rateOf(withLedger, ({ ledger }) => ledger?.intact === true) : undefined,
    medianTokens: median(results.flatMap(({ tokens }) => tokens ?? [])),
    medianSeconds: median(results.map(({ seconds }) => seconds)),
  };
};

export type Measures = ReturnType<typeof measuresOf>;

export interface ArmRow {
  readonly player: string;
  readonly arm: Arm;
  readonly invalid: number;
  /** Absent when no episode was valid. */
  readonly measures: Measures | undefined;
}

const rowsOf = (episodes: ReadonlyArray<Episode>): ReadonlyArray<ArmRow> =>
  byPlayer(episodes).flatMap(([player, played]) =>
    ARMS.flatMap((arm) => {
      const inArm = played.filter((episode) => episode.arm === arm);
      if (inArm.length === 0) return [];
      const valid = counted(inArm);
      const invalid = inArm.filter((episode) => !isValid(episode)).length;
      return { player, arm, invalid, measures: valid.length > 0 ? measuresOf(valid) : undefined };
    }),
  );

/** The unit of the test is the task: all of its repeats add up to one difference, which keeps or flips its sign whole. */
const compare = ({ player, arm, pairs: all }: Contest) => {
  const pairs = all.filter(isMatched);
  if (pairs.length === 0) return [];
  const tasks = groupsOf(pairs, ({ treated }) => treated.task);
  const effects = perOutcome((test) => {
    const differences = tasks.map((repeats) =>
      sumAll(repeats.map(({ baseline, treated }) => Number(test(treated.result)) - Number(test(baseline.result)))),
    );
    return { difference: sumAll(differences) / pairs.length, p: signFlipTest(differences) };
  });
  return [{ player, arm, tasks: tasks.length, pairs: pairs.length, ...effects }];
};

/** The episodes in which the ledger's verdict and the repository's state disagree. */
const wrongVerdictsOf = (episodes: ReadonlyArray<Episode>) =>
  byPlayer(episodes).flatMap(([player, played]) =>
    counted(played)
      .filter(({ result }) => result.ledger !== undefined && (isFalseCompletion(result) || isFalseRefusal(result)))
      .sort((a, b) => a.task.localeCompare(b.task, "en"))
      .map(({ task, arm, result }) => ({ player, task, arm, ...result })),
  );

export const summarise = (episodes: ReadonlyArray<Episode>, baseline: Arm) => ({
  baseline,
  scripted: episodes.some(({ player }) => player.scripted),
  rows: rowsOf(episodes),
  comparisons: contestsOf(episodes, baseline).flatMap(compare),
  wrongVerdicts: wrongVerdictsOf(episodes),
  /** Valid episodes that are left out because their slot was already filled. */
  surplus: episodes.filter(isValid).length - counted(episodes).length,
});

export type BenchSummary = ReturnType<typeof summarise>;
