import { fieldAt, fieldsOf, scalarText, stringsOf, yamlIn } from "../../manifests.ts";
import { hasWord } from "../../shell/flags.ts";
import { callByName, filledIn, forgiven, inTurn, type Launcher, withVariables } from "./launcher.ts";

const TEMPLATE = /\{\{(.*?)\}\}/g;

const listAt = (task: unknown, key: string): Array<unknown> => [fieldAt(task, key) ?? []].flat();
const isSet = (holder: unknown, key: string) => fieldAt(holder, key) === true;

const shellOf = (task: unknown, config: unknown): string => {
  const valueOf = (template: string) => {
    const name = /\.(\w+)/.exec(template)?.[1] ?? "";
    const value = fieldAt(task, "vars", name) ?? fieldAt(config, "vars", name) ?? /default "(.*?)"/.exec(template)?.[1];
    const command = fieldAt(value, "sh");
    return typeof command === "string" ? `$(${command.trim()})` : scalarText(value);
  };
  const fill = (line: string) => filledIn(line, TEMPLATE, valueOf);
  const options = [config, task]
    .flatMap((holder) => stringsOf(fieldAt(holder, "set")))
    .map((name) => `set -o ${name}\n`);
  const start = ["set -e\n", ...options, ...stringsOf(fieldAt(task, "dir")).map((path) => `cd ./${fill(path)}\n`)].join(
    "",
  );
  const commandOf = (entry: unknown) => {
    const [command] = [entry, fieldAt(entry, "cmd")].flatMap(stringsOf);
    const [called] = stringsOf(fieldAt(entry, "task"));
    const script = command === undefined ? called && `task ${called}` : start + fill(command);
    if (script === undefined) return "";
    const isConditional = fieldAt(entry, "if") !== undefined || fieldAt(entry, "platforms") !== undefined;
    if (isSet(entry, "ignore_error") || isSet(task, "ignore_error")) return forgiven(script);
    return isConditional ? `if :; then ${script}\nfi` : script;
  };

  const needs = listAt(task, "deps").flatMap((need) => stringsOf(fieldAt(need, "task") ?? need));
  const commands = inTurn([...listAt(task, "cmds"), ...listAt(task, "cmd")].map(commandOf));
  // A task is passed over when its `status` commands succeed.
  const mayBePassedOver =
    commands !== "" && ["status", "if", "platforms"].some((key) => fieldAt(task, key) !== undefined);
  const variables = [config, task].flatMap((holder) => fieldsOf(fieldAt(holder, "env")));
  return withVariables(
    variables.map(([name, value]) => [name, typeof value === "string" ? fill(value) : value]),
    inTurn([...needs.map((name) => `task ${name}`), mayBePassedOver ? `if :; then ${commands}\nfi` : commands]),
  );
};

const read = (text: string) => {
  const config = yamlIn(text);
  if (config === undefined) return undefined;
  const scripts = new Map<string, string>();
  const attended = new Set<string>();
  for (const [name, written] of fieldsOf(fieldAt(config, "tasks"))) {
    const task = typeof written === "string" || Array.isArray(written) ? { cmds: written } : written;
    scripts.set(name, shellOf(task, config));
    if (["requires", "prompt", "interactive", "watch", "internal"].some((key) => fieldAt(task, key)))
      attended.add(name);
    for (const alias of stringsOf(fieldAt(task, "aliases"))) scripts.set(alias, `task ${name}`);
  }
  return { scripts, first: "default", attended };
};

export const taskfile: Launcher = {
  noun: "task",
  programs: "task go-task",
  files: ["Taskfile", "taskfile", "Taskfile.dist", "taskfile.dist"].flatMap((name) => [`${name}.yml`, `${name}.yaml`]),
  format: "YAML",
  read,
  callOf: (_program, args, recipes) =>
    hasWord(args.slice(0, 1), "-d --dir -t --taskfile -l --list") ? undefined : callByName(args, recipes),
};
