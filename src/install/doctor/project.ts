import * as Effect from "effect/Effect";
import * as Predicate from "effect/Predicate";
import { resolve } from "node:path";
import { CONFIG_PATH, type ValidatorConfig } from "../../domain/config.ts";
import { commandLine } from "../../domain/text.ts";
import { readObject } from "../../managed-files/json-file.ts";
import { Environment } from "../../platform/environment.ts";
import { Files } from "../../platform/files.ts";
import { loadConfig, settingsOf } from "../../project/config.ts";
import { discoverValidators } from "../../discovery/discover.ts";
import { loadTeamPolicy } from "../../project/ward/load.ts";
import { findProgram } from "../programs.ts";
import { fail, ok, orFinding, warn } from "./finding.ts";
import { checkReadable } from "./unreadable.ts";

/** The script that `npm test`, or `run NAME` of any package manager, asks for. */
const scriptOf = ([program, verb, name]: ValidatorConfig["command"]) => {
  if (!["npm", "pnpm", "yarn", "bun"].includes(program)) return undefined;
  if (verb === "run") return name?.startsWith("-") ? undefined : name;
  return verb === "test" && program !== "bun" && name === undefined ? verb : undefined;
};

const lacksScript = Effect.fnUntraced(function* (folder: string, script: string) {
  const { scripts } = yield* readObject(`${folder}/package.json`);
  return !Predicate.hasProperty(scripts, script);
});

/** It runs nothing: a check may take minutes, and is the project's code. */
const checkValidator = Effect.fnUntraced(function* (root: string, { id, command, cwd = ".", env }: ValidatorConfig) {
  const name = `check ${id}`;
  const folder = resolve(root, cwd);
  const [program] = command;
  const script = scriptOf(command);
  const inConfig = `correct "${id}" in ${CONFIG_PATH}`;
  if (!(yield* (yield* Files).stat(folder))?.isDirectory()) {
    return [fail(name, `It cannot start: there is no folder ${cwd}.`, `Make that folder, or ${inConfig}.`)];
  }
  if ((yield* findProgram(program, folder, { ...(yield* Environment), ...env })) === undefined) {
    const fix = /\s/.test(program) ? "Give the command as a list of single words." : `Install it, or ${inConfig}.`;
    return [fail(name, `It cannot start: \`${program}\` is missing or not executable.`, fix)];
  }
  if (script !== undefined && (yield* lacksScript(folder, script))) {
    return [fail(name, `It cannot start: package.json has no "${script}" script.`, `Add one, or ${inConfig}.`)];
  }
  return [ok(name, `${commandLine(command)} (found, not run)`)];
});

export const checkProject = Effect.fnUntraced(function* (root: string) {
  const config = yield* loadConfig(root);
  const validators = config.validators ?? (yield* discoverValidators(root));
  const checks = yield* Effect.forEach(validators, (each) => orFinding(`check ${each.id}`, checkValidator(root, each)));
  const broken = (yield* loadTeamPolicy(root, settingsOf(config)))?.policy.broken;
  const none = warn("checks", "There are none, so no change can be verified.", `Add "validators" to ${CONFIG_PATH}.`);
  return [
    config.enabled === false
      ? warn("config", "It turns Gravitas off for this project.", `Remove "enabled": false from ${CONFIG_PATH}.`)
      : ok("config", `Profile ${config.profile ?? "balanced"}.`),
    ...(broken ? [fail("team policy", broken, "Fix that file. Until then, every change is denied.")] : []),
    ...(yield* orFinding("files", checkReadable(root))),
    ...(validators.length > 0 ? checks.flat() : [none]),
  ];
});
