/** Programs that only trim or decorate another command's output. Each is as harmless or as harmful as that command. */
import type { Findings, Program, ProgramTable, RunPlace } from "../findings.ts";
import { changes, prints, runs, RUNS_CODE, runsScript, shows, when, writes } from "../findings.ts";
import { hasWord, lookupIn, parseArguments, withDefault } from "../flags.ts";
import { SECRET } from "../holes.ts";
import { digests, excerpts, listsFolders } from "./readers.ts";
import { ifFlag, ordered, program, readOnly, wrapper } from "./shapes.ts";

const TRIMMED: RunPlace = { output: "trimmed" };
const HIDDEN: RunPlace = { output: "hidden" };
const SETS_UP = changes("it changes its own settings or a host's");

const filtering = (place: RunPlace, valued = ""): Program => ordered(valued, ({ operands }) => [runs(operands, place)]);

/** Some versions join the words into a line for a shell, and others run them as they are, so both are followed. */
const commandOrScript = (place: RunPlace): Program =>
  ordered("-c --command --shell", (args): Findings => {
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
  const verbNamed = lookupIn([verbs]);
  return ordered("", ({ operands: [verb = "", ...args] }, invocation) => {
    return verbNamed(verb)?.({ ...invocation, args }) ?? otherwise(invocation);
  });
}

const rtk = proxy({
  "proxy bypass": wrapper(),
  run: commandOrScript({}),
  "err test summary": commandOrScript(HIDDEN),
  read: program("-l -m --level --max-lines --tail-lines", (args) =>
    shows(args.operands, args.value("-l --level") === "none" && !args.has("-m --max-lines --tail-lines")),
  ),
  log: excerpts(),
  "smart json": digests("-m -d --model --depth"),
  deps: listsFolders(),
  // Its `grep` is ripgrep, and so searches folders.
  grep: ({ args }) => [runs(["rg", ...args], TRIMMED)],
  env: (invocation) =>
    parseArguments(invocation.args, { valued: "-f --filter" }).operands.length === 0
      ? [prints(SECRET)]
      : [runs(["env", ...invocation.args], TRIMMED)],
  lint: ({ args }) => [runs(["eslint", ...args], TRIMMED)],
  format: ({ args }) => [runs(["dprint", ...args], TRIMMED)],
  "discover cc-economics session rewrite help": readOnly,
  "gain config learn": ifFlag("--reset --create -w --write-rules", SETS_UP),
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
  return [...inner, ...writes(withDefault(logs, "typescript"), how)];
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
