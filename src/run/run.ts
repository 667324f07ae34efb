import * as Effect from "effect/Effect";
import { randomUUID } from "node:crypto";
import type { TaskRequest } from "../domain/contract.ts";
import { Refusal } from "../domain/problem.ts";
import type { Verdict } from "../domain/verdict.ts";
import { type HostRequest, kitFor } from "../hosts/kit.ts";
import { anchoredRoots } from "../ledger/anchor.ts";
import type { SessionRef } from "../ledger/layout.ts";
import { workspaceRoot } from "../observe/root.ts";
import { exists } from "../platform/files.ts";
import { unverified } from "../policy/verdict.ts";
import { standingOf } from "../task/status.ts";
import { startTask } from "../task/start.ts";
import { type HostFailure, type HostResult, type RunFailure, runFailure } from "./outcome.ts";
import { checkRequest, spawnHost } from "./spawn.ts";

export interface RunResult extends Omit<HostResult, "failure"> {
  readonly ok: boolean;
  readonly verdict: Verdict;
  /** The ledger's session. It is the host's `sessionId`, unless a contract had to be opened before the host started. */
  readonly session: string | undefined;
  readonly failure: RunFailure | undefined;
}

const UNGUARDED = unverified({
  kind: "ledger",
  message: "No hook recorded this run.",
  next: "Check that the host loads and trusts the hooks: gravitas doctor",
});

const openContract = Effect.fnUntraced(function* (root: string, task: TaskRequest) {
  const session = { root, id: `run-${randomUUID()}` };
  if (yield* startTask(session, task, "person")) return session.id;
  return yield* new Refusal({
    message: "This project's config switches Gravitas off, so nothing could be verified.",
    next: 'Remove "enabled": false from .gravitas/config.json.',
  });
});

/** A session that also worked in another workspace, such as a subagent's worktree, must be proven there too. */
const worstStanding = Effect.fnUntraced(function* (session: SessionRef) {
  const here = yield* standingOf(session);
  for (const root of yield* anchoredRoots(session.id)) {
    if (root === session.root || !(yield* exists(root))) continue;
    const there = yield* standingOf({ root, id: session.id });
    if (there.verdict.verdict === "unverified") return there;
  }
  return here;
});

/** The verdict on a session that has ended, and why it is no success, if it is none. */
export const verdictAfterRun = Effect.fnUntraced(function* (
  session: SessionRef | undefined,
  hostFailure?: HostFailure,
) {
  const standing = session && (yield* worstStanding(session));
  const hooked = standing !== undefined && (standing.state.activity.hooked || standing.chain === "broken");
  const verdict = hooked ? standing.verdict : UNGUARDED;
  return { verdict, failure: runFailure({ hostFailure, hooked, verdict, contract: standing?.state.task?.contract }) };
});

/** Runs a host with nobody to ask, under the hooks that `init` installed, and judges the files that it leaves. */
export const runUnattended = Effect.fnUntraced(function* (host: string, request: HostRequest, task?: TaskRequest) {
  yield* checkRequest(yield* kitFor(host), request);
  const root = yield* workspaceRoot(request.cwd);
  const opened = task && (yield* openContract(root, task));
  const ran = yield* spawnHost(host, request, { GRAVITAS_UNATTENDED: "1", GRAVITAS_SESSION: opened });

  const id = opened ?? ran.sessionId;
  const { verdict, failure } = yield* verdictAfterRun(id === undefined ? undefined : { root, id }, ran.failure);
  return { ...ran, ok: failure === undefined, verdict, session: id, failure } satisfies RunResult;
});
