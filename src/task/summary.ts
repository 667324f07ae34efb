import * as Effect from "effect/Effect";
import { commandLine } from "../domain/text.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { isTestFile } from "../analysis/weakening/weakening.ts";
import * as ReadSet from "../projections/read-set.ts";
import { banned } from "../projections/retries.ts";
import { standingOf } from "./status.ts";
import { relatedFiles } from "../related/related.ts";

/** The search for related tests grows with each file, and a sweep over more than this has no few that matter. */
const MOST_SEARCHED_FILES = 50;

/** What a session has done and shown, on the files as they are now: enough to resume from, or to report. */
export const summarize = Effect.fnUntraced(function* (session: SessionRef) {
  const { state, verdict, chain } = yield* standingOf(session);
  const { task } = state;

  const read = ReadSet.paths(state.readSet);
  const sources = verdict.changed.filter((path) => !isTestFile(path)).slice(0, MOST_SEARCHED_FILES);
  const related = sources.length === 0 ? [] : yield* relatedFiles(session.root, sources, "target");
  const unreadTests = related
    .filter(
      ({ path, reasons }) => reasons.includes("covers-target") && !read.has(path) && !verdict.changed.includes(path),
    )
    .map(({ path }) => path);

  const checks = (task?.contract.validators ?? []).map(({ id, command }) => ({
    id,
    command: commandLine(command),
    status: verdict.validators.find((validator) => validator.id === id)?.status ?? "PENDING",
  }));

  return {
    session: chain === "none" ? null : (state.activity.session ?? session.id),
    chain,
    task: task
      ? {
          objective: task.contract.objective,
          mode: task.contract.mode,
          scope: task.contract.scope,
          plan: task.plan,
          paused: task.paused,
          openChildren: task.children.filter(({ handedOff }) => !handedOff).map(({ id }) => id),
        }
      : null,
    ...verdict,
    criteria: verdict.criteria.map((criterion) => ({
      ...criterion,
      checks: checks.filter(({ id }) => criterion.validators.includes(id)),
    })),
    read: [...read].sort(),
    unreadTests,
    failedCalls: banned(state.retries).map(({ call }) => call.command ?? call.tool),
  };
});

export type SessionSummary = Effect.Success<ReturnType<typeof summarize>>;
