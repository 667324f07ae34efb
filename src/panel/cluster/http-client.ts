import * as NodeHttpClient from "@effect/platform-node/NodeHttpClient";
import * as Effect from "effect/Effect";
import * as HttpClient from "effect/http/HttpClient";
import * as HttpClientRequest from "effect/http/HttpClientRequest";
import * as Schema from "effect/Schema";
import { ExternalError, messageOf } from "../../domain/problem.ts";
import { Environment } from "../../platform/environment.ts";
import type { PanelClient } from "../client.ts";
import { Outcome } from "../protocol/events.ts";
import { PanelStatus } from "../status.ts";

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

export const httpClient = (url: URL): PanelClient<Environment> => ({
  status: call(url, HttpClientRequest.get("/api/agent/state"), PanelStatus),
  submit: (prompt) => {
    const request = HttpClientRequest.bodyJsonUnsafe(HttpClientRequest.post("/api/generate"), {
      prompt,
      stream: false,
    });
    return Effect.map(call(url, request, Schema.Struct({ outcome: Outcome })), ({ outcome }) => outcome);
  },
});
