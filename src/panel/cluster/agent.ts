import type { Msg, NatsConnection } from "@nats-io/transport-node";
import * as Effect from "effect/Effect";
import * as Latch from "effect/Latch";
import * as Schema from "effect/Schema";
import * as Stream from "effect/Stream";
import * as SubscriptionRef from "effect/SubscriptionRef";
import { randomUUID } from "node:crypto";
import { type Problem, Refusal } from "../../domain/problem.ts";
import { connectToNats, Unavailable } from "../../mirror/connection.ts";
import { openStream } from "../../mirror/jetstream.ts";
import { statusOf } from "../client.ts";
import { awaitOutcome, PanelLog, send } from "../log.ts";
import { serveAsMember } from "../member.ts";
import { connectModel, type Model } from "../models/connect.ts";
import { rulesFor } from "../protocol/decide.ts";
import type { AgentConfig } from "./agent-config.ts";
import { BID_STEP_MS, trackAttendance } from "./attendance.ts";
import { decoded, LOG_STREAM, request, type Subjects, subjectsOf, subscribe } from "./messaging.ts";
import { serveHttp } from "./routes.ts";
import { declareRoster, sharedLog } from "./shared-log.ts";

const Admission = Schema.Struct({ id: Schema.String, content: Schema.String });

const together = <E, R>(effects: ReadonlyArray<Effect.Effect<unknown, E, R>>) =>
  Effect.all(effects, { concurrency: "unbounded", discard: true });

/** Answers a subject's requests with JSON. Each request reaches only one of the agents that answer it. */
const answer = Effect.fnUntraced(function* <R>(
  connection: NatsConnection,
  subject: string,
  reply: (message: Msg) => Effect.Effect<unknown, Problem, R>,
) {
  const respond = (message: Msg) =>
    reply(message).pipe(
      Effect.map((body) => message.respond(JSON.stringify(body ?? null))),
      Effect.catch((problem) => Effect.logError(problem.message)),
    );
  const requests = yield* subscribe(connection, subject, "agents");
  yield* Stream.runDrain(Stream.mapEffect(requests, respond, { concurrency: "unbounded", unordered: true }));
}, Effect.scoped);

/** Two agents with one id would share one vote. */
const refuseTwin = Effect.fnUntraced(function* (connection: NatsConnection, subjects: Subjects, id: string) {
  const twin = yield* request(connection, subjects.member(id)).pipe(
    Effect.catchTag("ExternalError", () => Effect.undefined),
  );
  if (twin)
    yield* new Refusal({ message: `An agent is already running as ${id}.`, next: "Give this one another agent-id." });
});

const takePart = Effect.fnUntraced(function* (connection: NatsConnection, config: AgentConfig, model: Model) {
  const { id, provider, model: modelName } = config.member;
  const subjects = subjectsOf(config.panel);
  const { board } = yield* PanelLog;
  const me = { id, provider, model: modelName };
  const { attendance, profileOf, run } = yield* trackAttendance(connection, subjects, me);

  // Until it has heard the others' heartbeats, an agent would take them for absent, or itself for the whole panel.
  const acquainted = yield* Latch.make();
  const members = Effect.gen(function* () {
    yield* acquainted.await;
    const { roster } = yield* SubscriptionRef.get(board);
    return [...new Set([...roster, ...(yield* attendance).present])].sort();
  });
  const status = Effect.gen(function* () {
    const { reputations } = yield* SubscriptionRef.get(board);
    return statusOf((yield* members).map(profileOf), yield* attendance, reputations);
  });
  const admit = Effect.fnUntraced(function* (task: string, content: string) {
    yield* send(task, { type: "Admit", content, rules: rulesFor(yield* members, config.rules) });
  });
  const submit = Effect.fnUntraced(function* (content: string) {
    const task = randomUUID();
    yield* admit(task, content);
    return yield* awaitOutcome(task);
  });

  const admitRequested = (message: Msg) => {
    const admission = decoded(Admission, message);
    return admission ? admit(admission.id, admission.content) : Effect.void;
  };
  // An agent that cannot have its port stops here, before the others count it as a member.
  yield* serveHttp(config.http, { submit, status });
  yield* together([
    run,
    Effect.delay(acquainted.open, BID_STEP_MS),
    acquainted.whenOpen(serveAsMember(id, model, attendance)),
    answer(connection, subjects.admit, admitRequested),
    answer(connection, subjects.status, () => status),
  ]);
}, Effect.scoped);

const closed = (connection: NatsConnection) =>
  Effect.flatMap(
    Effect.promise(() => connection.closed()),
    (cause) =>
      new Unavailable({
        message: `NATS closed the connection${cause ? `: ${cause.message}` : ""}.`,
        next: "Check the server and this agent's credentials, then start it again.",
      }),
  );

/** Runs one member of a clustered panel, until interrupted. */
export const runAgent = Effect.fnUntraced(function* (config: AgentConfig) {
  const { id } = config.member;
  const { model } = yield* connectModel(config.member, config.apiKey);
  const connection = yield* connectToNats(config.natsUrl);
  const subjects = subjectsOf(config.panel);
  yield* refuseTwin(connection, subjects, id);

  const stream = yield* openStream(connection, LOG_STREAM);
  yield* stream.ensure;
  if (config.peers.length > 0) yield* declareRoster(stream, subjects, [...new Set([id, ...config.peers])]);
  const { log, follow } = yield* sharedLog(stream, subjects, subjects.log);
  yield* together([
    follow,
    closed(connection),
    answer(connection, subjects.member(id), () => Effect.void),
    Effect.provideService(takePart(connection, config, model), PanelLog, log),
  ]);
}, Effect.scoped);
