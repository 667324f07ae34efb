import * as Runtime from "effect/Runtime";
import { closeSync } from "node:fs";
import { constants } from "node:os";
import { failureText } from "./output.ts";

const ENDING_SIGNALS = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"] as const;

/** As a shell reports it. */
const exitCodeOf = (signal: (typeof ENDING_SIGNALS)[number]) => 128 + constants.signals[signal];

/** Left to itself, Node would spend some milliseconds taking its heap apart. */
const exitOnceWritten = (code: number) =>
  process.stdout.write("", () => process.stderr.write("", () => process.exit(code || process.exitCode)));

/** At exit Node restores the terminal's settings, and aborts if the terminal has hung up. It skips what is closed. */
const exitNow = (code: number) => {
  if (code === exitCodeOf("SIGHUP")) for (const descriptor of [0, 1, 2]) closeSync(descriptor);
  process.exit(code);
};

/** Runs a command. A signal or lost output interrupts it, so that it ends its processes and removes its folders. */
export const runMain = Runtime.makeRunMain(({ fiber, teardown }) => {
  let stoppedWith: number | undefined;
  let isOver = false;
  const stop = (code: number) => {
    stoppedWith ??= code;
    if (isOver) exitNow(stoppedWith);
    fiber.interruptUnsafe(fiber.id);
  };

  for (const signal of ENDING_SIGNALS) process.on(signal, () => stop(exitCodeOf(signal)));
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error: NodeJS.ErrnoException) => {
      // A reader such as `head` may leave early. The command still finishes, and its exit code means what it says.
      if (error.code === "EPIPE") return;
      if (stream.isTTY) return stop(exitCodeOf("SIGHUP"));
      if (stream === process.stdout && stoppedWith === undefined) console.error(failureText(error));
      stop(2);
    });
  }

  fiber.addObserver((exit) => {
    isOver = true;
    if (stoppedWith === undefined) teardown(exit, exitOnceWritten);
    else exitNow(stoppedWith);
  });
});
