import * as Effect from "effect/Effect";
import { createInterface } from "node:readline/promises";
import { printable } from "../domain/text.ts";
import { Invocation } from "../task/consent.ts";

const confirm = (question: string) =>
  Effect.promise(async () => {
    const terminal = createInterface({ input: process.stdin, output: process.stderr });
    const answer = await terminal.question(`${printable(question)} [y/N] `).catch(() => "");
    terminal.close();
    return /^y(?:es)?$/i.test(answer.trim());
  });

/** Lets a command that weakens a contract show its argv, or ask the person at the terminal. */
export const withInvocation = Effect.provideService(Invocation, {
  argv: process.argv.slice(2),
  confirm: process.stdin.isTTY ? confirm : undefined,
});
