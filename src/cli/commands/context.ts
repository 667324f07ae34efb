import * as Argument from "effect/cli/Argument";
import * as Command from "effect/cli/Command";
import * as Flag from "effect/cli/Flag";
import * as Effect from "effect/Effect";
import { InvalidInput } from "../../domain/problem.ts";
import { relatedFiles } from "../../related/related.ts";
import { currentRoot } from "../../observe/root.ts";
import { namedFiles } from "../named-files.ts";
import { jsonFlag, printJson, printLines, repeatedFlag } from "../output.ts";
import { table } from "../table.ts";

const MOST_SHOWN = 60;

export const command = Command.make(
  "context",
  {
    files: Argument.String("file").pipe(
      Argument.withDescription("The files that you will change"),
      Argument.variadic(),
    ),
    changed: repeatedFlag("changed", "Another way to name a file"),
    depth: Flag.Literals("depth", ["target", "dependency", "subsystem"]).pipe(
      Flag.withDescription("Tests and users only; with imports, history and neighbours (default); with users' users"),
      Flag.withDefault("dependency"),
    ),
    json: jsonFlag,
  },
  Effect.fnUntraced(function* ({ files, changed, depth, json }) {
    const root = yield* currentRoot;
    const targets = yield* namedFiles([...changed, ...files], root);
    if (targets.length === 0)
      return yield* new InvalidInput({ message: "No file was named.", next: "Run: gravitas context FILE" });

    const all = yield* relatedFiles(root, targets, depth);
    const related = all.slice(0, MOST_SHOWN);
    const omitted = all.length - related.length;
    if (json) return yield* printJson({ targets, depth, related, omitted });
    yield* printLines([
      ...(all.length === 0 ? ["No related file was found."] : []),
      ...table(related.map(({ score, path, reasons }) => [String(score), path, reasons.join(", ")])),
      ...(omitted > 0 ? [`and ${omitted} more, ranked no higher`] : []),
    ]);
  }),
);
