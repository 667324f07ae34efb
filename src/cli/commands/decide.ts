import { append } from "../../ledger/append.ts";
import { decodeFile, parseJson } from "../../platform/json.ts";
import { advice, plan, Signals } from "../../policy/planning.ts";
import { readTask } from "../../sessions/find.ts";
import { planFor } from "../../task/tasks.ts";
import { takeSnapshot } from "../../observe/tree/snapshot.ts";
import { handler } from "../handler.ts";
import { printJson, printLines } from "../output.ts";
import { useSession } from "../session.ts";

export const command = handler("decide", function* ({ signals, session: id, json }) {
  if (signals !== undefined) {
    return yield* printJson(plan(yield* decodeFile(Signals, yield* parseJson(signals, "--signals"), "--signals")));
  }
  const session = yield* useSession({ id, writes: true }, json);
  const { state, task } = yield* readTask(session);
  const planned = planFor(state, task.contract, yield* takeSnapshot(session.root), task.scopeWidened);
  yield* append(session, [{ type: "PlanRecorded", plan: planned }]);
  yield* json
    ? printJson({ session: session.id, ...planned })
    : printLines(advice(planned, state.inForce.settings.profile));
});
