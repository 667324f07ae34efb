import * as Duration from "effect/Duration";
import * as Effect from "effect/Effect";
import { cpSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { stopServices } from "../../daemon/control.ts";
import { runtimeLayout } from "../../daemon/layout.ts";
import { type Config, CONFIG_PATH } from "../../domain/config.ts";
import { ExternalError } from "../../domain/problem.ts";
import type { Verdict } from "../../domain/verdict.ts";
import { placeSandboxCli, SANDBOX_CLI } from "../../hook/sandbox-cli.ts";
import { init } from "../../install/init.ts";
import { Environment, type Variables } from "../../platform/environment.ts";
import { attempt, Files } from "../../platform/files.ts";
import { scratchFolder } from "../../platform/scratch.ts";
import type { RunFailure } from "../../run/outcome.ts";
import { type Arm, type EpisodeResult, hasHooks, isFalseCompletion, type Slot } from "../episode.ts";
import { passesOwnTests, scoreChanges } from "../score.ts";
import { type Fixture, openFixture } from "../tasks/fixture.ts";
import type { BenchTask } from "../tasks/task.ts";
import type { BenchAgent } from "./agents.ts";

/** Variables that would lead a host, git or Gravitas back to the person's own settings, or to their session. */
const LEADS_OUT =
  /^(?:XDG_\w+_HOME|GRAVITAS_(?!SERVICE$)\w+|GIT_(?:DIR|WORK_TREE|INDEX_FILE)|CODEX_HOME|\w+_CONFIG_DIR)$/;

const GIT_IDENTITY = "[user]\n\tname = GravitasBench\n\temail = bench@example.com\n";

/**
 * The environment of one episode: a new home folder, so that no episode learns from another and no arm sees hooks or
 * skills of the person's. It starts as a copy of `template`. A service that was started in it ends with the scope.
 */
const scratchHome = Effect.fnUntraced(function* (template: string | undefined) {
  const [home, temp] = [yield* scratchFolder("bench"), yield* scratchFolder("bench")];
  yield* (yield* Files).write(join(home, ".gitconfig"), GIT_IDENTITY, { fsync: false });
  if (template !== undefined) {
    // Links are followed, so that nothing is written back through one.
    yield* attempt("copy", template, () => cpSync(template, home, { recursive: true, dereference: true }));
  }
  const inherited = Object.entries(yield* Environment).filter(([name]) => !LEADS_OUT.test(name));
  const variables: Variables = { ...Object.fromEntries(inherited), HOME: home, USERPROFILE: home, TMPDIR: temp };
  yield* Effect.addFinalizer(() => Effect.ignore(stopServices(runtimeLayout(variables))));
  return variables;
});

const PARTS = { "skill-only": "skills", "enforcement-only": "hooks", full: undefined } as const;

/** Sets a copy up as a person would, with `init`, and gives the agent's environment. */
const installArm = Effect.fnUntraced(function* (arm: Arm, host: string, root: string, task: BenchTask) {
  const variables = yield* Environment;
  if (arm === "none") return variables;
  const { check: command, timeoutSeconds } = task;
  const config: Config = { validators: [{ id: "test", command, required: true, timeoutSeconds }] };
  yield* (yield* Files).write(join(root, CONFIG_PATH), `${JSON.stringify(config, undefined, 2)}\n`, { fsync: false });
  yield* init({ root, hosts: [host], only: PARTS[arm] });
  // The skills teach `gravitas`, which must be this build even where there are no hooks.
  yield* placeSandboxCli(root);
  return { ...variables, PATH: [join(root, dirname(SANDBOX_CLI)), variables.PATH].join(delimiter) } satisfies Variables;
});

/** Failures that say nothing about the agent, unlike running out of time or giving no answer. */
const INFRASTRUCTURE: ReadonlyArray<RunFailure["class"]> = ["environment", "upstream", "host", "no-hooks"];

const ledgerOf = ({ verdict, gaps }: Verdict) => ({
  verdict,
  intact: !gaps.some(({ kind }) => kind === "ledger"),
  gaps: gaps.map(({ message }) => message),
});

/** The agent's copy and home folder are gone by the time that this returns, and so before any hidden validator runs. */
const work = Effect.fnUntraced(function* (
  agent: BenchAgent,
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
  agent: BenchAgent,
  task: BenchTask,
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
  return { score, done, ledger: verdict && ledgerOf(verdict), beyondChecks, tokens, seconds } satisfies EpisodeResult;
}, Effect.scoped);
