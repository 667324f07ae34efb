import * as Argument from "effect/cli/Argument";
import * as Command from "effect/cli/Command";
import { answerStdin } from "../../daemon/direct.ts";

/** The binary sends a well-formed call to the hook bundle, so this mostly serves `--help` and usage errors. */
export const command = Command.make(
  "hook",
  {
    host: Argument.String("host").pipe(Argument.withDescription("The host's id, as `gravitas adapter list` shows it")),
    event: Argument.String("event").pipe(Argument.withDescription("The host's name for the event, such as PreToolUse")),
  },
  ({ host, event }) => answerStdin(host, event),
).pipe(Command.withDescription("Reads one payload from stdin, prints the answer in the host's format, and exits 0."));
