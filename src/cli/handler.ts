import * as Effect from "effect/Effect";
import type { Scope } from "effect/Scope";
import type { CommandInput, CommandName } from "../domain/commands.ts";
import type { Platform } from "../platform/node.ts";
import type { Processes } from "../platform/processes.ts";
import type { Invocation } from "../task/consent.ts";

type CommandEffect = Effect.Effect<unknown, unknown, Platform | Processes | Invocation | Scope>;

export interface Handler {
  readonly name: CommandName;
  /** Takes the values that were parsed for the table's entry of this name. */
  readonly run: (input: Readonly<Record<string, unknown>>) => CommandEffect;
}

/** The code of a command, whose input has the types that the table of commands gives its arguments and flags. */
export const handler = <Name extends CommandName>(
  name: Name,
  body: (input: CommandInput<Name>) => Generator<CommandEffect, unknown, never>,
): Handler => ({ name, run: (input) => Effect.gen(() => body(input as CommandInput<Name>)) });
