import { APICallError } from "@ai-sdk/provider";
import * as Data from "effect/Data";
import * as Duration from "effect/Duration";
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import { maskSecrets } from "../../analysis/secrets/mask.ts";
import type { PanelMember } from "../../domain/config.ts";
import { InvalidInput, messageOf } from "../../domain/problem.ts";
import { kitFor } from "../../hosts/kit.ts";
import { adapters } from "../../hosts/registry.ts";
import { Environment } from "../../platform/environment.ts";
import type { Platform } from "../../platform/node.ts";
import type { Processes } from "../../platform/processes.ts";
import { scratchFolder } from "../../platform/scratch.ts";
import { spawnHost } from "../../run/spawn.ts";
import { isLoopback, isTooLong, OVER_THE_LIMIT } from "../client.ts";
import { type Provider, PROVIDERS } from "./providers.ts";

/** A call that gave no reply. The member abstains, with this as its reason. */
class ModelError extends Data.TaggedError("ModelError")<{
  readonly message: string;
  /** Set when another try may work: the least time to wait for it. */
  readonly retryAfterMs?: number;
}> {}

/** One prompt in, one reply out. Interrupting it cancels the call. */
export type Model = (prompt: string) => Effect.Effect<string, ModelError>;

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
const connectToApi = Effect.fnUntraced(function* (member: PanelMember, provider: Provider, givenKey?: string) {
  const { model } = member;
  if (!model) return yield* misconfigured(member, "names no model", `Name one that ${member.provider} serves.`);
  const url = yield* urlOf(member, provider);
  const apiKey = givenKey || (yield* keyOf(member, provider, url));
  // Services repeat a key in their errors.
  const hideKey = (text: string) => (apiKey ? text.replaceAll(apiKey, "[key]") : text);
  const endpoint = { baseURL: url.href.replace(/\/$/, ""), apiKey, model };

  const ask: Model = (prompt) =>
    Effect.tryPromise({
      try: (signal) => provider.complete(endpoint, prompt, signal).then(hideKey),
      catch: (cause) => toModelError(cause, hideKey),
    }).pipe(Effect.retry({ schedule: backOff, times: RETRIES, while: (error) => error.retryAfterMs !== undefined }));
  return { ask, destination: url.origin };
});

/** The leader cancels a call at its phase's deadline. This limit is for when the panel has no leader. */
const LONGEST_SECONDS = 60 * 60;

/** The host runs read-only in an empty folder, so that it judges the prompt and not the files that were left out of it. */
const askHost = Effect.fnUntraced(function* ({ provider, model }: PanelMember, prompt: string) {
  const cwd = yield* scratchFolder("panel");
  const limits = { timeoutSeconds: LONGEST_SECONDS, access: "read-only", skipHooks: true } as const;
  const { text, failure } = yield* spawnHost(provider, { prompt, cwd, model, ...limits });
  return failure ? yield* Effect.fail(failure) : text;
}, Effect.scoped);

/** A member that is an installed agent, with its own login. */
const connectToHost = Effect.fnUntraced(function* (member: PanelMember) {
  const { profile } = yield* kitFor(member.provider);
  const services = yield* Effect.context<Platform | Processes>();
  const ask: Model = (prompt) =>
    askHost(member, prompt).pipe(
      Effect.mapError(({ message }) => new ModelError({ message: maskSecrets(message) })),
      Effect.provide(services),
    );
  return { ask, destination: `the service that ${profile.displayName} is signed in to` };
});

const HOSTS: ReadonlyArray<string> = adapters.map(({ id }) => id);

const usable = (reply: string): Effect.Effect<string, ModelError> => {
  if (reply.trim() === "") return new ModelError({ message: "its reply was empty" });
  return isTooLong(reply)
    ? new ModelError({ message: `its reply was ${OVER_THE_LIMIT}` })
    : Effect.succeed(reply.trim());
};

/** Checks a member's settings, and calls nothing yet. `destination` says where its prompts will go. */
export const connectModel = Effect.fnUntraced(function* (member: PanelMember, apiKey?: string) {
  const provider = PROVIDERS.get(member.provider);
  if (provider === undefined && !HOSTS.includes(member.provider)) {
    const next = `Use one of ${[...PROVIDERS.keys(), ...HOSTS].join(", ")}.`;
    return yield* misconfigured(member, `has the unknown provider "${member.provider}"`, next);
  }
  const { ask, destination } = provider ? yield* connectToApi(member, provider, apiKey) : yield* connectToHost(member);
  const model: Model = (prompt) => Effect.flatMap(ask(prompt), usable);
  return { model, destination };
});
