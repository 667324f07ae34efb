// The quick looks that tell whether a command has to do with the project's checks. Few have, and only they load more.
import * as Effect from "effect/Effect";
import { posix } from "node:path";
import { type Call, type CallFacts, reachOf } from "../domain/call.ts";
import { isReadOnly } from "../domain/contract.ts";
import { provesAtStop } from "../project/user-settings.ts";
import { boundsOf } from "../policy/rules/rule.ts";
import { hasNamedWorkToProve } from "../policy/turn.ts";
import type { State } from "../projections/state.ts";
import { openTask } from "../projections/task.ts";
import type { SessionHook } from "./session-hook.ts";
import { cliSpelling } from "./spelling.ts";

const validatorsOf = (state: State) => openTask(state)?.contract.validators ?? [];

const namesValidator = (state: State, command: string): boolean =>
  validatorsOf(state).some(({ command: [program] }) => command.includes(posix.basename(program)));

const MAY_DEFINE = /\b(?:export|declare|typeset|alias|function)\s|\(\)\s*[{(]/;

export const observeChecks = Effect.fnUntraced(function* ({ state, site }: SessionHook, sent: Call, call: CallFacts) {
  const { command } = sent;
  if (command === undefined || !((call.opaque && namesValidator(state, command)) || MAY_DEFINE.test(command)))
    return undefined;
  const { checksIn } = yield* Effect.promise(() => import("../policy/own-runs.ts"));
  const { cwd, home, root } = site;
  const inReadOnlyMode = boundsOf({ call, state }).some(({ mode }) => isReadOnly(mode));
  const shellCall = { command, cwd, home, root, ...state.inForce.settings.commands };
  const checks = checksIn(shellCall, validatorsOf(state), inReadOnlyMode);
  return Object.values(checks).some(Boolean) ? checks : undefined;
});

const RUNS_TESTS =
  /(?:^|[\s;&|(/])(?:(?:vi|py|unit)test|jest|mocha|ava|tox|nox|rspec|phpunit|nextest|ctest|bats|--test|(?:npm|pnpm|yarn|bun|deno|go|cargo|make|just|task|mise|mvnw?|gradlew?|rake|mix|dotnet|swift)(?: [\w:=./-]+){0,3}? (?:t|tests?|check)(?::[\w:-]+)?)(?=[\s;&|)]|$)/;

const runsTests = (state: State, { command = "" }: CallFacts): boolean =>
  RUNS_TESTS.test(command) || validatorsOf(state).some((validator) => command.includes(validator.command.join(" ")));

/** What to tell an agent, once, after a run of the tests that is no evidence for its change. */
export const howToFinish = Effect.fnUntraced(function* ({ hook, state, site }: SessionHook, call: CallFacts) {
  const mayTell = hook.takesContext && !state.activity.toldHowToFinish.includes(hook.actor);
  if (!mayTell || call.gravitas || reachOf(call) !== "files" || !runsTests(state, call)) return undefined;
  if (!openTask(state) || !hasNamedWorkToProve(state) || (yield* provesAtStop(site.root))) return undefined;
  return `Gravitas: that run does not count as proof. To finish, run this in place of your last test run: ${yield* cliSpelling(site)} prove`;
});
