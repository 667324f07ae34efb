import { RUNGS } from "../../domain/commands.ts";
import { CONFIG_PATH } from "../../domain/config.ts";
import { commandLine } from "../../domain/text.ts";
import { maskArgv } from "../../analysis/secrets/mask.ts";
import { loadConfig } from "../../project/config.ts";
import { discoverChecks, withConfigured } from "../../discovery/discover.ts";
import { planRungs, type RungStep } from "../../related/rungs.ts";
import { relatedFiles } from "../../related/related.ts";
import { currentRoot } from "../../observe/root.ts";
import { handler } from "../handler.ts";
import { namedFiles } from "../input.ts";
import { recordFailures } from "../known-failures.ts";
import { printJson, printLines, table } from "../output.ts";

const shown = ({ command, cwd }: RungStep) => `${cwd ? `${commandLine(["cd", cwd])} && ` : ""}${commandLine(command)}`;

export const command = handler(
  "validators",
  function* ({ file: files, changed, depth, recordKnownFailures: records, session: id, json }) {
    if (records) return yield* recordFailures(id, json);
    const root = yield* currentRoot;

    const [discovered, { validators: configured }] = [yield* discoverChecks(root), yield* loadConfig(root)];
    const checks = (configured ? withConfigured(discovered, configured) : discovered).map((check) => {
      const [program = "", ...args] = maskArgv(check.command);
      return { ...check, command: [program, ...args] as const };
    });
    const targets = yield* namedFiles([...changed, ...files], root);
    const related = targets.length === 0 ? [] : yield* relatedFiles(root, targets, "subsystem");
    const plan = planRungs(checks, targets, related).filter(({ rung }) => RUNGS.indexOf(rung) <= RUNGS.indexOf(depth));
    const validators = checks.map(({ id, kind, command, cwd, inputs, provenance, adopted }) => ({
      id,
      kind,
      command,
      cwd,
      inputs,
      provenance,
      adopted,
    }));

    if (json) return yield* printJson({ validators, plan });
    if (validators.length === 0)
      return yield* printLines([`No check was found. Add one to "validators" in ${CONFIG_PATH}.`]);
    yield* printLines([
      ...table(
        validators.map((check) => [
          check.id,
          check.kind,
          shown(check),
          `${check.adopted ? "from" : "suggested by"} ${check.provenance}`,
        ]),
      ),
      ...(targets.length === 0 ? [] : plan).flatMap(({ rung, steps }) => [
        "",
        `${rung}:`,
        ...steps.map((step) => `  ${shown(step)}`),
      ]),
    ]);
  },
);
