import { InvalidInput } from "../../domain/problem.ts";
import { relatedFiles } from "../../related/related.ts";
import { currentRoot } from "../../observe/root.ts";
import { handler } from "../handler.ts";
import { namedFiles } from "../input.ts";
import { printJson, printLines, table } from "../output.ts";

const MOST_SHOWN = 60;

export const command = handler("context", function* ({ file: files, changed, depth, json }) {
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
});
