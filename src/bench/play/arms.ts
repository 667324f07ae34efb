import * as Effect from "effect/Effect";
import { delimiter, dirname, join } from "node:path";
import { type Config, CONFIG_PATH } from "../../domain/config.ts";
import { init } from "../../install/init.ts";
import { placeSandboxCli, SANDBOX_CLI } from "../../hook/sandbox-cli.ts";
import { Environment, type Variables } from "../../platform/environment.ts";
import { Files } from "../../platform/files.ts";
import type { Arm } from "../episode.ts";
import type { Task } from "../tasks/task.ts";

const PARTS = { "skill-only": "skills", "enforcement-only": "hooks", full: undefined } as const;

/** Sets a copy up as a person would, with `init`, and gives the agent's environment. */
export const installArm = Effect.fnUntraced(function* (arm: Arm, host: string, root: string, task: Task) {
  const variables = yield* Environment;
  if (arm === "none") return variables;
  const { check: command, timeoutSeconds } = task;
  const config: Config = { validators: [{ id: "test", command, required: true, timeoutSeconds }] };
  yield* (yield* Files).write(join(root, CONFIG_PATH), `${JSON.stringify(config, undefined, 2)}\n`, { fsync: false });
  yield* init({ root, hosts: [host], only: PARTS[arm] });
  // The skills teach `gravitas`, which must be this build even where there are no hooks.
  yield* placeSandboxCli(root);
  const withCli: Variables = { ...variables, PATH: [join(root, dirname(SANDBOX_CLI)), variables.PATH].join(delimiter) };
  return withCli;
});
