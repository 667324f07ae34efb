import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import { Refusal } from "../../domain/problem.ts";
import { commandLine } from "../../domain/text.ts";
import { kitFor } from "../../hosts/kit.ts";
import { isInstalled, targetFor } from "../../install/targets.ts";
import { type RunResult, runUnattended } from "../../run/run.ts";
import { currentRoot } from "../../observe/root.ts";
import { handler } from "../handler.ts";
import { exitWith, failureText, printJson, printLines, remark } from "../output.ts";
import { type Source, taskRequest } from "../task-request.ts";
import { verdictLines } from "../verdict-text.ts";

const OBJECTIVE_CHARACTERS = 200;

const personsTask = Effect.fnUntraced(function* (source: Source, prompt: string) {
  const { scope, criterion, check = [], mode, file } = source;
  if (file !== undefined) return yield* taskRequest(source, yield* currentRoot);
  if (mode === undefined && [scope, criterion, check].every((values) => values.length === 0)) return undefined;
  // The ledger keeps an objective as text, and a whole prompt only as its digest.
  const objective = prompt.trim().split(/\r?\n/, 1).join("").slice(0, OBJECTIVE_CHARACTERS);
  // With nobody to consent, the agent could never widen an empty scope.
  return yield* taskRequest({ ...source, objective, scope: scope.length > 0 ? scope : ["**"] }, yield* currentRoot);
});

/** The host may get its hooks from somewhere that `init` does not write, but it gains no permission on that hope. */
const checkHooks = Effect.fnUntraced(function* (host: string, widensPermissions: boolean) {
  const root = yield* currentRoot;
  for (const global of [false, true]) if (yield* isInstalled(yield* targetFor(host, { root, global }))) return;
  const missing = new Refusal({
    message: `No hooks are installed for ${host}, so the agent would be unguarded and the run could not succeed.`,
    next: `Run: ${commandLine(["gravitas", "init", "--host", host])}`,
  });
  yield* widensPermissions ? missing : Console.error(failureText(missing));
});

/** A run that never reached the model says nothing about the work. */
const exitCodeOf = ({ failure }: RunResult) => {
  if (failure === undefined) return 0;
  return failure.class === "environment" || failure.class === "upstream" ? 2 : 1;
};

const reportLines = Effect.fnUntraced(function* (
  host: string,
  { failure, verdict, usage, session, durationMs }: RunResult,
) {
  const { installHint, loginHint } = (yield* kitFor(host)).profile;
  const failed = failure ? [`Failed (${failure.class}): ${failure.message}`] : [];
  if (failure?.class === "environment") return [...failed, `To install it: ${installHint}`, `To sign in: ${loginHint}`];
  const tokens = usage ? `, ${usage.inputTokens} tokens in and ${usage.outputTokens} out` : "";
  const replay =
    session && failure?.class !== "no-hooks" ? commandLine(["gravitas", "replay", "--session", session]) : "";
  return [
    ...verdictLines(verdict),
    ...failed,
    `Took ${(durationMs / 1000).toFixed(1)} s${tokens}.${replay && ` To see what happened: ${replay}`}`,
  ];
});

export const command = handler("run", function* (flags) {
  const { host, prompt, model, effort, trustWorkspace } = flags;
  const request = {
    prompt,
    model,
    effort,
    trustWorkspace,
    cwd: process.cwd(),
    timeoutSeconds: flags.timeout,
    access: flags.allowChanges ? ("workspace" as const) : undefined,
    hostArgs: flags.hostArg,
  };
  const task = yield* personsTask(flags, prompt);
  yield* checkHooks(host, flags.allowChanges);
  const result = yield* runUnattended(host, request, task);
  yield* exitWith(exitCodeOf(result));
  if (flags.json) return yield* printJson({ ...result, ...result.verdict });
  // The answer alone goes to stdout, so that a script can use it.
  if (result.text !== "") yield* printLines(result.text.replaceAll("\t", "    ").split(/\r?\n/));
  yield* remark(yield* reportLines(host, result));
});
