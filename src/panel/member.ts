import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as FiberMap from "effect/FiberMap";
import * as Stream from "effect/Stream";
import * as SubscriptionRef from "effect/SubscriptionRef";
import { PanelLog, send } from "./log.ts";
import type { Model } from "./models/connect.ts";
import { parseBallot, promptFor } from "./prompts.ts";
import type { Contribution } from "./protocol/decide.ts";
import { type Attendance, onDuty, type OpenTask, overdue } from "./protocol/task.ts";

const DEADLINE_CHECK = "200 millis";

const abstain = (reason: string): Contribution => ({ type: "Abstain", reason });

const contributionOf = ({ phase }: OpenTask, reply: string): Contribution => {
  if (phase !== "vote") return { type: "Write", text: reply };
  const ballot = parseBallot(reply);
  return ballot ? { type: "Vote", ballot } : abstain("its reply was not a vote");
};

const contribute = Effect.fnUntraced(function* (id: string, task: OpenTask, member: string, model: Model) {
  const contribution = yield* model(promptFor(task)).pipe(
    Effect.match({ onSuccess: (reply) => contributionOf(task, reply), onFailure: ({ message }) => abstain(message) }),
  );
  yield* send(id, { ...contribution, member, step: task.step });
});

/** All that one member owes the open tasks now, under keys that stay the same for as long as it does. */
const dutiesOf = Effect.fnUntraced(function* (me: string, model: Model, attendance: Attendance) {
  const board = yield* SubscriptionRef.get((yield* PanelLog).board);
  const now = yield* Clock.currentTimeMillis;
  const duties = new Map<string, ReturnType<typeof send>>();
  for (const [id, { task }] of board.open) {
    const { step } = task;
    if (onDuty(task, attendance).includes(me)) duties.set(`${id} ${step}`, contribute(id, task, me, model));
    for (const { member, reason } of attendance.leader === me ? overdue(task, attendance, now) : []) {
      duties.set(`${id} ${step} ${member}`, send(id, { ...abstain(reason), member, step }));
    }
  }
  return duties;
});

/** Acts as one member until interrupted. A call to the model is cancelled once its task no longer needs it. */
export const serveAsMember = Effect.fnUntraced(function* (
  me: string,
  model: Model,
  attendance: Effect.Effect<Attendance>,
) {
  const { board } = yield* PanelLog;
  const running = yield* FiberMap.make<string>();
  const reconcile = Effect.gen(function* () {
    const duties = yield* dutiesOf(me, model, yield* attendance);
    const lapsed = Array.from(running, ([key]) => key).filter((key) => !duties.has(key));
    for (const key of lapsed) yield* FiberMap.remove(running, key);
    for (const [key, duty] of duties) {
      const logged = Effect.catch(duty, ({ message }) => Effect.logError(message));
      yield* FiberMap.run(running, key, logged, { onlyIfMissing: true });
    }
  });
  yield* Stream.runForEach(Stream.merge(SubscriptionRef.changes(board), Stream.tick(DEADLINE_CHECK)), () => reconcile);
}, Effect.scoped);
