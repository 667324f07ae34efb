import type { Findings, Program, ProgramTable } from "../findings.ts";
import { changes, executes, loses, runs, RUNS_CODE, runsScript, when } from "../findings.ts";
import { hasWord, isOneOf, parseArguments } from "../flags.ts";
import { mentionedUrls } from "../mentions.ts";
import { gravitasCall, isGravitas } from "./gravitas.ts";
import { javascript } from "./interpreters.ts";
import { inlineCodeEffects } from "./one-liners.ts";
import { ordered, program, tool, type ToolShape } from "./shapes.ts";

const INSTALLS = changes("it installs packages or runs their scripts");
const WITHDRAWS = "it withdraws a published package";

/** `prisma@5` and `@scope/prisma` are both `prisma`. */
const binaryOf = (spec: string): string => spec.replace(/^@[^/]+\//, "").replace(/(@|==).*/, "");

const withoutSeparator = (args: ReadonlyArray<string>) => (args[0] === "--" ? args.slice(1) : args);

/** `uv run`, Bun and Deno take a script where they take a program's or a task's name. */
const scriptFile = (word = ""): Findings => (/\.(?:py|[cm]?[jt]sx?)$/.test(word) ? executes([word]) : []);

/** Runs a package's program, and may install it first. */
const launcher = (valued = ""): Program =>
  ordered(`${valued} --call`, (args): Findings => {
    const [spec, ...rest] = args.operands;
    const script = args.value("-c --call");
    if (script !== undefined) return [INSTALLS, runsScript(script)];
    if (spec === undefined) return [INSTALLS];
    const inner = withoutSeparator(rest);
    if (isGravitas(spec)) return gravitasCall(inner, spec.includes("/") ? spec : "gravitas");
    const cwd = args.value("--directory --cwd");
    const run = runs([binaryOf(spec), ...inner], { cwd, orElse: RUNS_CODE });
    return [RUNS_CODE, ...(cwd === undefined ? scriptFile(spec) : []), run];
  });

const npx = launcher("-p -c -w --package --workspace --prefix --registry");

/** Unlike npx, `npm exec` keeps every flag before `--` for itself, so a `--dry-run` there never reaches the program. */
const npmExec: Program = (invocation) => {
  const { args, name } = invocation;
  const start = args.findIndex((word, at) => isGravitas(word) && !isOneOf(args[at - 1], "-p --package"));
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  if (name !== "npm" || start < 0 || end < start) return npx(invocation);
  const operands = args.slice(start, end).filter((word) => !word.startsWith("-") || isOneOf(word, "-h --help"));
  return npx({ ...invocation, args: [...operands, ...args.slice(end + 1)] });
};

const pythonLauncher = launcher(
  "-p -n -e --python --with --from --spec --project --directory --package --extra --group --env-file --name --prefix --cwd",
);

/** Only a script's name shows what it does, so just the plainest names count as wiping a database. */
const WIPING_TASK =
  /^(db|database|prisma|migrate)[:_-](drop|reset|wipe|purge|nuke|fresh)$|^(drop|reset|wipe|nuke)[:_-](db|database)$/;
export const WIPES_DATABASE = "it wipes a database";

export const projectScripts = (names: ReadonlyArray<string>): Findings => [
  hasWord(names, WIPING_TASK) ? loses(WIPES_DATABASE) : changes("it runs a project script"),
];

const runScript = program("", ({ operands: [name] }) => (name === undefined ? [] : projectScripts([name])));

function manager(spec: ToolShape): Program {
  const byVerb = tool({ otherwise: INSTALLS, ...spec });
  return (invocation) => {
    const findings = byVerb(invocation);
    return findings[0] === INSTALLS ? [...findings, ...mentionedUrls(invocation.args)] : findings;
  };
}

const NODE_FLAGS = "-C -F --prefix --workspace --filter --dir --cwd --registry --loglevel";
const npm = manager({
  valued: `-w ${NODE_FLAGS}`,
  reads: `ls, list, ll, la, view, info, show, outdated, why, explain, root, prefix, bin, whoami, search, ping, help,
    config get, config list, config ls, get, pkg get, query, fund, licenses list, dist-tag ls, pm ls, workspaces list`,
  loses: { [WITHDRAWS]: "unpublish" },
  verbs: {
    "exec, x, dlx": npmExec,
    "run, run-script": runScript,
    audit: ({ args }) => when(hasWord(args, /^(--)?fix/), INSTALLS),
    version: ({ args, name }) => when(args.length > 0 || name !== "npm", changes("it changes the package's version")),
  },
});

/** pnpm, Yarn and Bun also run a script or an installed program by its bare name. */
const npmLike: Program = (invocation) => {
  const findings = npm(invocation);
  const { operands } = parseArguments(invocation.args, { valued: NODE_FLAGS, ordered: true });
  const [verb = "", ...rest] = operands;
  const [program = "", ...args] = verb === "run" ? rest : operands;
  if (isGravitas(program)) return gravitasCall(withoutSeparator(args), program);
  const mayBeScript = findings[0] === INSTALLS || isOneOf(verb, "show search ping query fund get explain prefix");
  if (!mayBeScript || isOneOf(verb, "install i add remove rm link unlink patch test")) return findings;
  if (verb === "") return [INSTALLS];
  return [...runScript({ ...invocation, args: [verb] }), runs(operands, { orElse: RUNS_CODE })];
};

const bun: Program = (invocation) => {
  const [first, second] = invocation.args;
  if (isOneOf(first, "-e -p --eval --print")) return javascript(invocation);
  return [...npmLike(invocation), ...scriptFile(first === "run" ? second : first)];
};

const pip = manager({
  reads:
    "list, show, freeze, check, index versions, config list, config get, cache dir, cache list, inspect, debug, help",
});

const systemPackages = manager({
  reads: "list, ls, search, show, info, policy, depends, rdepends, madison, outdated, deps, leaves, config",
  otherwise: changes("it changes the machine's packages"),
});

export const packages: ProgramTable = {
  npm,
  "pnpm yarn": npmLike,
  bun,
  "npx bunx pnpx corepack": npx,
  deno: tool({
    verbs: {
      eval: ({ args }) => [RUNS_CODE, ...inlineCodeEffects(args.at(-1) ?? "")],
      run: program("-c --config", ({ operands: [script] }) => [RUNS_CODE, ...scriptFile(script)]),
    },
    otherwise: RUNS_CODE,
  }),
  pip: (invocation) => (hasWord(invocation.args, /^--log/) ? [INSTALLS] : pip(invocation)),
  uv: manager({
    valued: "--directory --project",
    reads: "pip list, pip show, pip freeze, pip tree, pip check, python list, python find, tool list, cache dir, help",
    verbs: { "run, tool run": pythonLauncher },
  }),
  uvx: pythonLauncher,
  "poetry pipenv pdm hatch rye pipx pixi": manager({
    reads: "show, list, graph, check, env info, env list",
    verbs: { run: pythonLauncher },
  }),
  "conda mamba micromamba": manager({ reads: "list, info, search, env list", verbs: { run: pythonLauncher } }),
  "bundle bundler": manager({ reads: "list, show, info, outdated", verbs: { exec: launcher() } }),
  gem: manager({ reads: "list, info, search, env, which, contents", loses: { [WITHDRAWS]: "yank" } }),
  composer: manager({ reads: "show, outdated, why, licenses", verbs: { exec: launcher() } }),
  "apt apt-get apt-cache dnf yum apk zypper brew port snap choco winget scoop": systemPackages,
  "dpkg dpkg-query rpm pacman": ({ args }) => when(!/^(-[lLsSW]|-[qQ]\w*|--list)$/.test(args[0] ?? ""), INSTALLS),
  "mise asdf rtx": manager({
    reads: "ls, list, current, which, where, tasks ls, version",
    verbs: { "exec, x": ({ args }) => [INSTALLS, runs(args.slice(args.indexOf("--") + 1), { orElse: RUNS_CODE })] },
    otherwise: RUNS_CODE,
  }),
  "nvm fnm pyenv rbenv rustup volta sdk": manager({ reads: "ls, list, current, versions, version, which, show" }),
};
