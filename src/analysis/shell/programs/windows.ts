import { Buffer } from "node:buffer";
import {
  executes,
  type Findings,
  INTERACTIVE,
  keeping,
  lists,
  loses,
  type Program,
  type ProgramTable,
  runs,
  RUNS_CODE,
  RUNS_DOWNLOAD,
  type ShellFinding,
  shows,
  SWEEPS,
  when,
  within,
  writes,
} from "../findings.ts";
import { type Arguments, hasWord, isOneOf, parseArguments } from "../flags.ts";
import { isDownload, UNKNOWN, WILDCARD, withoutWildcardMarks } from "../holes.ts";
import { folders, removal } from "./files.ts";
import { exchange } from "./network.ts";
import { always, destroys, readOnly, REHEARSES, tool } from "./shapes.ts";
import { ERASES_DISK, STOPS_MACHINE } from "./system.ts";
import { transfers } from "./transfers.ts";

const TOKEN = /"[^"]*"?|'[^']*'?|\d?>>?(?:&\d)?|[;|&{}()\n]|[^\s;|&{}()"'>]+/g;
const DELETES_THROUGH_DOTNET = /(^|[;{(] ?)\[(System\.)?IO\.Directory\]::Delete\(/i;
const DOWNLOADER = /\b(iwr|irm|curl|wget|invoke-(webrequest|restmethod)|downloadstring)\b/i;

function wordOf(token: string): string {
  const text = /^["']/.test(token) ? token.slice(1, -1) : token;
  const hasVariable = !token.startsWith("'") && /\$(?!true|false)|%\w+%|^~/i.test(text);
  return hasVariable ? UNKNOWN : windowsPath(text);
}

/**
 * The commands in PowerShell or cmd text, split at every separator and bracket. This is no parser, so it can find a
 * destructive verb but never prove a text read-only.
 */
function commandsIn(text: string): Findings {
  const commands: string[][] = [[]];
  const targets: ShellFinding[] = [];
  let redirect: string | undefined;
  for (const token of text.match(TOKEN) ?? []) {
    if (redirect !== undefined)
      targets.push(...writes([wordOf(token)], redirect.endsWith(">>") ? "append" : "replace"));
    else if (/^[;|&{}()\n]$/.test(token)) commands.push([]);
    else if (!/^\d?>/.test(token)) commands.at(-1)?.push(wordOf(token));
    redirect = /^\d?>>?$/.test(token) ? token : undefined;
  }
  const runsDownload =
    DOWNLOADER.test(text) && commands.some(([name]) => isOneOf(name?.toLowerCase(), "iex invoke-expression"));
  const named = commands.map((argv) => argv.slice(conditionLength(argv))).filter(([name]) => name !== UNKNOWN);
  const inner = named.map((argv) => runs(asCmdlet(argv), { inPlace: true, detached: true, orElse: RUNS_CODE }));
  return [
    RUNS_CODE,
    ...when(runsDownload || isDownload(text), RUNS_DOWNLOAD),
    ...when(DELETES_THROUGH_DOTNET.test(text), loses("it deletes whole folders")),
    within("."),
    ...inner,
    ...targets,
  ];
}

/** cmd's `if exist build rd /s build` and `for … do del …`. */
function conditionLength(argv: ReadonlyArray<string>): number {
  const start = argv.slice(0, 3).join(" ").toLowerCase();
  if (start.startsWith("if not exist")) return 4;
  if (start.startsWith("if exist")) return 3;
  return /^(do|call) /.test(start) ? 1 : 0;
}

/** In PowerShell, `rm` is `Remove-Item`, and `-Force` is no bundle of letters. */
const asCmdlet = (argv: ReadonlyArray<string>) => (argv[0] === "rm" ? ["remove-item", ...argv.slice(1)] : argv);

const powershell: Program = ({ args, stdin }) => {
  const at = args.findIndex((word) => /^[-/](c|com\w*|e|ec|enc\w*|f|file)$/i.test(word));
  const [flag = "", first = "", ...rest] = at < 0 ? [] : args.slice(at);
  if (/^.f/i.test(flag)) return [RUNS_CODE, ...executes([first])];
  if (/^.e/i.test(flag)) return commandsIn(Buffer.from(first, "base64").toString("utf16le"));
  const text = at < 0 ? parseCmdlet(args).operands.join(" ") : [first, ...rest].join(" ");
  if (text !== "" && text !== "-") return commandsIn(text);
  return stdin === undefined ? [RUNS_CODE, INTERACTIVE] : commandsIn(stdin);
};

const cmd: Program = ({ args }) => {
  const at = args.findIndex((word) => /^\/\/?[ck]$/i.test(word));
  return at < 0 ? [RUNS_CODE, INTERACTIVE] : commandsIn(args.slice(at + 1).join(" "));
};

const PARAMETERS = `-path -literalpath -filepath -destination -value -itemtype -name -newname -encoding -filter -include
  -exclude -erroraction -pattern -totalcount -tail -first -uri -method -body -infile -outfile -headers -executionpolicy`;

const parseCmdlet = (words: ReadonlyArray<string>): Arguments =>
  parseArguments(
    words.map((word) => (word.startsWith("-") ? word.toLowerCase().replace(/:.*/, "") : word)),
    { valued: PARAMETERS, unbundled: true },
  );

/** These programs expand wildcards themselves, however they are quoted. */
const windowsPath = (word: string): string =>
  /%\w+%/.test(word) ? UNKNOWN : withoutWildcardMarks(word).replaceAll("\\", "/").replaceAll("*", `${WILDCARD}*`);

function pathsOf(args: Arguments): string[] {
  const given = args.values("-path -literalpath -filepath");
  const paths = (given.length > 0 ? [...given, ...args.operands] : args.operands).flatMap((word) => word.split(","));
  return paths.length > 0 ? paths.filter((path) => path !== "").map(windowsPath) : [UNKNOWN];
}

/** A script block is code, whatever the cmdlet that takes it. */
const cmdlet =
  (rule: (args: Arguments) => Findings): Program =>
  ({ args }) => [...when(hasWord(args, /\{/), RUNS_CODE), ...rule(parseCmdlet(args))];

const removeItem: Program = ({ args: words }) => {
  const isSwitch = (word: string) => /^(\/[a-z](:\w+)?)+$/i.test(word);
  const args = parseCmdlet(words.filter((word) => !isSwitch(word)));
  if (args.has("-whatif")) return [REHEARSES];
  const isRecursive =
    args.flags.some(({ name }) => "-recurse".startsWith(name) || isOneOf(name, "-rf -fr")) ||
    words.some((word) => isSwitch(word) && /\/s/i.test(word));
  const paths = pathsOf(args);
  // With nothing named, it deletes whatever is piped in. `del /s` matches its names at any depth.
  const isSweep =
    args.operands.length + args.values("-path -literalpath").length === 0 ||
    (isRecursive && (words.some(isSwitch) || args.has("-include -filter")));
  return isSweep ? [loses(SWEEPS)] : removal(paths, isRecursive);
};

const transfer = (how: "replace" | "move") =>
  cmdlet((args) => {
    const operands = [...args.values("-path -literalpath"), ...args.operands, ...args.values("-destination -newname")];
    return transfers(parseArguments(["--", ...operands.filter((word) => !/^\/\w$/.test(word))]), how);
  });

const webRequest = cmdlet((args) => [
  ...exchange(
    [args.value("-uri") ?? args.operands[0] ?? UNKNOWN],
    args.value("-method")?.toUpperCase() ?? "GET",
    args.value("-body") ?? "",
    args.values("-infile"),
  ),
  ...writes(args.values("-outfile")),
]);

export const windows: ProgramTable = {
  "powershell pwsh": powershell,
  cmd,
  "iex invoke-expression": ({ args, stdin = UNKNOWN }) => commandsIn(args.length > 0 ? args.join(" ") : stdin),
  "foreach-object foreach % where-object ? invoke-command": ({ args }) =>
    hasWord(args, /\{/) ? commandsIn(args.join(" ")) : [RUNS_CODE],
  "remove-item ri del erase": removeItem,
  // Unix's `rmdir` is the case without `/s`.
  "rmdir rd": ({ args }) => {
    const paths = args.filter((word) => !/^((\/[sq])+$|-)/i.test(word)).map(windowsPath);
    const isRecursive = hasWord(args, /^((\/q)?\/s(\/q)?|-r(ecurse)?)$/i);
    return isRecursive ? removal(paths, true) : folders(paths, "delete");
  },
  "clear-content clc": cmdlet((args) => [loses("it empties files"), ...writes(pathsOf(args))]),
  format: ({ args }) => [hasWord(args, /^[a-z]:$/i) ? loses(ERASES_DISK) : RUNS_CODE],
  "format-volume clear-disk remove-partition initialize-disk diskpart": destroys(ERASES_DISK),
  "stop-computer restart-computer": destroys(STOPS_MACHINE),
  "clear-recyclebin": destroys("it empties the recycle bin"),
  "reg vssadmin": tool({ reads: "query, list", loses: { "it deletes system data": "delete" } }),
  robocopy: ({ args }) => [
    hasWord(args, /^\/(mir|purge)$/i) ? loses("it deletes files that the source lacks") : RUNS_CODE,
  ],
  "get-content gc": cmdlet((args) => shows(pathsOf(args).slice(0, 1), !args.has("-totalcount -tail -head -first"))),
  "select-string": cmdlet((args) =>
    shows([...args.values("-path"), ...args.operands.slice(args.has("-pattern") ? 0 : 1)]),
  ),
  "select-object sort-object format-table format-list out-string": cmdlet(() => shows([])),
  "get-childitem gci get-item test-path resolve-path": cmdlet((args) => lists(pathsOf(args))),
  "get-location get-command get-process get-date measure-object write-output write-host out-null findstr tasklist":
    readOnly,
  "set-location sl": cmdlet((args) => [{ kind: "enters", path: pathsOf(args)[0] ?? UNKNOWN, lasting: true }]),
  "set-content out-file tee-object": cmdlet((args) =>
    keeping(args.has("-noclobber"), writes(pathsOf(args).slice(0, 1), args.has("-append") ? "append" : "replace")),
  ),
  "add-content": cmdlet((args) => writes(pathsOf(args).slice(0, 1), "append")),
  "new-item ni": cmdlet((args) => {
    const folder = /^d/i.test(args.value("-itemtype") ?? "");
    const path = [...args.values("-path"), ...args.operands.slice(0, 1), ...args.values("-name")].join("/");
    return keeping(!folder && !args.has("-force"), [
      { kind: "writes", path, how: folder ? "touch" : "replace", folder },
    ]);
  }),
  "copy-item copy": transfer("replace"),
  "move-item move": transfer("move"),
  "invoke-webrequest invoke-restmethod iwr irm": webRequest,
  "rename-item ren xcopy start-process stop-process taskkill expand-archive compress-archive icacls setx":
    always(RUNS_CODE),
};
