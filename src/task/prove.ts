import * as Effect from "effect/Effect";
import type { Validator } from "../domain/contract.ts";
import type { Draft, DraftOf } from "../domain/event.ts";
import type { Change, Gap, Verdict } from "../domain/verdict.ts";
import { append, transact } from "../ledger/append.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { judgeEvidence } from "../policy/runs.ts";
import { judge } from "../policy/verdict.ts";
import { withByProducts } from "../projections/evidence.ts";
import { namedAs } from "../projections/footprint.ts";
import { anticipate, type State } from "../projections/state.ts";
import type { Task } from "../projections/task.ts";
import { unmasked } from "../validators/run.ts";
import type { Snapshot } from "../observe/tree/snapshot.ts";
import { digestsOf, type Survey, survey } from "../observe/tree/survey.ts";
import { readTask } from "../sessions/find.ts";
import { readSettings, synced } from "../observe/settings.ts";
import { tryWithoutChange } from "../trials/without-change.ts";
import { checkIds } from "./ids.ts";
import { watchedRun } from "./watched-run.ts";

type RunDraft = DraftOf<"ValidatorRan">;

export type ProveProgress =
  | { readonly type: "running" | "trying"; readonly validator: Validator }
  | { readonly type: "ran"; readonly run: RunDraft; readonly tail: string }
  | { readonly type: "tried"; readonly validator: Validator; readonly finding: string };

export interface ProveOptions {
  /** Validators or criteria. By default, all that the verdict needs. */
  readonly ids?: ReadonlyArray<string>;
  /** Run fresh ones too, and whatever else stands in the way. */
  readonly force?: boolean;
  readonly by?: "prove" | "seal";
  readonly onProgress?: (progress: ProveProgress) => Effect.Effect<void>;
}

/** Closing these changes the files, which would make a run stale at once. */
const CHEAP_FAILINGS: ReadonlyArray<Gap["kind"]> = ["scope", "scratch", "weakened", "team-policy", "config"];

/** A new file that a command left may be the validators' own by-product, which only running them can show. */
const hasCheapFailing = (state: State, { observed, snapshot }: Survey): boolean => {
  const mayBeByProduct = ({ path }: Change) =>
    snapshot.get(path)?.tracked === false && namedAs(state.footprint, path)?.last === undefined;
  const changes = observed.changes.filter((change) => !mayBeByProduct(change));
  const { gaps } = judge(state, { ...observed, changes, facts: undefined });
  return gaps.some(({ kind }) => CHEAP_FAILINGS.includes(kind));
};

const assess = Effect.fnUntraced(function* (session: SessionRef, snapshot?: Snapshot) {
  const { state: recorded, task } = yield* readTask(session);
  const sync = yield* readSettings(session.root, recorded, "cli");
  const state = synced(recorded, sync);
  const seen = yield* survey(session, state, task, snapshot);
  // The survey has drawn its conclusions from this very state, so they need not be drawn again.
  return { state, task, sync, seen, verdict: judge(state, { ...seen.observed, facts: undefined }) };
});

const chosen = Effect.fnUntraced(function* ({ contract }: Task, verdict: Verdict, names: ReadonlyArray<string>) {
  const ids = names.map((name) => contract.validators.find(({ aliases }) => aliases?.includes(name))?.id ?? name);
  yield* checkIds(ids, [...verdict.validators, ...verdict.criteria], "no validator or criterion");
  const wanted =
    ids.length === 0
      ? verdict.validators.filter(({ needed }) => needed).map(({ id }) => id)
      : [...ids, ...verdict.criteria.filter(({ id }) => ids.includes(id)).flatMap(({ validators }) => validators)];
  return contract.validators.filter(({ id }) => wanted.includes(id));
});

const statusOf = (verdict: Verdict, validator: Validator) =>
  verdict.validators.find(({ id }) => id === validator.id)?.status;

interface RunRequest {
  readonly validator: Validator;
  readonly before: Snapshot;
  readonly checkFiles: string | undefined;
  /** The same validator's runs just before this one, each of which left a file that may be someone's save. */
  readonly earlier: ReadonlyArray<RunDraft>;
}

const runOne = Effect.fnUntraced(function* (session: SessionRef, request: RunRequest) {
  const { validator, before, checkFiles, earlier } = request;
  const runnable = yield* unmasked(session.root, validator);
  const { run, after, state } = yield* watchedRun(session, runnable, before, new Set(earlier.at(-1)?.byProducts));
  const { recorded, runsAgain } = judgeEvidence(state, validator, { ...run, repeats: earlier.length });
  const byProducts = withByProducts(state.evidence.byProducts, recorded.left ?? []);
  const inputs = digestsOf(after, [validator], byProducts).inputs[validator.definition] ?? "";
  const draft: RunDraft = { ...recorded, durationMs: run.durationMs, output: run.output, inputs, checkFiles };
  yield* append(session, [draft]);
  return { run: draft, after, tail: run.tail, runsAgain };
});

/** Runs the validators that are not fresh, and records the verdict. */
export const prove = Effect.fnUntraced(function* (session: SessionRef, options: ProveOptions = {}) {
  const { ids = [], force = false, by = "prove", onProgress = () => Effect.void } = options;
  let now = yield* assess(session);
  const wanted = yield* chosen(now.task, now.verdict, ids);
  const heldBack = !force && ids.length === 0 && hasCheapFailing(now.state, now.seen);
  const validators = heldBack ? [] : wanted;
  const runs: Array<RunDraft> = [];

  const runAll = Effect.fnUntraced(function* (due: ReadonlyArray<Validator>) {
    if (due.length === 0) return;
    let { snapshot } = now.seen;
    for (const validator of due) {
      const checkFiles = now.seen.observed.checkFiles?.[validator.definition];
      const earlier: Array<RunDraft> = [];
      while (true) {
        yield* onProgress({ type: "running", validator });
        const request = { validator, before: snapshot, checkFiles, earlier };
        const { run, after, tail, runsAgain } = yield* runOne(session, request);
        yield* onProgress({ type: "ran", run, tail: runsAgain ? "" : tail });
        snapshot = after;
        (runsAgain ? earlier : runs).push(run);
        if (!runsAgain) break;
      }
    }
    now = yield* assess(session, snapshot);
  });

  yield* runAll(
    validators.filter((validator) => force || !["PASS", "UNPROVEN"].includes(statusOf(now.verdict, validator) ?? "")),
  );
  // A file that a later run showed to be a by-product was still an input of the runs before it.
  const undisturbed = runs.every(({ disturbed }) => disturbed === undefined);
  yield* runAll(undisturbed ? validators.filter((validator) => statusOf(now.verdict, validator) === "STALE") : []);

  const unproven = validators.filter(
    (validator) => statusOf(now.verdict, validator) === "UNPROVEN" && now.seen.changes.length > 0,
  );
  for (const validator of unproven) {
    yield* onProgress({ type: "trying", validator });
    const { finding, drafts } = yield* tryWithoutChange(session.root, now.state, validator, now.seen);
    yield* append(session, drafts);
    yield* onProgress({ type: "tried", validator, finding });
  }
  if (unproven.length > 0) now = yield* assess(session);

  const { observed } = now.seen;
  const { verdict, state } = yield* transact(session, (recorded, at) => {
    const state = anticipate(recorded, now.sync(recorded), at);
    const verdict = judge(state, observed);
    const drafts: Array<Draft> = [...now.sync(recorded), { type: "VerdictReached", by, verdict, observed }];
    return Effect.succeed({ drafts, result: { verdict, state } });
  });
  return { verdict, runs, heldBack, state };
});
