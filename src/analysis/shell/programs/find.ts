import type { Program, ProgramTable, ShellFinding } from "../findings.ts";
import { discards, lists, loses, runs, SWEEPS, writes } from "../findings.ts";
import { isOneOf, withDefault } from "../flags.ts";
import { UNKNOWN, withoutWildcardMarks } from "../holes.ts";
import { baseName } from "../paths.ts";
import { program } from "./shapes.ts";

const TESTS_WITH_VALUE = `-name -iname -path -ipath -wholename -regex -iregex -lname -type -newer -size -perm -user
  -group -mtime -mmin -atime -amin -ctime -cmin -maxdepth -mindepth -printf`;

/** A command that is run for each match. Even a plain `rm` then deletes files that nobody has named. */
export function forEachMatch(argv: ReadonlyArray<string>, cwd?: string): ShellFinding[] {
  const run = runs(argv, { cwd, detached: true });
  return isOneOf(baseName(argv[0] ?? ""), "rm unlink") ? [loses(SWEEPS), run] : [run];
}

/** Names that only ever hold what a tool will make again. */
const CACHES = "__pycache__ *.pyc *.pyo *.py[co] .pytest_cache .mypy_cache .ruff_cache .DS_Store";

/** The expression is `-name` with a cache, then a deletion of the match and nothing else. */
function onlyClearsCaches(expression: ReadonlyArray<string>): boolean {
  const text = withoutWildcardMarks(expression.join(" ")).replace(/-type [fd] |-prune /g, "");
  return isOneOf(/^-name (\S+) (-delete|-exec rm( -[rf]+)? \{\} [+;])$/.exec(text)?.[1], CACHES);
}

const find: Program = ({ args }) => {
  const words = args.filter((word, at) => at > 1 || !/^-[HLPExs]$/.test(word));
  const start = words.findIndex((word) => /^[-(!]/.test(word));
  const roots = start < 0 ? words : words.slice(0, start);
  const folders = withDefault(roots, ".");
  const expression = words.slice(roots.length);
  const findings = [...lists(folders)];
  if (onlyClearsCaches(expression)) return [...findings, { kind: "loses", reason: SWEEPS, discards: [] }];
  let deletes = false;

  for (let at = roots.length; at < words.length; at++) {
    const action = words[at];
    if (isOneOf(action, TESTS_WITH_VALUE)) at++;
    else if (action === "-delete") deletes = true;
    else if (isOneOf(action, "-fprint -fprint0 -fprintf -fls")) findings.push(...writes([words[++at] ?? UNKNOWN]));
    else if (isOneOf(action, "-exec -execdir -ok -okdir")) {
      const argv: string[] = [];
      const isEnd = () => words[at] === ";" || (words[at] === "+" && words[at - 1] === "{}");
      while (++at < words.length && !isEnd()) argv.push((words[at] ?? "").replaceAll("{}", UNKNOWN));
      findings.push(...forEachMatch(argv, action?.endsWith("dir") ? UNKNOWN : undefined));
    }
  }
  if (!deletes) return findings;
  const picksFiles = expression.some((word) => !isOneOf(word, "-delete -depth -print -type f"));
  return [...findings, discards(SWEEPS, folders, "all"), ...writes(picksFiles ? [UNKNOWN] : folders, "delete")];
};

const fd: Program = (invocation) => {
  const { args } = invocation;
  const start = args.findIndex((word) => /^(-[HIuisFgaLp]*[xX]|--exec|--exec-batch)($|=)/.test(word));
  const search = program("-e -t -E -d -S --extension --type --exclude --max-depth", ({ operands }) =>
    lists(withDefault(operands.slice(1), ".")),
  );
  if (start < 0) return search(invocation);
  const attached = args[start]?.split("=").slice(1) ?? [];
  const argv = [...attached, ...args.slice(start + 1)].map((word) => word.replace(/\{[./]{0,2}\}/g, UNKNOWN));
  return forEachMatch([...argv, UNKNOWN]);
};

export const finders: ProgramTable = { "find gfind": find, "fd fdfind": fd };
