import * as Effect from "effect/Effect";
import type { Config } from "../domain/config.ts";
import { Refusal } from "../domain/problem.ts";
import { someOf } from "../domain/text.ts";
import { isInputOf } from "../policy/evidence.ts";
import { maskArgv } from "../analysis/secrets/mask.ts";
import { findWeakening, guardsChecks, namedByValidator } from "../analysis/weakening/weakening.ts";
import { runValidator } from "../validators/run.ts";
import { discoverValidators } from "../discovery/discover.ts";
import { type GitChange, textsOf } from "../observe/git/branch.ts";

interface Change {
  /** The base's. */
  readonly config: Config;
  readonly changes: ReadonlyArray<GitChange>;
  readonly uncommitted: ReadonlyArray<string>;
  readonly onRun: (id: string) => Effect.Effect<void>;
}

/** Runs those of the base's validators that apply to a change, in the working tree. */
export const rerunValidators = Effect.fnUntraced(function* (
  root: string,
  { config, changes, uncommitted, onRun }: Change,
) {
  const changed = new Set(changes.map(({ path }) => path));
  const differing = uncommitted.filter((path) => changed.has(path));
  if (differing.length > 0) {
    const message = `The validators would not run on what is committed, because ${someOf(differing)} changed since.`;
    return yield* new Refusal({ message, next: "Commit or stash that, then try again." });
  }

  const validators = config.validators ?? (yield* discoverValidators(root));
  const guarding = changes.filter(({ path }) => guardsChecks(path) || namedByValidator(path, validators));
  const { weakenings } = findWeakening(yield* textsOf(root, guarding), validators);
  const applying = validators.filter((validator) => [...changed].some(isInputOf(validator)));
  const runs = yield* Effect.forEach(
    applying,
    Effect.fnUntraced(function* (validator) {
      yield* onRun(validator.id);
      const { passed, exitCode, durationMs, note, tail } = yield* runValidator(root, validator);
      return { id: validator.id, command: maskArgv(validator.command), passed, exitCode, durationMs, note, tail };
    }),
  );
  return { configured: validators.length, discovered: config.validators === undefined, runs, weakenings };
});

export type Rerun = Effect.Success<ReturnType<typeof rerunValidators>>;
