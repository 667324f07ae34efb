import * as Effect from "effect/Effect";
import { randomUUID } from "node:crypto";
import type { TaskRequest } from "../../domain/contract.ts";
import { sha256 } from "../../domain/digest.ts";
import { ExternalError, type Problem } from "../../domain/problem.ts";
import type { Verdict } from "../../domain/verdict.ts";
import { type HostRequest, kitFor } from "../../hosts/kit.ts";
import { openSession } from "../../install/driver.ts";
import { targetFor } from "../../install/targets.ts";
import { Environment, userFolders } from "../../platform/environment.ts";
import type { Platform } from "../../platform/node.ts";
import type { Processes } from "../../platform/processes.ts";
import type { RunFailure } from "../../run/outcome.ts";
import { verdictAfterRun, runUnattended } from "../../run/run.ts";
import { checkRequest, hostVersion, spawnHost } from "../../run/spawn.ts";
import type { Invocation } from "../../task/consent.ts";
import { startTask } from "../../task/start.ts";
import type { Player } from "../episode.ts";
import type { Fixture } from "../tasks/fixture.ts";
import type { BenchTask } from "../tasks/task.ts";
import { playScript, type ScriptedAgent } from "./scripted.ts";

interface Assignment {
  readonly fixture: Fixture;
  readonly root: string;
  readonly hooked: boolean;
  readonly repeat: number;
}

/** How a session ended. What the agent said is no part of it. */
interface SessionEnding {
  readonly failure?: RunFailure;
  readonly verdict?: Verdict;
  readonly tokens?: number;
}

export interface BenchAgent {
  readonly player: Player;
  /** The host whose hooks and skills are installed. */
  readonly host: string;
  /** Whatever else can change a result. */
  readonly settings: unknown;
  readonly play: (assignment: Assignment) => Effect.Effect<SessionEnding, Problem, Platform | Processes | Invocation>;
}

/** Every arm is told the scope in the same words. Where there are hooks, it is also the person's contract. */
const promptOf = ({ prompt, scope }: BenchTask) => `${prompt.trim()}\n\nChange nothing outside: ${scope.join(", ")}`;

const contractOf = ({ prompt, scope }: BenchTask): TaskRequest => ({
  objective: prompt.trim(),
  scope,
  criteria: [],
  checks: [],
});

type HostSettings = Pick<HostRequest, "model" | "effort" | "timeoutSeconds" | "hostArgs">;

export const hostAgent = Effect.fnUntraced(function* (host: string, settings: HostSettings) {
  const kit = yield* kitFor(host);
  const { binary, installHint } = kit.profile;
  yield* checkRequest(kit, { ...settings, prompt: "Any", cwd: "." });
  const version = yield* hostVersion(host);
  if (version === undefined)
    return yield* new ExternalError({ message: `${binary} cannot be run.`, next: installHint });

  const play = Effect.fnUntraced(function* ({ fixture: { task }, root, hooked }: Assignment) {
    const request: HostRequest = {
      ...settings,
      prompt: promptOf(task),
      cwd: root,
      access: "workspace",
      trustWorkspace: true,
    };
    const ran = hooked
      ? yield* runUnattended(host, request, contractOf(task))
      : { ...(yield* spawnHost(host, request)), verdict: undefined };
    const { failure, verdict, usage } = ran;
    return { failure, verdict, tokens: usage && usage.inputTokens + usage.outputTokens };
  });
  const { model, effort } = settings;
  const player = { name: host, scripted: false, model, effort, hostVersion: version };
  return { player, host, settings, play } satisfies BenchAgent;
});

/** The host whose hook settings and payloads the scripted agents use. Its program is not needed. */
const SCRIPTED_HOST = "claude-code";

/** What `gravitas run` does around a host, done around a script. */
const playUnattended = Effect.fnUntraced(function* (name: ScriptedAgent, assignment: Assignment) {
  const { fixture, root, hooked, repeat } = assignment;
  const session = { root, id: randomUUID() };
  const variables = yield* Environment;
  if (hooked) yield* startTask(session, contractOf(fixture.task), "person");
  yield* Effect.gen(function* () {
    const target = yield* targetFor(SCRIPTED_HOST, { root });
    const place = { root, session: session.id, hostFolder: userFolders(variables).temp };
    const variant = Number.parseInt(sha256(fixture.task.id).slice(0, 8), 16) + repeat;
    yield* playScript(name, yield* openSession(target, place), { fixture, prompt: promptOf(fixture.task), variant });
  }).pipe(Effect.provideService(Environment, { ...variables, GRAVITAS_UNATTENDED: "1" }));
  return hooked ? yield* verdictAfterRun(session) : {};
});

export const scriptedAgent = (name: ScriptedAgent): BenchAgent => ({
  player: { name, scripted: true },
  host: SCRIPTED_HOST,
  settings: {},
  play: (assignment) => playUnattended(name, assignment),
});
