import { fieldAt, fieldsOf, scalarText, stringsOf, tomlIn } from "../../manifests.ts";
import { isOneOf } from "../../shell/flags.ts";
import { filledIn, inTurn, type Launcher, namesMatching, withVariables } from "./launcher.ts";

const TEMPLATE = /\{\{(.*?)\}\}/g;

/** The tasks that an entry of `depends` or `run` names, as commands. */
const callsOf = (entry: unknown): Array<string> =>
  [entry, fieldAt(entry, "task"), fieldAt(entry, "tasks")].flatMap(stringsOf).map((name) => `mise run ${name}`);

const listAt = (task: unknown, key: string): Array<unknown> => [fieldAt(task, key) ?? []].flat();

const read = (text: string) => {
  const config = tomlIn(text);
  if (config === undefined) return undefined;
  const scripts = new Map<string, string>();
  for (const [name, written] of fieldsOf(fieldAt(config, "tasks"))) {
    const task = stringsOf(written).length > 0 ? { run: written } : written;
    const valueOf = (each: string) =>
      scalarText(fieldAt(task, ...each.split(".")) ?? fieldAt(config, ...each.split(".")));
    const fill = (line: string) => filledIn(line, TEMPLATE, valueOf);
    const folder = stringsOf(fieldAt(task, "dir")).map((path) => `cd ./${fill(path)}\n`);
    const commands = [...listAt(task, "run"), ...listAt(task, "file")].flatMap((entry) =>
      typeof entry === "string" ? [`set -e\n${folder.join("")}${fill(entry)}`] : callsOf(entry),
    );
    const needs = [...listAt(task, "depends"), ...listAt(task, "depends_post")].flatMap(callsOf);
    const variables = [...listAt(config, "env"), ...listAt(task, "env")]
      .flatMap(fieldsOf)
      .map(([each, value]) => [each, fill(scalarText(fieldAt(value, "value") ?? value))] as const);
    scripts.set(name, withVariables(variables, inTurn([...needs, ...commands])));
    for (const alias of stringsOf(fieldAt(task, "alias"))) scripts.set(alias, `mise run ${name}`);
  }
  return { scripts, first: "default" };
};

/** Where mise finds tasks that are scripts of their own. `test/unit` there is the task `test:unit`. */
export const MISE_TASK_FOLDERS = ["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"];

/** The tasks that a command of mise's names, and the words for the last of them. */
export const miseTasksIn = (args: ReadonlyArray<string>) => {
  const words = args.slice(
    Math.max(
      0,
      args.findIndex((word) => !/^-|^(?:run|r|tasks)$/.test(word)),
    ),
  );
  const names = words.filter((_, index) => index === 0 || words[index - 1] === ":::");
  return { names, args: words.slice(words.lastIndexOf(names.at(-1) ?? "") + 1).filter((word) => word !== "--") };
};

export const mise: Launcher = {
  noun: "task",
  programs: "mise",
  files: [
    "mise.toml",
    ".mise.toml",
    "mise/config.toml",
    ".mise/config.toml",
    ".config/mise.toml",
    ".config/mise/config.toml",
  ],
  format: "TOML",
  read,
  callOf: (_program, args, recipes) => {
    const call = miseTasksIn(args);
    const names = call.names.flatMap((name) => (isOneOf(name, "run r") ? ["default"] : namesMatching(name, recipes)));
    return names.length > 0 && names.every((name) => recipes.scripts.has(name)) ? { ...call, names } : undefined;
  },
};
