import {
  changes,
  executes,
  type Findings,
  INTERACTIVE,
  outputs,
  prints,
  type Program,
  type ProgramTable,
  reads,
  type RunPlace,
  runs,
  RUNS_CODE,
  runsScript,
  writes,
} from "../findings.ts";
import { parseArguments, withDefault } from "../flags.ts";
import { derivedFrom, isKnown, SECRET, UNKNOWN } from "../holes.ts";
import { mentions, possibleCommand } from "../mentions.ts";
import { assignmentsIn, isAssignment } from "./builtins.ts";
import { forEachMatch } from "./find.ts";
import { ordered, program, tool, wrapper } from "./shapes.ts";

function runsWithAssignments(words: ReadonlyArray<string>, place: RunPlace = {}): Findings {
  const start = words.findIndex((word) => !isAssignment(word) && word !== "-");
  if (start < 0) return [prints(SECRET)];
  return [...assignmentsIn(words.slice(0, start)), runs(words.slice(start), place)];
}

const env = ordered("-u --unset -C --chdir -S --split-string -P", (args) => {
  const place = { cwd: args.value("-C --chdir") };
  const split = args.value("-S --split-string");
  if (split === undefined) return runsWithAssignments(args.operands, place);
  return [runsScript([split, ...args.operands].join(" "), place)];
});

const sudo = ordered("-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir", (args) => {
  if (args.has("-e --edit")) return writes(args.operands, "edit");
  if (args.operands.length > 0) return runsWithAssignments(args.operands, { cwd: args.value("-D --chdir") });
  return args.has("-i -s --login --shell") ? [runs(["sh"])] : [];
});

const shell: Program = ({ args: words, stdin }) => {
  const syntax = { valued: "-o -O --rcfile --init-file", ordered: true };
  const args = parseArguments(words[0]?.startsWith("+") ? words.slice(words[0] === "+o" ? 2 : 1) : words, syntax);
  const [first, ...rest] = args.operands;
  if (args.has("-n") && !args.has("-i")) return reads(args.has("-c") ? [] : args.operands.slice(0, 1));
  if (args.has("-c --command")) return [runsScript(first ?? UNKNOWN, {}, rest)];
  if (first !== undefined && first !== "-" && !args.has("-s")) {
    return [
      ...executes([first]),
      ...mentions(rest),
      ...possibleCommand(args.operands),
      { kind: "interprets", script: { file: first }, parameters: args.operands },
    ];
  }
  if (stdin === undefined) return [INTERACTIVE, changes("it starts a shell that takes typed input")];
  return [runsScript(stdin, { detached: true })];
};

const MOST_ITEMS = 32;

/** The items that arrive on standard input, or one hole for them all. */
function itemsOf(stdin = UNKNOWN, separator: RegExp): string[] {
  const items = stdin.split(separator, MOST_ITEMS + 1).filter((item) => item !== "");
  const isPlain = isKnown(stdin) && !/["'\\]/.test(stdin) && items.length > 0 && items.length < MOST_ITEMS;
  return isPlain ? items : [derivedFrom(stdin)];
}

const xargs = program(
  {
    valued: "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars --max-lines",
    attached: "-i -e -l",
    ordered: true,
  },
  (args, { stdin }) => {
    const argv = withDefault(args.operands, "echo");
    const input = args.has("-a --arg-file -d --delimiter -0 --null") ? derivedFrom(stdin ?? "") : stdin;
    if (!args.has("-I -J -i --replace")) {
      const items = itemsOf(input, /\s+/);
      return items.every(isKnown) ? [runs([...argv, ...items], { detached: true })] : forEachMatch([...argv, ...items]);
    }
    const placeholder = args.value("-I -J -i --replace") || "{}";
    const [item = UNKNOWN, ...others] = itemsOf(input, /\n/);
    const filler = others.length > 0 || item.length > 256 ? derivedFrom(item) : item;
    const filled = argv.map((word) => word.replaceAll(placeholder, () => filler));
    return isKnown(filler) ? [runs(filled, { detached: true })] : forEachMatch(filled);
  },
);

const parallel = ordered("-j -n -N -S -a -I --jobs", ({ operands }) => {
  const end = operands.findIndex((word) => word.startsWith(":::"));
  const template = (end < 0 ? operands : operands.slice(0, end)).join(" ");
  if (template === "") return [RUNS_CODE, runsScript(operands.slice(1).join("\n"))];
  return [runsScript(`${template.replace(/\{[./#%\d]{0,3}\}/g, UNKNOWN)} ${UNKNOWN}`, { detached: true })];
});

export const wrappers: ProgramTable = {
  env,
  "sudo doas": sudo,
  "sh bash zsh dash ksh ash fish csh tcsh": shell,
  xargs,
  parallel,
  "timeout gtimeout": wrapper("-s -k --signal --kill-after", 1),
  nice: wrapper("-n --adjustment"),
  ionice: wrapper("-c -n -p --class --classdata"),
  exec: wrapper("-a"),
  "setsid busybox shx caffeinate noglob arch": wrapper(),
  "taskset chrt": wrapper("", 1),
  nohup: wrapper("", 0, changes("it may write nohup.out")),
  "strace ltrace valgrind xvfb-run": wrapper("-o -e -p -s", 0, RUNS_CODE),
  direnv: tool({ verbs: { exec: wrapper("", 1, RUNS_CODE) } }),
  "aws-vault op doppler infisical nix devbox": ({ args }) => [
    RUNS_CODE,
    runs(args.includes("--") ? args.slice(args.indexOf("--") + 1) : [], { orElse: RUNS_CODE }),
  ],
  "cross-env": ({ args }) => runsWithAssignments(args),
  dotenv: wrapper("-e -f -v", 0, RUNS_CODE),
  time: ordered("-f -o --format --output", (args) => [...outputs(args.values("-o --output")), runs(args.operands)]),
  watch: ordered("-n --interval", ({ operands }) => [runsScript(operands.join(" "))]),
  chroot: ordered("", ({ operands }) => [RUNS_CODE, runs(operands.slice(1), { remote: true })]),
  wsl: ordered("-d -u --distribution --user --cd", ({ operands }) => [RUNS_CODE, runs(operands, { remote: true })]),
  flock: ordered("-w -E --timeout", ({ operands: [lock = UNKNOWN, ...argv] }) => [
    ...writes([lock], "touch"),
    argv[0] === "-c" ? runsScript(argv[1] ?? UNKNOWN) : runs(argv),
  ]),
  "su runuser": program("-c --command -s -u", (args) => {
    const script = args.value("-c --command");
    if (script !== undefined) return [RUNS_CODE, runsScript(script)];
    return [RUNS_CODE, runs(args.separator === undefined ? ["sh"] : args.operands.slice(args.separator))];
  }),
};
