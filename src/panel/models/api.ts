import { APICallError } from "@ai-sdk/provider";
import * as Duration from "effect/Duration";
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import type { PanelMember } from "../../domain/panel-config.ts";
import { InvalidInput, messageOf } from "../../domain/problem.ts";
import { Environment } from "../../platform/environment.ts";
import { isLoopback } from "../loopback.ts";
import { type Connection, ModelError } from "./model.ts";
import type { Provider } from "./providers.ts";

const RETRIES = 2;
const LONGEST_REASON = 300;

const backOff = Schedule.exponential("500 millis").pipe(
  Schedule.setInputType<ModelError>(),
  Schedule.modifyDelay(({ duration, input }) =>
    Effect.succeed(Duration.max(duration, Duration.millis(input.retryAfterMs ?? 0))),
  ),
);

const toModelError = (cause: unknown, hideKey: (text: string) => string): ModelError => {
  const refusal = APICallError.isInstance(cause) ? cause : undefined;
  const status = refusal?.statusCode;
  const retryAfter = Number(refusal?.responseHeaders?.["retry-after"]);
  const passing = status !== undefined && (status === 408 || status === 429 || status >= 500);
  return new ModelError({
    message: hideKey(`${status ? `HTTP ${status}: ` : ""}${messageOf(cause)}`).slice(0, LONGEST_REASON),
    retryAfterMs: passing ? (retryAfter || 0) * 1000 : undefined,
  });
};

const misconfigured = ({ id }: PanelMember, fault: string, next: string) =>
  new InvalidInput({ message: `The panel's member ${id} ${fault}.`, next });

const urlOf = Effect.fnUntraced(function* (member: PanelMember, { urlVariable, defaultUrl }: Provider) {
  const text = member.baseUrl || (urlVariable && (yield* Environment)[urlVariable]) || defaultUrl;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url === undefined || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    const next = `Give it one like ${defaultUrl}, with no credentials in it.`;
    return yield* misconfigured(member, "has a base URL that cannot be used", next);
  }
  if (url.pathname === "/") url.pathname = new URL(defaultUrl).pathname;
  return url;
});

const keyOf = Effect.fnUntraced(function* (member: PanelMember, { keyVariable, defaultUrl }: Provider, url: URL) {
  const isOwnService = url.origin === new URL(defaultUrl).origin;
  // A provider's key must not go to another company's compatible service unless the member names it.
  const mayUseDefault = isOwnService || !member.baseUrl || isLoopback(url.hostname);
  const variable = member.apiKeyEnv ?? (mayUseDefault ? keyVariable : undefined);
  if (variable === undefined) return "";
  const key = (yield* Environment)[variable]?.trim() ?? "";
  if (key !== "" || (member.apiKeyEnv === undefined && !isOwnService)) return key;
  // People paste the key itself into `apiKeyEnv`, so only what looks like a variable's name is repeated.
  const name = /^[A-Z_][A-Z0-9_]*$/.test(variable) ? variable : "the variable that its apiKeyEnv names";
  return yield* misconfigured(member, "has no key", `Set ${name}.`);
});

/** `givenKey` takes the place of the environment's. */
export const connectToApi = Effect.fnUntraced(function* (member: PanelMember, provider: Provider, givenKey?: string) {
  const { model } = member;
  if (!model) return yield* misconfigured(member, "names no model", `Name one that ${member.provider} serves.`);
  const url = yield* urlOf(member, provider);
  const apiKey = givenKey || (yield* keyOf(member, provider, url));
  // Services repeat a key in their errors.
  const hideKey = (text: string) => (apiKey ? text.replaceAll(apiKey, "[key]") : text);
  const endpoint = { baseURL: url.href.replace(/\/$/, ""), apiKey, model };

  const connection: Connection = {
    destination: url.origin,
    model: (prompt) =>
      Effect.tryPromise({
        try: (signal) => provider.complete(endpoint, prompt, signal).then(hideKey),
        catch: (cause) => toModelError(cause, hideKey),
      }).pipe(Effect.retry({ schedule: backOff, times: RETRIES, while: (error) => error.retryAfterMs !== undefined })),
  };
  return connection;
});
