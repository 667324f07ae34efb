import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as Scope from "effect/Scope";
import type { ValidatorConfig } from "../domain/config.ts";
import { sha256 } from "../domain/digest.ts";
import type { ManifestEntry } from "../observe/tree/manifest.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import { temporaryCopy, type TreeCopy } from "./copy/copy.ts";

/** What a trial puts at a path. With no bytes, the file is absent. */
export interface Version {
  readonly bytes: Buffer | undefined;
  /** By default, that of the file in the working tree. */
  readonly mode?: ManifestEntry["mode"];
}

/** How a trial's files differ from the working tree. */
export type Edits = ReadonlyMap<string, Version>;

export const written = (text: string): Version => ({ bytes: Buffer.from(text) });

export const NO_EDITS: Edits = new Map();

/** Where two give the same path, the later wins. */
export const together = (...all: Array<Edits>): Edits => new Map(all.flatMap((edits) => [...edits]));

export type TrialRun = Effect.Success<ReturnType<TreeCopy["run"]>>;

interface RunOptions {
  readonly only?: ReadonlyArray<string>;
  readonly anew?: boolean;
}

const VALIDATOR_START = "100 millis";

const digestOf = ({ bytes, mode }: Version): string => (bytes ? `${mode} ${sha256(bytes)}` : "absent");

/** The same text for the same edits. */
export const keyOfEdits = (edits: Edits): string =>
  JSON.stringify(Array.from(edits, ([path, version]) => `${digestOf(version)} ${path}`).sort());

/**
 * Runs checks in one copy of the working tree, each with its own edits. Every command that asks "what if" does it here.
 * The copy is made when it is first needed, and lasts until the scope closes.
 */
export const openLab = Effect.fnUntraced(function* (root: string, first: Snapshot) {
  const scope = yield* Effect.scope;
  let [isStarted, snapshot, isBehind] = [false, first, false];
  const make = Effect.suspend(() => Scope.provide(temporaryCopy(root, snapshot), scope));
  const making = yield* Effect.cached(Effect.forkIn(make, scope));
  const applied = new Map<string, string>();
  const results = new Map<string, TrialRun>();

  const start = Effect.suspend(() => {
    isStarted = true;
    return making;
  });

  const copy = Effect.gen(function* () {
    const made = yield* Fiber.join(yield* start);
    if (!isBehind) return made;
    yield* made.refresh(snapshot);
    isBehind = false;
    applied.clear();
    return made;
  });

  const apply = Effect.fnUntraced(function* (edits: Edits) {
    const made = yield* copy;
    for (const path of applied.keys()) {
      if (edits.has(path)) continue;
      yield* made.reset(path);
      applied.delete(path);
    }
    for (const [path, version] of edits) {
      if (applied.get(path) !== digestOf(version))
        yield* made.put(path, version.bytes, version.mode ?? snapshot.get(path)?.mode);
      applied.set(path, digestOf(version));
    }
    return made;
  });

  return {
    copy,
    /** Makes the copy while a validator runs. It lets that start first, since both need this thread. */
    prepare: Effect.asVoid(Effect.forkIn(Effect.delay(start, VALIDATOR_START), scope)),
    /** Says that the working tree may have changed, as it does when a validator builds something. */
    follow: (now: Snapshot) => {
      isBehind ||= isStarted;
      snapshot = now;
      results.clear();
    },
    /** `only` names test files. The same question is not asked twice, unless it is asked `anew`. */
    run: Effect.fnUntraced(function* (validator: ValidatorConfig, edits: Edits, { only, anew }: RunOptions = {}) {
      const { command, cwd, env } = validator;
      const question = JSON.stringify([command, cwd, env, only, keyOfEdits(edits)]);
      const result =
        (anew ? undefined : results.get(question)) ??
        (yield* (yield* apply(edits)).run(validator, { only, isTrial: true }));
      results.set(question, result);
      return result;
    }),
  };
});

export type Lab = Effect.Success<ReturnType<typeof openLab>>;
