import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import { randomUUID } from "node:crypto";
import { ExternalError } from "../../domain/problem.ts";
import { connectToNats, mayPass } from "../../mirror/connection.ts";
import { openStream } from "../../mirror/jetstream.ts";
import type { PanelClient } from "../client.ts";
import { awaitOutcome, PanelLog } from "../log.ts";
import { PanelStatus } from "../status.ts";
import { decoderOf, request } from "./messaging.ts";
import { LOG_STREAM, subjectsOf } from "./names.ts";
import { sharedLog } from "./shared-log.ts";

/** Each try may reach another agent, and admitting a task twice admits it once. */
const TRIES = { times: 4, while: mayPass };
/** A caller gives up when no agent has been running for this long. */
const DESERTED = { times: 6, schedule: Schedule.spaced("5 seconds") };

const noAgent = new ExternalError({
  message: "No agent of this panel is running.",
  next: "Start one with `gravitas panel agent`. It resumes any task that is unfinished.",
});

export const natsClient = Effect.fnUntraced(function* (url: string | undefined, panel: string) {
  const connection = yield* connectToNats(url);
  const subjects = subjectsOf(panel);
  const ask = (subject: string, body?: string) =>
    Effect.flatMap(request(connection, subject, body), (reply) => (reply ? Effect.succeed(reply) : noAgent));

  const status = Effect.flatMap(Effect.retry(ask(subjects.status), TRIES), (reply) => {
    const members = decoderOf(PanelStatus)(reply);
    return members ? Effect.succeed(members) : noAgent;
  });

  const submit = Effect.fnUntraced(function* (content: string) {
    const id = randomUUID();
    yield* Effect.retry(ask(subjects.admit, JSON.stringify({ id, content })), TRIES);
    const { log, follow } = yield* sharedLog(yield* openStream(connection, LOG_STREAM), subjects, subjects.task(id));
    return yield* Effect.raceAllFirst([
      Effect.provideService(awaitOutcome(id), PanelLog, log),
      follow,
      Effect.forever(Effect.delay(Effect.retry(ask(subjects.status), DESERTED), "5 seconds")),
    ]);
  });

  return { submit, status } satisfies PanelClient;
});
