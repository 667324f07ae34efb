import * as Effect from "effect/Effect";
import { resolve } from "node:path";
import type { ValidatorConfig } from "../../domain/config.ts";
import { InvalidInput } from "../../domain/problem.ts";
import { commandLine } from "../../domain/text.ts";
import { realPath } from "../../platform/files.ts";
import { readTask } from "../../sessions/find.ts";
import { chooseReproducers, reproduce } from "../../task/repro.ts";
import { relativeInside } from "../../domain/paths.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines } from "../output.ts";
import { tailLines } from "../progress.ts";
import { useSession } from "../session.ts";
import { argvOf } from "../task-request.ts";
import type { ReproFinding } from "../../policy/evidence.ts";

const SENTENCES: Record<ReproFinding, string> = {
  reproduced: "it fails, and that is recorded. After the fix, run the same command again.",
  "not-reproduced": "it passes, and was not seen to fail without the change, so it shows nothing.",
  fixed: "it failed before the change and passes now.",
  "still-failing": "it still fails.",
  flaky: "it failed and then passed on the very same files, so it shows nothing.",
  void: "the run shows nothing",
};

const WANTED: Record<"before" | "after" | "either", ReadonlyArray<ReproFinding>> = {
  before: ["reproduced", "still-failing"],
  after: ["fixed"],
  either: ["reproduced", "fixed"],
};

/** One word is a whole command line, as `--check` takes it. */
const typedCommand = ([program, ...args]: ReadonlyArray<string>): ValidatorConfig["command"] | undefined => {
  if (!program) return undefined;
  return args.length === 0 ? argvOf(program) : [program, ...args];
};

export const command = handler("repro", function* (input) {
  const { command: words, reproducerId: id, criterionId: criteria, phase, cwd = ".", json } = input;
  if (words.length > 0 && !process.argv.includes("--")) {
    // The hooks judge the command that follows `--`, and must see all that will run.
    return yield* new InvalidInput({
      message: "The command must come after --.",
      next: `Run: ${commandLine(["gravitas", "repro", "--", ...words])}`,
    });
  }
  const session = yield* useSession({ id: input.session, writes: true }, json);
  const { task } = yield* readTask(session);
  const folder = relativeInside(session.root, yield* realPath(resolve(cwd)));
  if (folder === undefined) {
    return yield* new InvalidInput({
      message: `${cwd} lies outside ${session.root}.`,
      next: "Run the reproducer in the workspace.",
    });
  }
  const reproducers = yield* chooseReproducers(task.contract, {
    id,
    criteria,
    command: typedCommand(words),
    cwd: folder === "." ? undefined : folder,
  });
  const results = yield* Effect.forEach(reproducers, (reproducer) => reproduce(session, reproducer));

  yield* json
    ? printJson({ session: session.id, runs: results.map(({ run, finding, note }) => ({ ...run, finding, note })) })
    : printLines(
        results.flatMap(({ run, finding, note, tail }) => [
          ...tailLines(tail),
          `${run.reproducer}: ${SENTENCES[finding]}${note === undefined ? "" : `: ${note}.`}`,
        ]),
      );
  const findings = results.map(({ finding }) => finding);
  if (findings.includes("void")) return yield* exitWith(2);
  yield* exitWith(findings.every((finding) => WANTED[phase ?? "either"].includes(finding)) ? 0 : 1);
});
