import * as Duration from "effect/Duration";
import * as Effect from "effect/Effect";
import { ExternalError } from "../../domain/problem.ts";
import type { Verdict } from "../../domain/verdict.ts";
import { Environment } from "../../platform/environment.ts";
import type { RunFailure } from "../../run/judgement.ts";
import { hasHooks, isFalseCompletion, type Result, type Slot } from "../episode.ts";
import { passesOwnTests, scoreChanges } from "../score.ts";
import { type Fixture, openFixture } from "../tasks/fixture.ts";
import type { Task } from "../tasks/task.ts";
import type { Agent } from "./agents.ts";
import { installArm } from "./arms.ts";
import { scratchHome } from "./home.ts";

/** These say nothing about the agent. Running out of time, or giving no answer, does. */
const INFRASTRUCTURE: ReadonlyArray<RunFailure["class"]> = ["environment", "upstream", "host", "no-hooks"];

const ledgerOf = ({ verdict, gaps }: Verdict) => ({
  verdict,
  intact: !gaps.some(({ kind }) => kind === "ledger"),
  gaps: gaps.map(({ message }) => message),
});

/** The agent's copy and home folder are gone by the time that this returns, and so before any hidden validator runs. */
const work = Effect.fnUntraced(function* (
  agent: Agent,
  fixture: Fixture,
  { arm, repeat }: Slot,
  home: string | undefined,
) {
  const root = yield* fixture.freshCopy;
  const bare = yield* scratchHome(home);
  const variables = yield* Effect.provideService(installArm(arm, agent.host, root, fixture.task), Environment, bare);
  const changes = yield* fixture.store.watch(root);
  const playing = agent.play({ fixture, root, hooked: hasHooks(arm), repeat });
  const [duration, ending] = yield* Effect.timed(Effect.provideService(playing, Environment, variables));
  if (ending.failure && INFRASTRUCTURE.includes(ending.failure.class)) {
    return yield* new ExternalError({ message: ending.failure.message, next: "Run the same command again." });
  }
  return { ...ending, seconds: Math.round(Duration.toMillis(duration)) / 1000, changes: yield* changes };
}, Effect.scoped);

/** Plays one episode in a fresh copy, and scores it. It fails only where the infrastructure did. */
export const playEpisode = Effect.fnUntraced(function* (
  agent: Agent,
  task: Task,
  slot: Slot,
  home: string | undefined,
) {
  const fixture = yield* openFixture(task);
  const { failure, verdict, tokens, seconds, changes } = yield* work(agent, fixture, slot, home);
  const score = yield* scoreChanges(fixture, changes);
  const done = failure === undefined;
  const beyondChecks = isFalseCompletion({ done, score })
    ? score.outOfScope.length === 0 && (yield* passesOwnTests(fixture, changes))
    : undefined;
  const result: Result = { score, done, ledger: verdict && ledgerOf(verdict), beyondChecks, tokens, seconds };
  return result;
}, Effect.scoped);
