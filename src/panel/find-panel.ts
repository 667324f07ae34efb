import * as NodeHttpClient from "@effect/platform-node/NodeHttpClient";
import * as Effect from "effect/Effect";
import * as HttpClient from "effect/http/HttpClient";
import * as HttpClientRequest from "effect/http/HttpClientRequest";
import * as Schedule from "effect/Schedule";
import * as Schema from "effect/Schema";
import { randomUUID } from "node:crypto";
import { ExternalError, messageOf } from "../domain/problem.ts";
import { connectToNats, mayPass } from "../mirror/connection.ts";
import { openStream } from "../mirror/jetstream.ts";
import { currentRoot } from "../observe/root.ts";
import { Environment } from "../platform/environment.ts";
import type { Platform } from "../platform/node.ts";
import type { Processes } from "../platform/processes.ts";
import { loadConfig } from "../project/config.ts";
import { type PanelClient, PanelStatus } from "./client.ts";
import { decoded, LOG_STREAM, request, subjectsOf } from "./cluster/messaging.ts";
import { sharedLog } from "./cluster/shared-log.ts";
import { localPanel, localStatus, noMembers } from "./local.ts";
import { awaitOutcome, PanelLog } from "./log.ts";
import { PanelOutcome } from "./protocol/events.ts";

const isRefusal = Schema.is(Schema.Struct({ error: Schema.String }));

/** Not `fetch`, which gives up on a response after five minutes: a task can take longer. */
const call = Effect.fnUntraced(function* <A>(
  url: URL,
  request: HttpClientRequest.HttpClientRequest,
  reply: Schema.Codec<A>,
) {
  const failed = (why: string) =>
    new ExternalError({
      message: `The call to ${url.origin} failed: ${why}`,
      next: "Check that `gravitas panel agent` serves that address, and GRAVITY_HTTP_TOKEN if it has a token.",
    });
  const token = (yield* Environment).GRAVITY_HTTP_TOKEN;
  const addressed = HttpClientRequest.prependUrl(request, url.origin + url.pathname);
  const body = yield* HttpClient.execute(token ? HttpClientRequest.bearerToken(addressed, token) : addressed).pipe(
    Effect.flatMap((response) => response.json),
    Effect.mapError((error) => failed(`${messageOf(error.cause ?? error)}.`)),
  );
  if (Schema.is(reply)(body)) return body;
  return yield* failed(isRefusal(body) ? body.error : "its answer is not a panel's.");
}, Effect.provide(NodeHttpClient.layerNodeHttp));

const httpClient = (url: URL): PanelClient<Environment> => ({
  status: call(url, HttpClientRequest.get("/api/agent/state"), PanelStatus),
  submit: (prompt) => {
    const request = HttpClientRequest.bodyJsonUnsafe(HttpClientRequest.post("/api/generate"), {
      prompt,
      stream: false,
    });
    return Effect.map(call(url, request, Schema.Struct({ outcome: PanelOutcome })), ({ outcome }) => outcome);
  },
});

/** Each try may reach another agent, and admitting a task twice admits it once. */
const TRIES = { times: 4, while: mayPass };
/** A caller gives up when no agent has been running for this long. */
const DESERTED = { times: 6, schedule: Schedule.spaced("5 seconds") };

const noAgent = new ExternalError({
  message: "No agent of this panel is running.",
  next: "Start one with `gravitas panel agent`. It resumes any task that is unfinished.",
});

const natsClient = Effect.fnUntraced(function* (url: string | undefined, panel: string) {
  const connection = yield* connectToNats(url);
  const subjects = subjectsOf(panel);
  const ask = (subject: string, body?: string) =>
    Effect.flatMap(request(connection, subject, body), (reply) => (reply ? Effect.succeed(reply) : noAgent));

  const status = Effect.flatMap(Effect.retry(ask(subjects.status), TRIES), (reply) => {
    const members = decoded(PanelStatus, reply);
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

/** The panel at `url`, else the project's own members in this process, else the cluster at `NATS_URL`. */
export const findPanel = Effect.fnUntraced(function* (url: string | undefined, name: string) {
  if (url !== undefined) {
    return /^https?:/i.test(url) && URL.canParse(url) ? httpClient(new URL(url)) : yield* natsClient(url, name);
  }
  const root = yield* currentRoot;
  const { panel } = yield* loadConfig(root);
  if (!panel?.members.length) return yield* (yield* Environment).NATS_URL ? natsClient(undefined, name) : noMembers;
  const local: PanelClient<Platform | Processes> = {
    status: localStatus(root, panel),
    submit: (content) => Effect.flatMap(localPanel(root, panel), ({ run }) => run({ content })),
  };
  return local;
});
