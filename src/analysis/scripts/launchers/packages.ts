import { fieldAt, fieldsOf, jsonIn, stringsOf } from "../../manifests.ts";
import { hasWord, isOneOf } from "../../shell/flags.ts";
import { inTurn, type Launcher, namesMatching } from "./launcher.ts";

/** A script runs between its `pre` and `post` hooks. */
const scriptsIn = (text: string, shellOf: (step: string) => string, call: string) => {
  const manifest = jsonIn(text);
  if (manifest === undefined) return undefined;
  const bodies = new Map(fieldsOf(fieldAt(manifest, "scripts")));
  const hook = (name: string) => (bodies.has(name) ? [`${call} ${name}`] : []);
  const whole = (name: string, body: unknown) =>
    inTurn([...hook(`pre${name}`), ...stringsOf(body).map(shellOf), ...hook(`post${name}`)]);
  return { scripts: new Map(Array.from(bodies, ([name, body]) => [name, whole(name, body)])) };
};

const OTHER_PACKAGES = /^(?:-r|-w|-ws|-F|-C|--(?:recursive|workspaces?|filter|prefix|dir|cwd)(?:=.*)?|workspaces?)$/;
const RUN_SEVERAL = "run-s run-p npm-run-all npm-run-all2";

export const npm: Launcher = {
  noun: "script",
  programs: `npm pnpm yarn bun node nr ${RUN_SEVERAL}`,
  files: ["package.json"],
  format: "JSON",
  read: (text) => scriptsIn(text, (step) => step, "npm run"),
  callOf: (program, args, recipes) => {
    const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
    const operands = own.filter((word) => !word.startsWith("-"));
    if (isOneOf(program, RUN_SEVERAL)) return { names: operands.flatMap((name) => namesMatching(name, recipes)) };
    if (hasWord(own, OTHER_PACKAGES) || (program === "node" && args[0] !== "--run")) return undefined;
    if (program === "bun" && operands[0] === "test") return undefined;
    const written = operands[isOneOf(operands[0], "run run-script") ? 1 : 0] ?? "";
    const name = written === "t" ? "test" : written;
    if (name.endsWith("*")) return { names: namesMatching(name, recipes) };
    // npm keeps the flags before `--` for itself.
    const rest = args.slice(args.indexOf(written) + 1);
    const passed = rest.filter((word, index) =>
      program === "npm" && !rest.slice(0, index).includes("--") ? !word.startsWith("-") : word !== "--",
    );
    return recipes.scripts.has(name) ? { names: [name], args: passed } : undefined;
  },
};

export const composer: Launcher = {
  noun: "script",
  programs: "composer",
  files: ["composer.json"],
  format: "JSON",
  read: (text) =>
    scriptsIn(text, (step) => step.replace(/^@(php|composer) /, "$1 ").replace(/^@/, "composer "), "composer"),
  callOf: (_program, args, { scripts }) => {
    const [name = "", ...rest] = args.filter((word) => !isOneOf(word, "run run-script --"));
    return scripts.has(name) ? { names: [name], args: rest } : undefined;
  },
};
