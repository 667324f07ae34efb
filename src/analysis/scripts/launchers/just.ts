import { hasWord } from "../../shell/flags.ts";
import { callByName, filledIn, inTurn, type Launcher, withoutPrefix, withVariables } from "./launcher.ts";

const STRING = /"[^"\n]*"|'[^'\n]*'/g;
const RECIPE = /^@?([A-Za-z_][\w-]*)((?:"[^"\n]*"|'[^'\n]*'|[^:\n"'])*):(?!=)(.*)((?:\n+[ \t]+.*)*)/gm;
const ASSIGNMENT = /^(export +)?([A-Za-z_][\w-]*) *:= *(.*)/gm;
const PARAMETER = /(\$?)([A-Za-z_][\w-]*)(?: *= *("[^"]*"|'[^']*'|\S+))?/g;
const CONFIRMED = /^\[.*\bconfirm\b.*\n(?:\[.*\n)*@?([\w-]+)/gm;
const INTERPOLATION = /\{\{(.*?)\}\}/g;

/** The strings and variables in an expression, joined. For `env("A", "b")` that is the default. */
const textOf = (expression: string): string =>
  (expression.replace(/\benv\w*\(\s*["']\w+["']/g, "").match(/"[^"]*"|'[^']*'|#.*|[\w-]+\(?/g) ?? [])
    .filter((part) => !/^#|\($/.test(part))
    .map((part) => (/^["']/.test(part) ? part.slice(1, -1) : `{{${part}}}`))
    .join("");

/** `(test "a")` passes an argument, and what follows `&&` runs afterwards. */
const callsIn = (dependencies: string): Array<string> =>
  (dependencies.replace(/#.*/, "").match(/\((?:"[^"]*"|[^)])*\)|[\w:-]+/g) ?? []).map((call) =>
    call.startsWith("(") ? `just ${/[\w:-]+/.exec(call)?.[0]} ${call.match(STRING)?.join(" ") ?? ""}` : `just ${call}`,
  );

/** A parameter may be left out where it has a default, or is written `*rest`. */
const needsArgument = (parameters: string): boolean =>
  Array.from(parameters.matchAll(PARAMETER)).some(
    ({ 3: fallback, index }) => !fallback && parameters[index - 1] !== "*",
  );

const read = (justfile: string) => {
  const text = justfile.replace(/\\\n\s*/g, " ");
  const assignments = Array.from(text.matchAll(ASSIGNMENT), ([, exported, name = "", value = ""]) => ({
    name,
    value: textOf(value),
    isExported: Boolean(exported),
  }));
  const exportsAll = /^set export(?! *:= *false)/m.test(text);
  const shell = /^set shell *:=(.*)/m.exec(text)?.[1] ?? "";
  const start = (/["']-\w*e/.test(shell) ? "set -e; " : "") + (shell.includes("pipefail") ? "set -o pipefail; " : "");

  const runsNothing = /^\W*(?:true|echo)\b/.test(shell);

  const scripts = new Map<string, string>();
  const attended = new Set(Array.from(text.matchAll(CONFIRMED), ([, name = ""]) => name));
  for (const [, name = "", parameters = "", dependencies = "", body = ""] of text.matchAll(RECIPE)) {
    const own = Array.from(parameters.matchAll(PARAMETER), ([, exported, each = "", value = ""]) => ({
      name: each,
      value: textOf(value),
      isExported: Boolean(exported),
    }));
    if (needsArgument(parameters)) attended.add(name);
    const variables = [...assignments, ...own];
    const valueOf = (each: string) => variables.findLast((variable) => variable.name === each)?.value;
    const fill = (line: string) =>
      filledIn(line, INTERPOLATION, (each) => valueOf(each) ?? (/^[\w-]+$/.test(each) ? "" : textOf(each)));
    const lines = fill(body)
      .trim()
      .split("\n")
      .map((line) => line.trim());
    const options = /^#!.*?((?: -\w+)*)$/.exec(lines[0] ?? "")?.[1];
    const commands =
      options === undefined
        ? lines.filter((line) => /^[^#]/.test(line)).map((line) => start + withoutPrefix(line))
        : [`set ${options}\n${lines.join("\n")}`];
    const exported = variables.filter(({ isExported }) => isExported || exportsAll);
    // A recipe is listed once for each system that has its own.
    const script = inTurn([scripts.get(name) ?? "", ...callsIn(dependencies), ...(runsNothing ? [] : commands)]);
    scripts.set(
      name,
      withVariables(
        exported.map(({ name: each, value }) => [each, fill(value)]),
        script,
      ),
    );
  }
  const first = /^\[default\]\n(?:\[.*\n)*@?([\w-]+)/m.exec(text)?.[1] ?? [...scripts.keys()][0];
  for (const [, alias = "", name] of text.matchAll(/^alias +([\w-]+) *:= *([\w-]+)/gm))
    scripts.set(alias, `just ${name}`);
  return { scripts, first, attended };
};

export const just: Launcher = {
  noun: "recipe",
  programs: "just",
  files: ["justfile", "Justfile", ".justfile", "JUSTFILE"],
  read,
  callOf: (_program, args, recipes) =>
    hasWord(args.slice(0, 1), "-f --justfile -l --list") ? undefined : callByName(args, recipes),
};
