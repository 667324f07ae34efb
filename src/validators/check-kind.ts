import * as Effect from "effect/Effect";
import { toolOf } from "../analysis/scripts/tools.ts";
import type { ValidatorCommand } from "../analysis/weakening/validator-commands.ts";
import { stepsRunBy } from "../project/validator-scripts.ts";

/** `static` is only linters, type checkers, formatters and builds. `text` only reads text, or checks nothing at all. */
export type CheckKind = "tests" | "static" | "text";

/** What a validator can show about code. A program that is not known may run it, and so counts as tests. */
export const checkKind = (root: string, validator: ValidatorCommand) =>
  Effect.map(stepsRunBy(root, validator), (steps): CheckKind => {
    const tools = steps.filter(({ isCall }) => !isCall).map(toolOf);
    if (tools.some(({ role }) => role === "tests" || role === "script")) return "tests";
    return tools.every(({ role }) => role === "text" || role === "chore") ? "text" : "static";
  });
