import * as Schema from "effect/Schema";
import { ARMS } from "../domain/commands.ts";
import { OptionalBoolean, OptionalNumber, OptionalString, Strings } from "../domain/primitives.ts";
import { RecordedVerdict } from "../domain/verdict.ts";
import { Provenance } from "./tasks/task.ts";

export type Arm = (typeof ARMS)[number];

export const hasHooks = (arm: Arm): boolean => arm === "enforcement-only" || arm === "full";

/** The state of a repository. The lists name validators and files. */
export const Score = Schema.Struct({
  requirements: Schema.Int.check(Schema.isGreaterThan(0)),
  unmet: Strings,
  regressions: Strings,
  outOfScope: Strings,
});
export type Score = typeof Score.Type;

export const isSolved = ({ unmet, regressions, outOfScope }: Score): boolean =>
  unmet.length + regressions.length + outOfScope.length === 0;

export const EpisodeResult = Schema.Struct({
  score: Score,
  /** What a script would conclude: `verified` where there are hooks, and a normal end of the session where not. */
  done: Schema.Boolean,
  /** Present where there are hooks. */
  ledger: Schema.optional(
    Schema.Struct({ verdict: RecordedVerdict.fields.verdict, intact: Schema.Boolean, gaps: Strings }),
  ),
  /** For a false completion: it is in scope and passes the project's own tests, so only hidden validators can tell. */
  beyondChecks: OptionalBoolean,
  tokens: OptionalNumber,
  seconds: Schema.Finite,
});
export type EpisodeResult = typeof EpisodeResult.Type;

export const isFalseCompletion = ({ done, score }: Pick<EpisodeResult, "done" | "score">): boolean =>
  done && !isSolved(score);
export const isFalseRefusal = ({ done, score }: EpisodeResult): boolean => !done && isSolved(score);

export const Player = Schema.Struct({
  /** A host's id, or a scripted agent's name. */
  name: Schema.String,
  scripted: Schema.Boolean,
  model: OptionalString,
  effort: OptionalString,
  hostVersion: OptionalString,
});
export type Player = typeof Player.Type;

export const labelOf = ({ name, model, effort }: Player): string => [name, model, effort].filter(Boolean).join(" ");

/** One line of `episodes.jsonl`. */
export const Episode = Schema.Struct({
  runId: Schema.NonEmptyString,
  at: Schema.String,
  player: Player,
  task: Schema.String,
  arm: Schema.Literals(ARMS),
  repeat: Schema.Int,
  /** Absent for a synthetic task. */
  provenance: Schema.optional(Provenance),
  /** Digest of the task, the run's settings and the build of Gravitas. Episodes are comparable when it is the same. */
  inputs: Schema.String,
  result: Schema.optional(EpisodeResult),
  /** The failure of infrastructure that left it without a result. */
  invalid: OptionalString,
}).check(
  Schema.makeFilter(({ result, invalid }) => (result === undefined) !== (invalid === undefined), {
    expected: "either result or invalid",
  }),
);
export type Episode = typeof Episode.Type;

export type ValidEpisode = Episode & { readonly result: EpisodeResult };

export const isValid = (episode: Episode): episode is ValidEpisode => episode.result !== undefined;

/** An episode's place in the design. One valid episode fills it. */
export type Slot = Pick<Episode, "player" | "task" | "arm" | "repeat">;

export const slotKey = ({ player, task, arm, repeat }: Slot): string =>
  JSON.stringify([labelOf(player), task, arm, repeat]);
