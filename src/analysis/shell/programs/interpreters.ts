import type { Findings, Program, ProgramRun, ProgramTable } from "../findings.ts";
import { executes, INLINE_CODE, INTERACTIVE, outputs, runs, RUNS_CODE, shows, writes } from "../findings.ts";
import { type Arguments, isOneOf, parseArguments } from "../flags.ts";
import { mentions } from "../mentions.ts";
import { baseName } from "../paths.ts";
import { gravitasCall, isGravitas } from "./gravitas.ts";
import { inlineCodeEffects } from "./one-liners.ts";
import { asksForVersion, ordered, program } from "./shapes.ts";

/** Scripts whose name says which tool they are. */
const WELL_KNOWN_SCRIPT = /^(manage\.py|artisan|console|rails|rake)$/;

/** Code comes from a flag, a script or standard input, in that order. */
function runsProgramText(args: Arguments, codeFlags: string, { stdin }: ProgramRun): Findings {
  const inline = args.values(codeFlags);
  if (inline.length > 0) return [RUNS_CODE, INLINE_CODE, ...inlineCodeEffects(inline.join("\n"), stdin)];
  const [script, ...rest] = args.operands;
  if (script === undefined || script === "-") {
    if (stdin !== undefined) return [RUNS_CODE, INLINE_CODE, ...inlineCodeEffects(stdin)];
    return args.flags.length === 0 || args.has("-i") ? [RUNS_CODE, INTERACTIVE] : [RUNS_CODE];
  }
  if (isGravitas(script)) return gravitasCall(rest, script);
  const tool = WELL_KNOWN_SCRIPT.test(baseName(script)) ? [runs([baseName(script), ...rest])] : [];
  return [RUNS_CODE, ...executes([script]), ...mentions(rest), ...tool];
}

/** Likely names for a project's own module, which has nothing to do with the program of that name. */
const NOT_THE_PROGRAM = "script install patch watch split rename sort tree find";

const python: Program = (invocation) => {
  const { args: words } = invocation;
  if (asksForVersion(words, "-V")) return [];
  const args = parseArguments(words, { valued: "-c -m -W -X", final: "-c -m", ordered: true });
  const module = args.value("-m");
  if (module === undefined) return runsProgramText(args, "-c", invocation);
  if (isOneOf(module, NOT_THE_PROGRAM)) return [RUNS_CODE, ...mentions(args.operands)];
  const inner = runs([module, ...args.operands], { orElse: RUNS_CODE });
  return isOneOf(module, "pip json.tool") ? [inner] : [inner, RUNS_CODE];
};

const interpreter = (codeFlags: string, valued = ""): Program =>
  ordered(`${codeFlags} ${valued}`, (args, invocation) =>
    asksForVersion(invocation.args, "-v") ? [] : runsProgramText(args, codeFlags, invocation),
  );

export const javascript = interpreter("-e -p --eval --print", "-r -C --require --import --loader --env-file");

/** One substitution without the `e` flag or embedded code, which can only change the lines that it is given. */
const PLAIN_SUBSTITUTION = /^s([/|#])(?:\\.|(?!\1)[^\\])*\1(?:\\.|(?!\1)[^\\])*\1[gimsx]*;?$/;
const EMBEDDED_CODE = /[@$]\{\s*[[\\]|\(\?\??\{/;

const lineEditor = program({ valued: "-e -E -I -r", attached: "-i -M -m -F -x", ordered: true }, (args, invocation) => {
  if (asksForVersion(invocation.args, "-v")) return [];
  const code = args.values("-e -E").join(";");
  if (!args.has("-i"))
    return [...runsProgramText(args, "-e -E", invocation), ...(args.has("-p -n") ? shows(args.operands) : [])];
  const files = code === "" ? args.operands.slice(1) : args.operands;
  const suffix = args.value("-i");
  const isPlain = files.length > 0 && code.length < 4096 && PLAIN_SUBSTITUTION.test(code) && !EMBEDDED_CODE.test(code);
  return [
    ...writes(files, "edit"),
    ...writes(suffix ? files.map((file) => file + suffix) : []),
    ...(isPlain && !args.has("-M -m") ? [] : runsProgramText(args, "-e -E", invocation)),
  ];
});

export const interpreters: ProgramTable = {
  "python pypy py ipython": python,
  // `-pe` is one flag to Node.
  "node nodejs tsx ts-node": (invocation) =>
    javascript({ ...invocation, args: invocation.args.map((word) => (word === "-pe" ? "-p" : word)) }),
  "perl ruby": lineEditor,
  php: interpreter("-r", "-d -c -S -t"),
  "lua luajit rscript julia osascript irb": interpreter("-e"),
  "json.tool": program("--indent", ({ operands: [input = "-", ...rest] }) => [...shows([input]), ...outputs(rest)]),
};
