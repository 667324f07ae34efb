import { errors, type NatsConnection } from "@nats-io/transport-node";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import * as Stream from "effect/Stream";
import { messageOf } from "../../domain/problem.ts";
import { Unavailable } from "../../mirror/connection.ts";
import { subjectToken } from "../../mirror/jetstream.ts";
import { shapedJson } from "../../domain/primitives.ts";

/** The subjects of one panel. Several can share a server. */
export const subjectsOf = (panel: string) => {
  const name = subjectToken(panel);
  return {
    log: `gravitas.panel.log.${name}.>`,
    task: (id: string) => `gravitas.panel.log.${name}.task.${subjectToken(id)}`,
    roster: `gravitas.panel.log.${name}.roster`,
    lease: `gravitas.panel.lease.${name}`,
    heartbeat: `gravitas.panel.heartbeat.${name}`,
    /** Requests that any one agent answers. */
    admit: `gravitas.panel.ask.${name}.admit`,
    status: `gravitas.panel.ask.${name}.status`,
    /** Answered by the agent that runs as this member. */
    member: (id: string) => `gravitas.panel.ask.${name}.member.${subjectToken(id)}`,
  };
};
export type Subjects = ReturnType<typeof subjectsOf>;

export const LOG_STREAM = { name: "GRAVITAS_PANEL", subjects: "gravitas.panel.log.>" };
export const LEASE_STREAM = { name: "GRAVITAS_PANEL_LEASES", subjects: "gravitas.panel.lease.>", newestOnly: true };

const REPLY_TIMEOUT_MS = 5000;

/** Anyone may publish on a subject, so what does not decode is `undefined`, and is ignored. */
export const decoded = <A>(schema: Schema.Codec<A, unknown>, message: { string(): string }): A | undefined =>
  shapedJson(schema, message.string());

const unavailable = (cause: unknown) =>
  new Unavailable({ message: `The panel did not answer: ${messageOf(cause)}.`, next: "Check its agents and NATS." });

/** Subscribes at once. With a `queue`, each message goes to only one of the subscribers. */
export const subscribe = Effect.fnUntraced(function* (connection: NatsConnection, subject: string, queue?: string) {
  const subscription = yield* Effect.acquireRelease(
    Effect.sync(() => connection.subscribe(subject, { queue })),
    (opened) => Effect.sync(() => opened.unsubscribe()),
  );
  // The iterator's `return` waits for the next message, so it is hidden. Unsubscribing ends the iterator.
  const messages = subscription[Symbol.asyncIterator]();
  return Stream.fromAsyncIterable({ [Symbol.asyncIterator]: () => ({ next: () => messages.next() }) }, unavailable);
});

/** The reply, or `undefined` when nobody listens on the subject. */
export const request = (connection: NatsConnection, subject: string, body = "") =>
  Effect.tryPromise({
    try: () =>
      connection.request(subject, body, { timeout: REPLY_TIMEOUT_MS }).catch((cause: unknown) => {
        if (cause instanceof errors.RequestError && cause.isNoResponders()) return undefined;
        throw cause;
      }),
    catch: unavailable,
  });
