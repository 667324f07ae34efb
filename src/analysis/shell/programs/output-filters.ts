/** Programs that only trim or decorate another command's output. Each is as harmless or as harmful as that command. */
import type { Findings, Program, ProgramTable, RunPlace } from "../findings.ts";
import { changes, lists, prints, reads, runs, RUNS_CODE, runsScript, shows, when, writes } from "../findings.ts";
import { hasWord, isOneOf, parseArguments } from "../flags.ts";
import { SECRET } from "../holes.ts";
import { program, readOnly, wrapper } from "./shapes.ts";

const TRIMMED: RunPlace = { output: "trimmed" };
const HIDDEN: RunPlace = { output: "hidden" };
const SETS_UP = changes("it changes its own settings or a host's");

const filtering = (place: RunPlace, valued = ""): Program =>
  program({ valued, ordered: true }, ({ operands }) => [runs(operands, place)]);

/** Some versions join the words into a line for a shell, and others run them as they are, so both are followed. */
const commandOrScript = (place: RunPlace): Program =>
  program({ valued: "-c --command --shell", ordered: true }, (args): Findings => {
    const { operands } = args;
    const script = args.value("-c --command");
    if (script !== undefined) return [runsScript(script, place)];
    const joined = runsScript(operands.join(" "), place);
    if (/[\s=]/.test(operands[0] ?? "")) return [joined];
    const hasOperator = hasWord(operands, /[;&|<>`\n]|\$\(/);
    return [runs(operands, place), ...when(hasOperator, joined)];
  });

/** A filter with verbs of its own. Any other first word is the command that it runs. */
function proxy(verbs: ProgramTable, otherwise = filtering(TRIMMED)): Program {
  return (invocation) => {
    const [verb, ...args] = parseArguments(invocation.args, { ordered: true }).operands;
    const own = Object.entries(verbs).find(([names]) => isOneOf(verb, names));
    return own === undefined ? otherwise(invocation) : own[1]({ ...invocation, args });
  };
}

const rtk = proxy({
  "proxy bypass": wrapper(),
  run: commandOrScript({}),
  "err test summary": commandOrScript(HIDDEN),
  read: program("-l -m --level --max-lines --tail-lines", (args) =>
    shows(args.operands, args.value("-l --level") === "none" && !args.has("-m --max-lines --tail-lines")),
  ),
  log: program("", ({ operands }) => shows(operands)),
  "smart json": program("-m -d --model --depth", ({ operands }) => reads(operands)),
  deps: program("", ({ operands }) => lists(operands.length > 0 ? operands : ["."])),
  // Its `grep` is ripgrep, and so searches folders.
  grep: ({ args }) => [runs(["rg", ...args], TRIMMED)],
  env: (invocation) =>
    parseArguments(invocation.args, { valued: "-f --filter" }).operands.length === 0
      ? [prints(SECRET)]
      : [runs(["env", ...invocation.args], TRIMMED)],
  lint: ({ args }) => [runs(["eslint", ...args], TRIMMED)],
  format: ({ args }) => [runs(["dprint", ...args], TRIMMED)],
  "discover cc-economics session rewrite help": readOnly,
  "gain config learn": program("", (args) => when(args.has("--reset --create -w --write-rules"), SETS_UP)),
  "init trust untrust hook": () => [SETS_UP],
});

const snip = proxy({
  proxy: wrapper(),
  run: filtering(TRIMMED),
  "gain config discover check help": readOnly,
  "init trust untrust hook": () => [SETS_UP],
});

const tokf = proxy(
  {
    run: filtering(TRIMMED, "--baseline-pipe"),
    "err test summary": filtering(HIDDEN, "-C --context --max-lines --baseline-pipe"),
    "ls which show gain info rewrite help": readOnly,
  },
  () => [SETS_UP],
);

/** Linux has `script -c 'command' log`, and BSD `script log command…`. */
const script: Program = ({ args: words }) => {
  const linux = parseArguments(words, { valued: "-c --command -O -B -I -T -E -m" });
  const bsd = parseArguments(words, { ordered: true });
  const [log = "typescript", ...argv] = bsd.operands;
  const isBsd = argv.length > 0 && !argv[0]?.startsWith("-") && !bsd.has("-c --command");
  const how = (isBsd ? bsd : linux).has("-a --append") ? "append" : "replace";
  if (isBsd) return [runs(argv), ...writes([log], how)];

  const command = linux.value("-c --command");
  const logs = [...linux.operands.slice(0, 1), ...linux.values("-O -B -I -T")];
  const inner = command === undefined ? [RUNS_CODE, runs(["sh"])] : [runsScript(command)];
  return [...inner, ...writes(logs.length > 0 ? logs : ["typescript"], how)];
};

export const outputFilters: ProgramTable = {
  rtk,
  snip,
  tokf,
  pytk: proxy({ "gain help": readOnly, "init config hook": () => [SETS_UP] }),
  "chronic cronic": filtering(HIDDEN),
  "stdbuf gstdbuf": wrapper("-i -o -e --input --output --error"),
  "unbuffer faketty winpty annotate-output ifne": ({ args }) => [
    runs(parseArguments(args[0]?.startsWith("+") ? args.slice(1) : args, { ordered: true }).operands),
  ],
  grc: wrapper("-c --config"),
  script,
  "ts ccze grcat colout lolcat ansifilter": () => shows([], true),
};
