import type { NatsConnection } from "@nats-io/transport-node";
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import * as Stream from "effect/Stream";
import * as SubscriptionRef from "effect/SubscriptionRef";
import { openStream } from "../../mirror/jetstream.ts";
import { MemberProfile } from "../client.ts";
import { PanelLog } from "../log.ts";
import { byReputation, nextLeader, type Reputations } from "../protocol/board.ts";
import type { Attendance } from "../protocol/task.ts";
import { decoded, LEASE_STREAM, type Subjects, subscribe } from "./messaging.ts";

/** A lease that has not been renewed for this long is open to bids. */
export const LEASE_MS = 4000;
/** Each member bids this long after the one ranked above it. */
export const BID_STEP_MS = 1500;

interface LeaseView {
  readonly me: string;
  readonly holder: string | undefined;
  /** How long this member has seen the lease unchanged, by its own clock, so that clocks need not agree. */
  readonly unchangedMs: number;
  readonly present: ReadonlyArray<string>;
  readonly reputations: Reputations;
}

/** Whose name this member should now write into the lease, if anyone's. */
export const nextHolder = ({ me, holder, unchangedMs, present, reputations }: LeaseView): string | undefined => {
  if (holder === me) return nextLeader(reputations, me, present);
  const bidders = present.filter((member) => member !== holder).toSorted();
  const rank = byReputation(reputations, bidders).indexOf(me);
  // Even the first waits a step for a vacant lease, to hear who else is there.
  const opensAfter = holder === undefined ? BID_STEP_MS : LEASE_MS;
  return unchangedMs >= opensAfter + rank * BID_STEP_MS ? me : undefined;
};

const EVERY_BEAT = Schedule.spaced("500 millis");

/** Learns who is running from heartbeats, and who leads from the lease, for as long as `run` runs. */
export const trackAttendance = Effect.fnUntraced(function* (
  connection: NatsConnection,
  subjects: Subjects,
  me: MemberProfile,
) {
  const { board } = yield* PanelLog;
  const leases = yield* openStream(connection, LEASE_STREAM);
  yield* leases.ensure;
  const heartbeats = yield* subscribe(connection, subjects.heartbeat);

  const heard = new Map([[me.id, { profile: me, at: Infinity }]]);
  let lease = { holder: undefined as string | undefined, revision: -1, since: 0 };

  const present = () => [...heard].filter(([, { at }]) => performance.now() - at < LEASE_MS).map(([id]) => id);

  const beat = Effect.try(() => connection.publish(subjects.heartbeat, JSON.stringify(me)));

  const listen = Stream.runForEach(heartbeats, (message) =>
    Effect.sync(() => {
      const profile = decoded(MemberProfile, message);
      if (profile && profile.id !== me.id) heard.set(profile.id, { profile, at: performance.now() });
    }),
  );

  const note = Effect.fnUntraced(function* (holder: string | undefined, revision: number) {
    if (holder !== lease.holder) yield* Effect.logInfo(`${holder} leads.`);
    if (revision !== lease.revision) lease = { holder, revision, since: performance.now() };
  });

  const tendLease = Effect.gen(function* () {
    const newest = yield* leases.last(subjects.lease);
    yield* note(newest?.string(), newest?.seq ?? 0);
    const { reputations } = yield* SubscriptionRef.get(board);
    const unchangedMs = performance.now() - lease.since;
    const holder = nextHolder({ me: me.id, holder: lease.holder, unchangedMs, present: present(), reputations });
    if (holder === undefined) return;
    const revision = yield* leases.append(subjects.lease, lease.revision, holder);
    if (revision !== undefined) yield* note(holder, revision);
  }).pipe(Effect.catch(({ message }) => Effect.logWarning(message)));

  return {
    attendance: Effect.sync((): Attendance => ({ leader: lease.holder, present: present() })),
    profileOf: (id: string): MemberProfile => heard.get(id)?.profile ?? { id },
    run: Effect.all([listen, Effect.repeat(Effect.ignore(beat), EVERY_BEAT), Effect.repeat(tendLease, EVERY_BEAT)], {
      concurrency: "unbounded",
    }),
  };
});
