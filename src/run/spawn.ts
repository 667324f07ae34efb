import * as Duration from "effect/Duration";
import * as Effect from "effect/Effect";
import { InvalidInput } from "../domain/problem.ts";
import { allKits, type HostKit, type HostRequest, kitFor } from "../hosts/kit.ts";
import { Environment, userFolders, type Variables } from "../platform/environment.ts";
import { Processes } from "../platform/processes.ts";
import { failureOf, type HostResult } from "./outcome.ts";

const VERSION_SECONDS = 15;
/** Time for a host to save its conversation. */
const GRACE_SECONDS = 3;
const LONGEST_SECONDS = 7 * 24 * 60 * 60;

/** Refuses what the host could not express, so that nothing is silently dropped. */
export const checkRequest = Effect.fnUntraced(function* ({ profile, headless }: HostKit, request: HostRequest) {
  const { prompt, timeoutSeconds, model, effort } = request;
  if (prompt.trim() === "") {
    return yield* new InvalidInput({ message: "The prompt is empty.", next: "Say what the agent should do." });
  }
  if (!(timeoutSeconds > 0 && timeoutSeconds <= LONGEST_SECONDS)) {
    const next = `Give more than 0 and at most ${LONGEST_SECONDS} seconds.`;
    return yield* new InvalidInput({ message: `The timeout cannot be ${timeoutSeconds}.`, next });
  }
  for (const [name, value] of Object.entries({ model, effort })) {
    if (value === undefined || /^[^\s-]/.test(value)) continue;
    return yield* new InvalidInput({
      message: `The ${name} cannot be "${value}".`,
      next: "Name one, or leave it out.",
    });
  }
  if (effort !== undefined && headless.efforts !== "any" && !headless.efforts.includes(effort)) {
    const next = `Use one of: ${headless.efforts.join(", ")}.`;
    return yield* new InvalidInput({ message: `${profile.displayName} has no effort called "${effort}".`, next });
  }
});

/** The caller may itself be an agent. Its keys and settings are passed on, and its identity is not. */
const inheritedVariables = Effect.gen(function* () {
  const identities = (yield* allKits).flatMap(({ adapter, headless }) => [
    adapter.sessionVariable,
    adapter.actorVariable,
    ...headless.nestingVariables,
  ]);
  return Object.fromEntries(Object.entries(yield* Environment).filter(([name]) => !identities.includes(name)));
});

/** Runs a host headless, whether or not it has hooks. Only a bad request is an error: the rest is in `failure`. */
export const spawnHost = Effect.fnUntraced(function* (host: string, request: HostRequest, variables: Variables = {}) {
  const kit = yield* kitFor(host);
  yield* checkRequest(kit, request);
  const { profile, headless } = kit;
  const { cwd, timeoutSeconds } = request;
  const { args, stdin, env: planned } = headless.plan(request);
  // OpenCode believes PWD over its real working folder.
  const env = { ...(yield* inheritedVariables), PWD: cwd, ...planned, ...variables };

  const command = [profile.binary, ...args];
  const launch = { command, cwd, env, input: stdin, timeoutSeconds, graceSeconds: GRACE_SECONDS };
  const [duration, finished] = yield* Effect.timed((yield* Processes).capture(launch));
  const answer = headless.normalise(finished.stdout);
  return {
    text: answer.text.trim(),
    sessionId: answer.sessionId,
    usage: answer.usage,
    durationMs: Math.round(Duration.toMillis(duration)),
    failure: failureOf(finished, answer),
  } satisfies HostResult;
});

/** What the host's program gives as its version. `undefined` says that it is not installed. */
export const hostVersion = Effect.fnUntraced(function* (host: string) {
  const env = yield* Environment;
  const { end, stdout } = yield* (yield* Processes).capture({
    command: [(yield* kitFor(host)).profile.binary, "--version"],
    cwd: userFolders(env).temp,
    env,
    timeoutSeconds: VERSION_SECONDS,
  });
  return end.type === "not-started" ? undefined : (/\d+\.\d+\.\d+/.exec(stdout)?.[0] ?? "unknown");
});
