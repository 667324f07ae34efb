import * as NodeHttpServer from "@effect/platform-node/NodeHttpServer";
import * as ByteSize from "effect/ByteSize";
import * as Effect from "effect/Effect";
import * as HttpServer from "effect/http/HttpServer";
import * as HttpServerRequest from "effect/http/HttpServerRequest";
import * as HttpServerResponse from "effect/http/HttpServerResponse";
import * as Schema from "effect/Schema";
import { timingSafeEqual } from "node:crypto";
import { createServer } from "node:http";
import { version } from "../../../package.json";
import { sha256 } from "../../domain/digest.ts";
import { OptionalString } from "../../domain/primitives.ts";
import { ExternalError, messageOf } from "../../domain/problem.ts";
import { checkTask, isLoopback, MOST_TEXT_BYTES, OVER_THE_LIMIT, type PanelClient } from "../client.ts";
import type { PanelLog } from "../log.ts";

export interface HttpSettings {
  /** Empty for every interface. */
  readonly host: string;
  readonly port: number;
  readonly token: string | undefined;
}

type Panel = PanelClient<PanelLog>;

const MODEL = "gravity:latest";
const MOST_BODY_BYTES = 4 * MOST_TEXT_BYTES;

const Generate = Schema.Struct({ model: OptionalString, system: OptionalString, prompt: Schema.String });
const Chat = Schema.Struct({
  model: OptionalString,
  messages: Schema.Array(Schema.Struct({ role: Schema.String, content: Schema.String })),
});

/** One line of JSON, which is also a whole stream to a client that asked for one. */
const json = (body: unknown, status = 200) =>
  HttpServerResponse.text(`${JSON.stringify(body)}\n`, { status, contentType: "application/json" });

const refusal = (status: number, error: string) => json({ error }, status);

const bodyOf = <A>(schema: Schema.Codec<A, unknown>) =>
  HttpServerRequest.schemaBodyJson(schema).pipe(
    Effect.provideService(HttpServerRequest.MaxBodySize, ByteSize.bytes(MOST_BODY_BYTES)),
    Effect.mapError((error) => refusal(400, `The body is not a valid request: ${error.message}`)),
  );

const run = Effect.fnUntraced(function* (
  panel: Panel,
  content: string,
  shape: (answer: string) => object,
  model = MODEL,
) {
  yield* Effect.mapError(checkTask(content), ({ message }) => refusal(400, message));
  const outcome = yield* Effect.mapError(panel.submit(content), ({ message }) => refusal(500, message));
  if (outcome.status === "failed") return json({ error: outcome.result, outcome }, 500);
  const ending = { done: true, done_reason: "stop", confidence_score: outcome.confidence, outcome };
  return json({ model, created_at: new Date().toISOString(), ...shape(outcome.result), ...ending });
});

const generate = Effect.fnUntraced(function* (panel: Panel) {
  const { model, system, prompt } = yield* bodyOf(Generate);
  return yield* run(panel, system ? `${system}\n\n${prompt}` : prompt, (response) => ({ response }), model);
});

const chat = Effect.fnUntraced(function* (panel: Panel) {
  const { model, messages } = yield* bodyOf(Chat);
  const transcript = messages.map(({ role, content }) => `${role}: ${content}`).join("\n");
  return yield* run(panel, transcript, (content) => ({ message: { role: "assistant", content } }), model);
});

const STARTED_AT = new Date().toISOString();
const TAG = { name: MODEL, model: MODEL, modified_at: STARTED_AT, size: 0, digest: sha256(MODEL), details: {} };

const route = (panel: Panel, name: string) => {
  switch (name) {
    case "POST /api/generate":
      return generate(panel);
    case "POST /api/chat":
      return chat(panel);
    case "GET /api/agent/state":
      return Effect.match(panel.status, { onSuccess: json, onFailure: ({ message }) => refusal(500, message) });
    case "GET /api/tags":
      return Effect.succeed(json({ models: [TAG] }));
    case "GET /api/version":
      return Effect.succeed(json({ version }));
    default:
      return Effect.succeed(refusal(404, "There is no such route."));
  }
};

const isLocal = (url: string): boolean => URL.canParse(url) && isLoopback(new URL(url).hostname);

const turnAway = ({ headers }: HttpServerRequest.HttpServerRequest, token: string | undefined) => {
  if (token === undefined) {
    // Any web page can make a browser call loopback, directly or through a name that it points there.
    const fromHere = isLocal(`http://${headers.host}`) && (headers.origin === undefined || isLocal(headers.origin));
    if (!fromHere) return refusal(403, "Without an http-token, only programs on this machine may call.");
  } else if (
    !timingSafeEqual(Buffer.from(sha256(headers.authorization ?? "")), Buffer.from(sha256(`Bearer ${token}`)))
  ) {
    return refusal(401, "Send the agent's http-token as `Authorization: Bearer TOKEN`.");
  }
  return Number(headers["content-length"]) > MOST_BODY_BYTES
    ? refusal(413, `The task is ${OVER_THE_LIMIT}.`)
    : undefined;
};

/** Serves Ollama's routes until the scope closes, so that Ollama's clients can use the panel as a model. */
export const serveHttp = Effect.fnUntraced(function* ({ host, port, token }: HttpSettings, panel: Panel) {
  const server = yield* NodeHttpServer.make(createServer, {
    host: host || undefined,
    port,
    disablePreemptiveShutdown: true,
  }).pipe(
    Effect.mapError(
      ({ cause }) =>
        new ExternalError({ message: `Could not serve HTTP: ${messageOf(cause)}.`, next: "Choose another http-addr." }),
    ),
  );
  yield* server.serve(
    Effect.gen(function* () {
      const request = yield* HttpServerRequest.HttpServerRequest;
      const name = `${request.method} ${request.url.split("?")[0]}`;
      return turnAway(request, token) ?? (yield* Effect.catch(route(panel, name), Effect.succeed));
    }),
  );
  yield* Effect.logInfo(`Serving ${HttpServer.formatAddress(server.address)}`);
});
