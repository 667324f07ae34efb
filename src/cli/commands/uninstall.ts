import { afterUninstall, stepLines, uninstallSteps } from "../../install/describe.ts";
import { inspectRuntime } from "../../install/runtime.ts";
import { applyUninstall, planUninstall } from "../../install/uninstall.ts";
import { currentRoot } from "../../observe/root.ts";
import { realHome } from "../../platform/files.ts";
import { handler } from "../handler.ts";
import { printJson, printLines } from "../output.ts";
import { namedHosts } from "../input.ts";

export const command = handler("uninstall", function* ({ host, global, runtime, dryRun, json }) {
  const root = yield* currentRoot;
  const plan = yield* planUninstall({ root, hosts: namedHosts(host), global, runtime });
  const steps = uninstallSteps(plan, (yield* inspectRuntime).folder, { root, home: yield* realHome });
  if (!dryRun) yield* applyUninstall(plan);
  if (json) return yield* printJson({ applied: !dryRun && steps.length > 0, changes: steps });

  const headline = dryRun ? "`gravitas uninstall` would make these changes:" : "Removed Gravitas:";
  const changes = steps.length > 0 ? [headline, ...stepLines(steps)] : ["There is nothing to remove."];
  yield* printLines([...changes, "", ...afterUninstall(plan)]);
});
