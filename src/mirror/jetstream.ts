import { JetStreamApiCodes, JetStreamApiError, jetstreamManager } from "@nats-io/jetstream";
import { errors, type MsgHdrs, type NatsConnection } from "@nats-io/transport-node";
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import * as Stream from "effect/Stream";
import { sha256 } from "../domain/digest.ts";
import { ExternalError, messageOf } from "../domain/problem.ts";
import { mayPass, Unavailable } from "./connection.ts";

const REQUEST_TIMEOUT_MS = 5000;
/** Long enough for two elections. */
const DEFAULT_PATIENCE_SECONDS = 20;
/** A cluster answers this while its servers are still finding each other. */
const NO_SUITABLE_PEERS = 10005;

const SAME_ID_IN_FLIGHT = 10158;
const PLACE_TAKEN = [
  JetStreamApiCodes.StreamWrongLastSequence,
  JetStreamApiCodes.StreamWrongLastSequenceUnknown,
  SAME_ID_IN_FLIGHT,
];

/** Any name as one token of a subject. */
export const subjectToken = (name: string): string => (/^[\w-]{1,64}$/.test(name) ? name : sha256(name).slice(0, 32));

const isRefusal = (cause: unknown): boolean => {
  if (cause instanceof JetStreamApiError) return cause.status < 500 && cause.code !== NO_SUITABLE_PEERS;
  if (cause instanceof errors.PermissionViolationError || cause instanceof errors.InvalidArgumentError) return true;
  return cause instanceof Error && cause.cause !== undefined && isRefusal(cause.cause);
};

const problemOf = (cause: unknown): ExternalError =>
  isRefusal(cause)
    ? new ExternalError({
        message: `NATS refused a request: ${messageOf(cause)}.`,
        next: "Check this user's permissions, and the server's limits.",
      })
    : new Unavailable({
        message: `JetStream is unavailable (${messageOf(cause)}). It needs a majority of its servers.`,
        next: "Nothing was lost. Try again when they are back.",
      });

/** Turns the named answers of JetStream into `undefined`. */
const unless =
  (...codes: ReadonlyArray<number>) =>
  (cause: unknown): undefined => {
    if (cause instanceof JetStreamApiError && codes.includes(cause.code)) return undefined;
    throw cause;
  };

interface StreamSettings {
  readonly name: string;
  readonly subjects: string;
  /** Keeps only each subject's newest message. Without it, nothing can ever be removed. */
  readonly newestOnly?: boolean;
  /** By default three in a cluster, else one. */
  readonly replicas?: number;
  readonly patienceSeconds?: number;
}

/**
 * One stream, in which each subject is a log of its own. Every call outlasts an election. All reads go to the stream's
 * leader: a consumer may be placed on a replica that is still catching up, and it loads the cluster's own Raft group.
 */
export const openStream = Effect.fnUntraced(function* (connection: NatsConnection, settings: StreamSettings) {
  const { name, newestOnly, patienceSeconds = DEFAULT_PATIENCE_SECONDS } = settings;
  const options = { timeout: REQUEST_TIMEOUT_MS, checkAPI: false };
  const manager = yield* Effect.promise(() => jetstreamManager(connection, options));
  const client = manager.jetstream();

  const schedule = Schedule.upTo(Schedule.spaced("250 millis"), { duration: patienceSeconds * 1000 });
  const call = <A>(request: () => Promise<A>): Effect.Effect<A, ExternalError> =>
    Effect.retry(Effect.tryPromise({ try: request, catch: problemOf }), { schedule, while: mayPass });
  const describe = (subjects_filter?: string) =>
    manager.streams.info(name, { subjects_filter }).catch(unless(JetStreamApiCodes.StreamNotFound));

  const create = () =>
    manager.streams.add({
      name,
      subjects: [settings.subjects],
      num_replicas: settings.replicas ?? (connection.info?.cluster ? 3 : 1),
      ...(newestOnly ? { max_msgs_per_subject: 1 } : { deny_delete: true, deny_purge: true }),
    });

  const find = (query: { last_by_subj: string } | { seq: number; next_by_subj: string }) =>
    call(
      async () =>
        (await manager.streams.getMessage(name, query).catch(unless(JetStreamApiCodes.StreamNotFound))) ?? undefined,
    );

  return {
    /** Makes the stream if it is missing, and gives its description. */
    ensure: call(async () => (await describe()) ?? (await create())),
    subjects: (filter: string) => call(async () => Object.keys((await describe(filter))?.state.subjects ?? {})),
    last: (subject: string) => find({ last_by_subj: subject }),
    /** Appends only if the subject's newest message is still `after` (0 for none), and then gives its own position. */
    append: (subject: string, after: number, data: Uint8Array | string, headers?: MsgHdrs) =>
      call(() =>
        client
          // A 2.9 cluster checks the expectation before it replicates, so two appends in flight can both pass. It
          // checks ids afterwards, and rivals for one place share an id.
          .publish(subject, data, { headers, msgID: `${subject}:${after}`, expect: { lastSubjectSequence: after } })
          .then(({ seq, duplicate }) => (duplicate ? undefined : seq))
          .catch(unless(...PLACE_TAKEN)),
      ),
    /** The stored messages past a position, in order. */
    after: (filter: string, position: number) =>
      Stream.unfold(position, (seen) =>
        Effect.map(find({ seq: seen + 1, next_by_subj: filter }), (message) => message && [message, message.seq]),
      ),
  };
});

export type JetStream = Effect.Success<ReturnType<typeof openStream>>;
