// The agent's own run of a validator, between its two hooks. It counts where the host gives its true exit code.
import * as Effect from "effect/Effect";
import * as HashMap from "effect/HashMap";
import { looksBlocked } from "../analysis/test-output/failure-signs.ts";
import { outputReader } from "../analysis/test-output/output.ts";
import { withoutNarrowing } from "../analysis/weakening/configs/variables.ts";
import type { ChecksInCall } from "../domain/checks-in-call.ts";
import type { Validator } from "../domain/contract.ts";
import { digested, sha256 } from "../domain/digest.ts";
import type { DraftOf } from "../domain/event.ts";
import type { After } from "../domain/hook.ts";
import type { ObservedRun, TouchedFile } from "../domain/run.ts";
import { PRIVATE_FILE, sessionFolder } from "../ledger/layout.ts";
import { hasGit } from "../observe/git/repository.ts";
import { loadManifest, type Manifest, manifestBytes, parseManifest, sameEntry } from "../observe/tree/manifest.ts";
import { type Snapshot, takeSnapshot } from "../observe/tree/snapshot.ts";
import { digestsOf } from "../observe/tree/survey.ts";
import { Environment } from "../platform/environment.ts";
import { Files } from "../platform/files.ts";
import { judgeEvidence } from "../policy/runs.ts";
import { runsOf, withByProducts } from "../projections/evidence.ts";
import type { OwnRun } from "../projections/own-runs.ts";
import type { State } from "../projections/state.ts";
import { openTask } from "../projections/task.ts";
import { dropStaleBytecode } from "../validators/stale-bytecode.ts";
import type { SessionHook } from "./session-hook.ts";

/** One file, written over by each run, since a large tree's manifest is megabytes. */
const manifestPath = ({ session }: SessionHook) => `${sessionFolder(session)}/tree-before-run`;

/** Notes the files as they are just before the run. Without that, it does not count. */
export const withTreeBefore = Effect.fnUntraced(
  function* (inSession: SessionHook, checks: ChecksInCall) {
    const variables = yield* Environment;
    // The launcher keeps NODE_OPTIONS from Node, and hands it on under this name.
    const inherited = { NODE_OPTIONS: variables.GRAVITAS_HOST_NODE_OPTIONS, ...variables };
    const isNarrowed = withoutNarrowing(inherited).dropped.length > 0;
    if (isNarrowed || inSession.state.ownRuns.isShellAltered) return checks;
    const snapshot = yield* takeSnapshot(inSession.session.root);
    yield* dropStaleBytecode(inSession.session.root, snapshot);
    const bytes = manifestBytes(snapshot);
    yield* (yield* Files).write(manifestPath(inSession), bytes, { mode: PRIVATE_FILE, fsync: false });
    return { ...checks, tree: sha256(bytes) };
  },
  (noting, _inSession, checks) => Effect.orElseSucceed(noting, () => checks),
);

const touchedSince = ({ evidence }: State, { startedAt }: OwnRun, before: Manifest, now: Snapshot) => {
  const written = [...now.values()].filter(
    (file) => file.changedAt >= startedAt || !sameEntry(before.get(file.path), file),
  );
  const removed = [...before.keys()].filter((path) => !now.has(path));
  return [...written.map(({ path }) => path), ...removed].map((path): TouchedFile => {
    const [earlier, after] = [before.get(path), now.get(path)];
    const tracked = after?.tracked ?? !HashMap.has(evidence.byProducts, path);
    return { path, before: earlier && { ...earlier, tracked }, after };
  });
};

/** What `timeout` gives, and a shell for a command that a signal ended. */
const wasCutShort = (exitCode: number): boolean => exitCode === 124 || exitCode > 128;

/** A failure counts where it is surely one validator's, and its exit code is all that has to be known. */
const isTelling = (validators: ReadonlyArray<Validator>, exitCode: number, output: string): boolean =>
  exitCode === 0 ||
  (validators.length === 1 &&
    !validators[0]?.knownFailures?.length &&
    !wasCutShort(exitCode) &&
    !looksBlocked(exitCode, output));

type RunDraft = DraftOf<"ValidatorRan">;

/** `prove` has to tell a flaky test, and what it found of a failure says more than an exit code. */
const addsToEvidence = ({ evidence }: State, { definition, inputs, result, disturbed, left }: RunDraft): boolean => {
  const recorded = runsOf(evidence, definition).find((run) => run.inputs === inputs);
  if (result === "VOID") return recorded === undefined && disturbed === undefined && left !== undefined;
  if (result === "FAIL") return recorded?.result !== "FAIL";
  return !evidence.pastRuns.some((past) => past.definition === definition && past.inputs === inputs && !past.passed);
};

const NO_EVIDENCE = (): Array<RunDraft> => [];

/** Looks at the files after the run. What it gives is pure, and says what to record on the newest state. */
export const observeOwnRun = Effect.fnUntraced(
  function* (inSession: SessionHook, run: OwnRun, { outcome, exitCode, output = "" }: After) {
    const { root } = inSession.session;
    const task = openTask(inSession.state);
    const validators = task?.contract.validators.filter(({ definition }) => run.definitions.includes(definition)) ?? [];
    const hasEnded = outcome === (exitCode === 0 ? "ok" : "failed");
    if (!task || exitCode === undefined || !hasEnded || !isTelling(validators, exitCode, output)) return NO_EVIDENCE;
    const durationMs = Math.max(0, Date.now() - run.startedAt);
    const bytes = yield* (yield* Files).readBytes(manifestPath(inSession));
    if (bytes === undefined || sha256(bytes) !== run.tree) return NO_EVIDENCE;

    const now = yield* takeSnapshot(root);
    const baseline = (yield* hasGit(root)) ? undefined : yield* loadManifest(root, task.baseline.tree);
    const touched = touchedSince(inSession.state, run, parseManifest(bytes), now).map((file) => ({
      ...file,
      inBaseline: baseline?.has(file.path) || undefined,
    }));
    const reader = outputReader();
    reader.add(Buffer.from(output));
    const { noTestsRan } = reader.finish();
    // Of several validators' output, nobody can tell whose each line is.
    if (validators.length > 1 && noTestsRan) return NO_EVIDENCE;

    return (state: State): Array<RunDraft> => {
      const named = Array.from(state.footprint.named).filter(([, { seq }]) => seq > run.seq);
      const observed: ObservedRun = { exitCode, noTestsRan, touched, namedMeanwhile: named.map(([path]) => path) };
      const drafts = validators.map((validator): RunDraft => {
        const { recorded } = judgeEvidence(state, validator, observed);
        const byProducts = withByProducts(state.evidence.byProducts, recorded.left ?? []);
        const inputs = digestsOf(now, [validator], byProducts).inputs[validator.definition] ?? "";
        return { ...recorded, byAgent: true, durationMs, output: digested(output), inputs };
      });
      return drafts.filter((draft) => addsToEvidence(state, draft));
    };
  },
  Effect.orElseSucceed(() => NO_EVIDENCE),
);
