import { hasWord } from "../../shell/flags.ts";
import { wordsIn } from "../steps.ts";
import { callByName, filledIn, forgiven, inTurn, type Launcher, withoutPrefix, withVariables } from "./launcher.ts";

interface Target {
  readonly needs: Array<string>;
  readonly lines: Array<string>;
  /** Such as `export A = b`, in `test: export A = b`. */
  readonly assignments: Array<string>;
}

const ASSIGNMENT = /^(?:(?:export|override) +)*([.\w]+)[ \t]*([:?+!]{0,2})=[ \t]*(.*)$/;

const joinedLines = (makefile: string) =>
  makefile
    .replace(/\r/g, "")
    .replace(/\\\n/g, " ")
    .replace(/^[ \t]*#.*/gm, "");

export const targetsIn = (makefile: string): Map<string, Target> => {
  const targets = new Map<string, Target>();
  const rules = joinedLines(makefile)
    .replace(/^ *(?:ifn?(?:eq|def)|else|endif)\b.*/gm, "")
    .matchAll(/^([^\s:=][^:=\n]*)(::?)(?![:=])(.*)((?:\n+\t.*)*)/gm);
  for (const [, names = "", colons, head = "", body = ""] of rules) {
    const [needs = "", ...inline] = head.replace(/#.*/, "").split(";");
    const lines = [inline.join(";"), ...body.split("\n")].map((line) => line.trim().replace(/\s+/g, " "));
    for (const name of names.trim().split(/\s+/)) {
      const target = targets.get(name) ?? { needs: [], lines: [], assignments: [] };
      targets.set(name, target);
      if (ASSIGNMENT.test(needs.trim())) target.assignments.push(needs.trim());
      else target.needs.push(...(needs.match(/[^\s|]+/g) ?? []));
      // A later recipe takes the place of an earlier one, unless both have two colons.
      if (colons === ":" && lines.some(Boolean)) target.lines.length = 0;
      target.lines.push(...lines.filter(Boolean));
    }
  }
  return targets;
};

const variablesIn = (lines: ReadonlyArray<string>): Map<string, string> => {
  const variables = new Map([["MAKE", "make"]]);
  for (const line of lines) {
    const [, name, operator, written = ""] = ASSIGNMENT.exec(line.replace(/^ +/, "")) ?? [];
    if (name === undefined || (operator === "?" && variables.has(name))) continue;
    const value = written
      .replace(/\s+#.*/, "")
      .replaceAll(`$(${name})`, variables.get(name) ?? "")
      .trim();
    variables.set(name, operator === "+" ? `${variables.get(name) ?? ""} ${value}`.trim() : value);
  }
  return variables;
};

const REFERENCE = /(?<!\$)\$[({](\w+)[)}]/g;

/** Make's own functions, which leave the shell nothing to run. */
const ONLY_PRINTS = /^@?\$\((?:info|warning) [^()]*\)$/;

const read = (text: string) => {
  const targets = targetsIn(text);
  const lines = joinedLines(text).split("\n");
  const shared = lines.filter((line) => ASSIGNMENT.test(line.replace(/^ +/, "")));
  const ignored = targets.get(".IGNORE")?.needs;

  const shellOf = (name: string, target: Target) => {
    const variables = variablesIn([...shared, ...target.assignments]);
    const fill = (line: string) => filledIn(line, REFERENCE, (each) => variables.get(each) ?? "").replaceAll("$$", "$");
    const options = fill("$(SHELL) $(.SHELLFLAGS)") + (variables.get(".SHELLFLAGS") ?? "");
    const start = [
      / -\w*e|^-\w*e/.test(options) ? "set -e; " : "",
      options.includes("pipefail") ? "set -o pipefail; " : "",
    ];
    const commands = target.lines.filter((line) => !ONLY_PRINTS.test(line)).map((line) => withoutPrefix(fill(line)));
    const recipe = targets.has(".ONESHELL") ? [commands.join("\n")] : commands;
    const needs = fill(target.needs.join(" "))
      .split(" ")
      .filter((need) => targets.has(need));
    const script = inTurn([...needs.map((need) => `make ${need}`), ...recipe.map((line) => start.join("") + line)]);
    const isIgnored = ignored?.length === 0 || ignored?.includes(name) || /\b(?:true|echo)$/.test(fill("$(SHELL)"));
    const exported = Array.from(variables.keys(), (each) => [each, fill(`$(${each})`)] as const);
    const used = exported.filter(
      ([each]) => each === "MAKEFLAGS" || isExported(each, [...lines, ...target.assignments]),
    );
    return withVariables(used, isIgnored && script !== "" ? forgiven(script) : script);
  };
  const first = variablesIn(shared).get(".DEFAULT_GOAL") ?? [...targets.keys()].find((name) => !/^\.|%/.test(name));
  return { scripts: new Map(Array.from(targets, ([name, target]) => [name, shellOf(name, target)])), first };
};

const isExported = (name: string, lines: ReadonlyArray<string>) =>
  lines.some(
    (line) =>
      /^(?:export\s*$|\.EXPORT_ALL_VARIABLES)/.test(line) ||
      (/^ *export /.test(line) &&
        line
          .replace(/[:?+]*=.*/, "")
          .split(/\s+/)
          .includes(name)),
  );

export const make: Launcher = {
  noun: "target",
  programs: "make gmake",
  files: ["GNUmakefile", "makefile", "Makefile"],
  read,
  callOf: (_program, args, recipes) => {
    const call = hasWord(args, /^(?:-C|-f|--directory|--file)/) ? undefined : callByName(args, recipes);
    // `make unit ARGS="-k a"` most likely hands those flags to the recipe's last command.
    const flags = args.flatMap((word) => wordsIn(/^\w+=(-.*)/.exec(word)?.[1] ?? ""));
    return call && { names: call.names, args: flags };
  },
};
