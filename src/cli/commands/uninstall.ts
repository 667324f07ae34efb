import * as Command from "effect/cli/Command";
import * as Effect from "effect/Effect";
import { afterUninstall, stepLines, uninstallSteps } from "../../install/describe.ts";
import { inspectRuntime } from "../../install/runtime.ts";
import { applyUninstall, planUninstall } from "../../install/uninstall.ts";
import { currentRoot } from "../../observe/root.ts";
import { realHome } from "../../platform/files.ts";
import { jsonFlag, printJson, printLines, switchFlag } from "../output.ts";
import { dryRunFlag, globalFlag, hostsFlag } from "../setup-flags.ts";

const flags = {
  host: hostsFlag("all"),
  global: globalFlag,
  runtime: switchFlag("runtime", "Also remove the runtime; hooks left in your other projects then deny every call"),
  dryRun: dryRunFlag,
  json: jsonFlag,
};

export const command = Command.make(
  "uninstall",
  flags,
  Effect.fnUntraced(function* ({ host: hosts, global, runtime, dryRun, json }) {
    const root = yield* currentRoot;
    const plan = yield* planUninstall({ root, hosts, global, runtime });
    const steps = uninstallSteps(plan, (yield* inspectRuntime).folder, { root, home: yield* realHome });
    if (!dryRun) yield* applyUninstall(plan);
    if (json) return yield* printJson({ applied: !dryRun && steps.length > 0, changes: steps });

    const headline = dryRun ? "`gravitas uninstall` would make these changes:" : "Removed Gravitas:";
    const changes = steps.length > 0 ? [headline, ...stepLines(steps)] : ["There is nothing to remove."];
    yield* printLines([...changes, "", ...afterUninstall(plan)]);
  }),
).pipe(Command.withDescription("Remove only what init installed. The config, ledgers and receipts stay."));
