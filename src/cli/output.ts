import * as Flag from "effect/cli/Flag";
import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import { InvalidInput } from "../domain/problem.ts";
import { printable } from "../domain/text.ts";

export const switchFlag = (name: string, description: string) =>
  Flag.Boolean(name).pipe(Flag.withDescription(description), Flag.withDefault(false));

/** A flag that may be left out, and is then `undefined`. */
export const textFlag = (name: string, description: string) =>
  Flag.String(name).pipe(Flag.withDescription(description), Flag.withDefault(undefined));

export const repeatedFlag = (name: string, description: string) =>
  Flag.String(name).pipe(Flag.withDescription(description), Flag.atLeast(0));

export const jsonFlag = switchFlag("json", "Print JSON");

export const sessionFlag = textFlag("session", "The session's id (default: the agent's own, else the latest)");

export const notBlank = (name: string, ...texts: ReadonlyArray<string>) =>
  texts.every((text) => text.trim() !== "")
    ? Effect.void
    : Effect.fail(new InvalidInput({ message: `${name} is empty.`, next: "Give it a value." }));

/** Each item is one line, whatever it holds, so other people's text cannot drive the terminal or forge a line. */
export const printLines = (lines: ReadonlyArray<string>) => Console.log(lines.map(printable).join("\n"));

export const printJson = (value: unknown) => Console.log(JSON.stringify(value, undefined, 2));

/** 0 is yes, 1 is no, and 2 is "could not tell". A failed command exits 2 by itself. */
export const exitWith = (code: number) =>
  Effect.sync(() => {
    process.exitCode = code;
  });
