import { connect, credsAuthenticator, errors, type NodeConnectionOptions } from "@nats-io/transport-node";
import * as Effect from "effect/Effect";
import { ExternalError, InvalidInput, messageOf, type Problem } from "../domain/problem.ts";
import { Environment } from "../platform/environment.ts";
import { Files } from "../platform/files.ts";

/** A failure that may pass by itself, such as a server that is down or an election in progress. */
export class Unavailable extends ExternalError {}

export const mayPass = (problem: Problem): boolean => problem instanceof Unavailable;

const CONNECT_TIMEOUT_MS = 10_000;

/** A URL may hold a password, so no message repeats it. */
const parseServer = (text: string) =>
  Effect.try({
    try: () => {
      const url = new URL(text.includes("://") ? text : `nats://${text}`);
      if (!/^(nats|tls):$/.test(url.protocol) || url.hostname === "") throw new TypeError("not a NATS URL");
      const [user, pass] = [url.username, url.password].map(decodeURIComponent);
      return { host: url.host, secure: url.protocol === "tls:", user, pass };
    },
    catch: () =>
      new InvalidInput({
        message: "The NATS URL is not valid.",
        next: "Write it as nats://HOST:PORT or tls://HOST:PORT, with commas between several.",
      }),
  });

const fileNamedBy = Effect.fnUntraced(function* (variable: string) {
  const path = (yield* Environment)[variable];
  if (!path) return undefined;
  const text = yield* (yield* Files).readText(path);
  return text ?? (yield* new InvalidInput({ message: `${path} does not exist.`, next: `Correct ${variable}.` }));
});

/** Reads the variables that NATS's own command-line tool reads. */
const optionsFor = Effect.fnUntraced(function* (url: string | undefined) {
  const variables = yield* Environment;
  const list = (url ?? variables.NATS_URL ?? "").split(",").map((part) => part.trim());
  const servers = yield* Effect.forEach(list.filter(Boolean), parseServer);
  if (servers.length === 0) {
    return yield* new InvalidInput({ message: "No NATS server was named.", next: "Pass --url, or set NATS_URL." });
  }
  const login = servers.find(({ user }) => user) ?? { user: variables.NATS_USER, pass: variables.NATS_PASSWORD };
  const [creds, ca, cert, key] = yield* Effect.forEach(["NATS_CREDS", "NATS_CA", "NATS_CERT", "NATS_KEY"], fileNamedBy);
  const options: NodeConnectionOptions = {
    servers: servers.map(({ host }) => host),
    name: "gravitas",
    timeout: CONNECT_TIMEOUT_MS,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 500,
    // To NATS, a user without a password is a token.
    ...(login.pass ? { user: login.user, pass: login.pass } : { token: login.user || variables.NATS_TOKEN }),
    ...(creds && { authenticator: credsAuthenticator(Buffer.from(creds)) }),
    ...((ca || cert || servers.some(({ secure }) => secure)) && { tls: { ca, cert, key } }),
  };
  return options;
});

const connectionProblem = (cause: unknown, { servers }: NodeConnectionOptions): ExternalError => {
  const message = `Could not connect to NATS at ${String(servers)}: ${messageOf(cause) || "connection refused"}.`;
  return cause instanceof errors.AuthorizationError
    ? new ExternalError({ message, next: "Set NATS_CREDS, NATS_TOKEN, or NATS_USER and NATS_PASSWORD." })
    : new Unavailable({ message, next: "Check the URL, that the server is running, and NATS_CA if it uses TLS." });
};

/** Connects to `url`, else to `NATS_URL`, until the scope closes. It reconnects by itself. */
export const connectToNats = Effect.fnUntraced(function* (url: string | undefined) {
  const options = yield* optionsFor(url);
  const connection = yield* Effect.acquireRelease(
    Effect.tryPromise({ try: () => connect(options), catch: (cause) => connectionProblem(cause, options) }),
    (opened) => Effect.promise(() => opened.close()),
  );
  if (connection.info?.jetstream) return connection;
  return yield* new ExternalError({
    message: "The NATS server has JetStream off.",
    next: "Start it with `nats-server -js`.",
  });
});
