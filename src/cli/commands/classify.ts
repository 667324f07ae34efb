import * as Argument from "effect/cli/Argument";
import * as Command from "effect/cli/Command";
import * as Effect from "effect/Effect";
import type { Classification, ShellContext } from "../../domain/classification.ts";
import { InvalidInput } from "../../domain/problem.ts";
import { Environment } from "../../platform/environment.ts";
import { classify } from "../../analysis/shell/classify.ts";
import { realHome, realPath } from "../../platform/files.ts";
import { loadConfig } from "../../project/config.ts";
import { currentRoot } from "../../observe/root.ts";
import { classifyLines } from "../classify-lines.ts";
import { explanation, summary } from "../classify-view.ts";
import { jsonFlag, printJson, printLines, switchFlag } from "../output.ts";

const flags = {
  text: Argument.String("command").pipe(
    Argument.withDescription("The shell text, in quotes. It is never run"),
    Argument.withDefault(undefined),
  ),
  jsonl: switchFlag("jsonl", 'Read {"command"} lines from stdin, and print {"level","reads","writes"} for each'),
  json: jsonFlag,
};

const shellContext = Effect.gen(function* () {
  const { commands } = yield* loadConfig(yield* currentRoot);
  const { TMPDIR } = yield* Environment;
  const context: ShellContext = { cwd: yield* realPath(process.cwd()), home: yield* realHome, variables: { TMPDIR } };
  return { ...context, ...commands };
});

const details = ({ reason, segments, requests, losses, opaque }: Classification) => ({
  reason,
  opaque,
  segments,
  requests,
  losses,
});

export const command = Command.make("classify", flags, ({ text, jsonl, json }) =>
  Effect.gen(function* () {
    if (jsonl === (text !== undefined)) {
      return yield* new InvalidInput({
        message: jsonl ? "--jsonl takes its commands from stdin." : "There is no command to classify.",
        next: "Run `gravitas classify 'git status'`, or `gravitas classify --jsonl < commands.jsonl`.",
      });
    }
    const context = yield* shellContext;
    if (text === undefined) return yield* classifyLines(context);

    const result = classify(text, context);
    if (result.refused !== undefined) {
      const message = `The command was not classified: ${result.refused}.`;
      return yield* new InvalidInput({ message, next: "Split it into smaller commands." });
    }
    const { cwd } = context;
    yield* json ? printJson({ ...summary(result, cwd), ...details(result) }) : printLines(explanation(result, cwd));
  }),
).pipe(Command.withDescription("Says what a shell command reads, writes and risks, without running it."));
