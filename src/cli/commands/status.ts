import * as Effect from "effect/Effect";
import { requiresTask } from "../../domain/config.ts";
import { InvalidInput } from "../../domain/problem.ts";
import { someOf } from "../../domain/text.ts";
import { reservations, verdictInBrief } from "../../policy/notice.ts";
import { scopeName } from "../../policy/scope.ts";
import { banned } from "../../projections/retries.ts";
import type { State } from "../../projections/state.ts";
import { findSession } from "../../sessions/find.ts";
import { standingOf } from "../../task/status.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines } from "../output.ts";
import { otherSessionLines } from "../session.ts";
import { exitCodeOf, stateName, verdictLines } from "../verdict-text.ts";

const noTaskLine = ({ inForce }: State): string =>
  requiresTask(inForce.settings)
    ? 'No task is open. To open one, run: gravitas task start "objective" --scope GLOB'
    : "No task is open. One opens by itself at the agent's first change.";

const taskLines = (state: State): Array<string> => {
  const { task } = state;
  if (task === undefined) return [noTaskLine(state)];
  const { objective, mode, scope } = task.contract;
  return [
    `Task${task.ended ? " (ended)" : ""}: ${objective}`,
    `Mode: ${mode}. Scope: ${someOf(scope.map(scopeName), 10) || "no file"}.`,
    ...(task.paused === undefined ? [] : [`Paused: ${task.paused}`]),
  ];
};

const briefStatus = (id: string | undefined) =>
  Effect.flatMap(findSession({ id }), standingOf).pipe(
    Effect.map(({ verdict }) => [verdictInBrief(verdict), ...reservations(verdict)].join("; ")),
    // A status line shows nothing of a command that fails.
    Effect.catch(({ message }) => Effect.succeed(`cannot tell: ${message}`)),
  );

export const command = handler("status", function* ({ session: id, json, line }) {
  if (line && json) {
    return yield* new InvalidInput({ message: "--line and --json are two forms.", next: "Give one of them." });
  }
  if (line) return yield* printLines([`Gravitas: ${yield* briefStatus(id)}`]);
  const session = yield* findSession({ id });
  const { state, verdict, chain } = yield* standingOf(session);
  const { task } = state;
  const bans = banned(state.retries).map(({ call }) => ({
    fingerprint: call.fingerprint,
    call: call.command ?? call.tool,
  }));
  yield* json
    ? printJson({
        session: chain === "none" ? null : (state.activity.session ?? session.id),
        otherSessions: session.others,
        state: stateName(state),
        chain,
        ...verdict,
        task: task
          ? { ...task.contract, ended: task.ended, paused: task.paused, plan: task.plan, children: task.children }
          : null,
        banned: bans,
      })
    : printLines([
        ...(chain === "none" ? [] : [`Session ${session.id}: the ledger is ${chain}.`]),
        ...otherSessionLines(session),
        ...taskLines(state),
        ...verdictLines(verdict),
        ...bans.map(({ call, fingerprint }) => `Banned until something changes: ${call} (${fingerprint})`),
      ]);
  yield* exitWith(exitCodeOf(verdict));
});
