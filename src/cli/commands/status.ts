import { someOf } from "../../domain/text.ts";
import { banned } from "../../projections/retries.ts";
import type { State } from "../../projections/state.ts";
import { findSession } from "../../sessions/find.ts";
import { standingOf } from "../../task/status.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines } from "../output.ts";
import { otherSessionLines } from "../session.ts";
import { exitCodeOf, stateName, verdictLines } from "../verdict-text.ts";

const taskLines = ({ task }: State): Array<string> => {
  if (task === undefined) return ['No task is open. To open one, run: gravitas task start "objective" --scope GLOB'];
  const { objective, mode, scope } = task.contract;
  return [
    `Task: ${objective}`,
    `Mode: ${mode}. Scope: ${someOf(scope, 10) || "no file"}.`,
    ...(task.paused === undefined ? [] : [`Paused: ${task.paused}`]),
  ];
};

export const command = handler("status", function* ({ session: id, json }) {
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
        task: task ? { ...task.contract, paused: task.paused, plan: task.plan, children: task.children } : null,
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
