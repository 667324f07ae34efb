import * as NodeServices from "@effect/platform-node/NodeServices";
import * as Cause from "effect/Cause";
import * as CliConfig from "effect/cli/CliConfig";
import * as CliError from "effect/cli/CliError";
import * as CliOutput from "effect/cli/CliOutput";
import * as Command from "effect/cli/Command";
import * as GlobalFlag from "effect/cli/GlobalFlag";
import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import { version } from "../../package.json";
import { InvalidInput } from "../domain/problem.ts";
import { commandLine, printable } from "../domain/text.ts";
import { thisBuild } from "../platform/bundle.ts";
import { Environment } from "../platform/environment.ts";
import { installedRuntime, runtimeLayout } from "../daemon/layout.ts";
import { nodePlatform, type Platform } from "../platform/node.ts";
import { nodeProcesses, Processes } from "../platform/processes.ts";
import { catalogue } from "./catalogue.ts";
import { failureText } from "./failure.ts";
import { exitWith } from "./output.ts";
import { runMain } from "./run-main.ts";
import { staleHooksNotice } from "./stale-hooks.ts";

type Subcommand = Command.Command<string, unknown, unknown, unknown, NodeServices.NodeServices | Platform | Processes>;

const args = process.argv.slice(2);

const asked = Object.entries(catalogue).filter(([name]) => name === args[0]);
const listed = asked.length > 0 ? asked : Object.entries(catalogue);

/** Only the command that was asked for is loaded. In the list of all, each needs no more than its line of help. */
const subcommand = async ([name, summary]: [string, string]) => {
  if (name !== args[0]) return Command.make(name).pipe(Command.withDescription(summary));
  const loaded: { command: Subcommand } = await import(`./commands/${name}.ts`);
  return loaded.command.pipe(Command.withShortDescription(summary));
};

/** A usage error is a line or two, not the whole help with the error below it. */
const presenter: CliOutput.Presenter = {
  present: (event) => {
    if (event._tag !== "InvalidInvocation") return CliOutput.defaultPresenter.present(event);
    const next = `Run \`${commandLine([...event.commandPath, "--help"])}\` to see how it is used.`;
    const message = event.errors
      .map((error) => error.message.replace(/\s*\n\n\s*/g, ". ").replace(/\s+/g, " "))
      .join("; ");
    return Console.error(failureText(new InvalidInput({ message, next })));
  },
};

/** These commands install the hooks, report on them or bring their own. */
const MINDS_ITS_HOOKS = ["init", "uninstall", "doctor", "demo", "hook"];

const mentionStaleHooks = Effect.gen(function* () {
  if (MINDS_ITS_HOOKS.includes(args[0] ?? "")) return;
  const notice = staleHooksNotice(thisBuild(), installedRuntime(runtimeLayout(yield* Environment)));
  if (notice !== undefined) yield* Console.error(`gravitas: ${printable(notice)}`);
});

const report = (cause: Cause.Cause<unknown>) => {
  if (Cause.hasInterruptsOnly(cause)) return Effect.interrupt;
  const error = Cause.squash(cause);
  // The CLI library has already printed its own errors.
  if (CliError.isCliError(error)) return exitWith(error._tag === "ShowHelp" && error.errors.length === 0 ? 0 : 2);
  return Effect.andThen(Console.error(failureText(error)), exitWith(2));
};

Effect.gen(function* () {
  yield* mentionStaleHooks;
  const subcommands = yield* Effect.promise(() => Promise.all(listed.map(subcommand)));
  const gravitas = Command.make("gravitas").pipe(
    Command.withDescription("Makes a coding agent's “done” checkable."),
    Command.withSubcommands(subcommands),
  );
  yield* Command.runWith(gravitas, { version })(args);
}).pipe(
  Effect.provideService(CliOutput.Presenter, presenter),
  Effect.provide([NodeServices.layer, CliConfig.layer({ builtIns: [GlobalFlag.Help, GlobalFlag.Version] })]),
  Effect.provideService(Processes, nodeProcesses),
  Effect.provideContext(nodePlatform(process.env)),
  Effect.catchCause(report),
  runMain,
);
