import * as Cause from "effect/Cause";
import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import * as Logger from "effect/Logger";
import { version } from "../../package.json";
import { installedRuntime, runtimeLayout } from "../daemon/layout.ts";
import { parseArgv } from "../domain/argv.ts";
import { hasTrait, subcommandsOf } from "../domain/commands.ts";
import { printable } from "../domain/text.ts";
import { thisBuild } from "../platform/bundle.ts";
import { Environment } from "../platform/environment.ts";
import { nodePlatform } from "../platform/node.ts";
import { nodeProcesses, Processes } from "../platform/processes.ts";
import { Invocation } from "../task/consent.ts";
import type { Handler } from "./handler.ts";
import { exitWith, failureText, printLines, remark, staleHooksNotice } from "./output.ts";
import { runMain } from "./run-main.ts";
import { helpLines, inputOf, knownName } from "./usage.ts";

const argv = process.argv.slice(2);

/** Only the command that was asked for is loaded. */
const handlerOf = async (name: string) => {
  const exported: Record<string, Handler> = await import(`./commands/${name.split(" ", 1).join("")}.ts`);
  const found = Object.values(exported).find((handler) => handler.name === name);
  if (found === undefined) throw new Error(`This build lacks the command ${name}.`);
  return found;
};

const confirm = (question: string) =>
  Effect.promise(async () => {
    if (process.stdin.readableEnded) return false;
    const { createInterface } = await import("node:readline/promises");
    // Raw mode would lose an end of input that came early, and the answers to later questions.
    const terminal = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
    const ended = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
    const answer = await Promise.race([terminal.question(`${printable(question)} [y/N] `), ended]);
    terminal.close();
    return /^y(?:es)?$/i.test(answer.trim());
  });

const invocation = Invocation.of({
  argv,
  confirm: (question) => (process.stdin.isTTY ? confirm(question) : Effect.succeed(false)),
});

const stderrLogger = Logger.make(({ date, message }) =>
  console.error(printable(`${date.toISOString()} ${String(message)}`)),
);

const mentionStaleHooks = Effect.gen(function* () {
  const notice = staleHooksNotice(thisBuild(), installedRuntime(runtimeLayout(yield* Environment)));
  if (notice !== undefined) yield* remark([`gravitas: ${notice}`]);
});

const report = (cause: Cause.Cause<unknown>) =>
  Cause.hasInterruptsOnly(cause)
    ? Effect.interrupt
    : Effect.andThen(Console.error(failureText(Cause.squash(cause))), exitWith(2));

Effect.gen(function* () {
  const parsed = parseArgv(argv);
  const { name, asksFor } = parsed;
  if (!hasTrait(name, "managesHooks")) yield* mentionStaleHooks;
  if (asksFor === "help") return yield* printLines(helpLines(knownName(parsed)));
  if (asksFor === "version") return yield* printLines([`gravitas v${version}`]);

  const input = yield* inputOf(parsed);
  if (subcommandsOf(name).length > 0) return yield* printLines(helpLines(name));
  const { run } = yield* Effect.promise(() => handlerOf(name));
  yield* run(input);
}).pipe(
  Effect.scoped,
  Effect.provideService(Logger.CurrentLoggers, new Set([stderrLogger])),
  Effect.provideService(Invocation, invocation),
  Effect.provideService(Processes, nodeProcesses),
  Effect.provideContext(nodePlatform(process.env)),
  Effect.catchCause(report),
  runMain,
);
