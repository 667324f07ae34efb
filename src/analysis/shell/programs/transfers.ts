/** Programs that copy, move or link files, and so may overwrite what is at the destination. */
import type { Findings, ProgramRun, ProgramTable, ShellFinding } from "../findings.ts";
import { changes, discards, keeping, loses, reads, when, writes } from "../findings.ts";
import { type Arguments, isOneOf } from "../flags.ts";
import { UNKNOWN, WILDCARD } from "../holes.ts";
import { baseName, isFolderPath } from "../paths.ts";
import { folders } from "./files.ts";
import { program } from "./shapes.ts";

/** `folder/.` stands for what the folder holds, hidden files included. */
const withContents = (source: string): string[] =>
  /(^|\/)\.$/.test(source) ? ["", "."].map((dot) => `${source.slice(0, -1)}${dot}${WILDCARD}*`) : [source];

/** Where each source arrives. When the text does not show the destination to be a folder, the hook finds out. */
export function transfers(args: Arguments, how: "replace" | "move" | "link"): Findings {
  const folder = args.value("-t --target-directory");
  const sources = folder === undefined ? args.operands.slice(0, -1) : args.operands;
  const destination = folder ?? args.operands.at(-1) ?? UNKNOWN;
  const intoFolder = folder !== undefined || sources.length > 1 || isFolderPath(destination);
  const keepsName = args.has("-T --no-target-directory");
  const merges = keepsName && args.has("-r -R -a --recursive --archive");
  if (sources.length === 0) return [changes("it copies or moves files that the text does not name")];

  const pathFor = (source: string): string => {
    if (args.has("--parents")) return `${destination}/${source}`;
    return intoFolder && !keepsName ? `${destination}/${baseName(source)}` : destination;
  };
  return sources.flatMap((source): Findings => {
    if (how === "link") {
      const isPattern = source.includes(WILDCARD);
      return [{ kind: "writes", path: isPattern ? destination : pathFor(source), how: "replace", folder: isPattern }];
    }
    // A pattern's files arrive under names that only a look at the disk can give.
    const arrivals = withContents(merges ? `${source}/.` : source).map((from): ShellFinding =>
      from.includes(WILDCARD)
        ? { kind: "writes", path: destination, how, from, folder: true }
        : { kind: "writes", path: pathFor(from), how, from },
    );
    return [...(how === "move" ? writes([source], "delete") : reads([source])), ...arrivals];
  });
}

function makesBackup({ flags }: Arguments): boolean {
  const backup = flags.findLast(({ name }) => isOneOf(name, "-b --backup"));
  return backup !== undefined && !isOneOf(backup.value, "none off");
}

/** The last of these flags decides. A question protects nothing if its answer is piped in, as from `yes`. */
function refusesToOverwrite({ flags }: Arguments, { stdin }: ProgramRun): boolean {
  const last = flags.findLast(({ name }) => isOneOf(name, "-n -i -f --no-clobber --interactive --force --update"));
  if (last?.name === "--update") return isOneOf(last.value, "none none-fail");
  if (isOneOf(last?.name, "-i --interactive")) return stdin === undefined;
  return isOneOf(last?.name, "-n --no-clobber");
}

const SYNTAX = {
  valued: "-t -S --target-directory --suffix",
  abbreviated: "--target-directory --no-clobber --no-target-directory --force --interactive --backup --recursive",
};

const cp = program(SYNTAX, (args, invocation) => {
  const keeps = makesBackup(args) || refusesToOverwrite(args, invocation);
  const empties = args.operands[0] === "/dev/null" && !keeps;
  return [
    ...when(empties, discards("it empties a file", args.operands.slice(1), "all")),
    ...keeping(keeps, transfers(args, "replace")),
  ];
});

const mv = program(SYNTAX, (args, invocation) => {
  const keeps = makesBackup(args) || refusesToOverwrite(args, invocation) || args.has("--exchange");
  const isThrownAway = args.operands.at(-1) === "/dev/null";
  return [...when(isThrownAway, loses("it moves files into /dev/null")), ...keeping(keeps, transfers(args, "move"))];
});

const ln = program(SYNTAX, (args, invocation) => {
  const keeps = !args.has("-f --force") && (!args.has("-i --interactive") || invocation.stdin === undefined);
  const isHere = args.operands.length === 1 && !args.has("-t --target-directory");
  const links = isHere ? writes(args.operands.map(baseName), "replace") : transfers(args, "link");
  return keeping(keeps || makesBackup(args), links);
});

const install = program(`${SYNTAX.valued} -m -o -g --mode --owner --group`, (args) =>
  args.has("-d --directory") ? folders(args.operands, "touch") : keeping(makesBackup(args), transfers(args, "replace")),
);

export const transferrers: ProgramTable = {
  "cp gcp": cp,
  "mv gmv": mv,
  "ln gln link": ln,
  "install ginstall": install,
};
