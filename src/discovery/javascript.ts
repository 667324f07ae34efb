import * as Schema from "effect/Schema";
import { parse } from "jsonc-parser";
import { type Scripts, scriptsIn } from "../analysis/weakening/scripts.ts";
import { OptionalString, shaped, Strings } from "../domain/primitives.ts";
import { type Argv, type Check, forFiles, suggestion, takingFiles, testCheck } from "./check.ts";
import type { Folder } from "./folder.ts";
import {
  doesNothing,
  failsWith,
  flagsToRunOnce,
  neverEnds,
  rewritesFiles,
  updatesSnapshots,
  wholeScript,
} from "./script-text.ts";

const Dependencies = Schema.optional(Schema.Record(Schema.String, Schema.Unknown));

const PackageJson = Schema.Struct({
  name: OptionalString,
  packageManager: OptionalString,
  workspaces: Schema.optional(Schema.Union([Strings, Schema.Struct({ packages: Schema.optional(Strings) })])),
  dependencies: Dependencies,
  devDependencies: Dependencies,
  peerDependencies: Dependencies,
  optionalDependencies: Dependencies,
});

export const packageIn = (folder: Folder) => {
  const value: unknown = parse(folder.text("package.json"));
  const manifest = shaped(PackageJson, value) ?? {};
  const { dependencies, devDependencies, peerDependencies, optionalDependencies } = manifest;
  return {
    ...manifest,
    scripts: scriptsIn(value),
    uses: Object.keys({ ...dependencies, ...devDependencies, ...peerDependencies, ...optionalDependencies }),
  };
};

const MANAGERS = {
  pnpm: { locks: ["pnpm-lock.yaml", "pnpm-workspace.yaml"], exec: ["pnpm", "exec"] },
  yarn: { locks: ["yarn.lock"], exec: ["yarn"] },
  bun: { locks: ["bun.lock", "bun.lockb"], exec: ["bun", "run"] },
  npm: { locks: [], exec: ["npx", "--no-install"] },
} as const;
type Manager = keyof typeof MANAGERS;

export const managerOf = (folder: Folder): Manager => {
  const names = Object.keys(MANAGERS) as Array<Manager>;
  const declared = packageIn(folder).packageManager?.split("@")[0];
  return names.find((name) => name === declared) ?? names.find((name) => folder.find(...MANAGERS[name].locks)) ?? "npm";
};

export const runProgram = (manager: Manager, ...words: ReadonlyArray<string>): Argv => [
  ...MANAGERS[manager].exec,
  ...words,
];

const runScript = (manager: Manager, name: string, args: ReadonlyArray<string> = []): Argv => [
  manager,
  // `bun test` is Bun's own runner, not the script.
  ...(name === "test" && manager !== "bun" ? [name] : ["run", name]),
  ...(manager === "npm" && args.length > 0 ? ["--"] : []),
  ...args,
];

const SCRIPT_NAMES = {
  test: ["test", "test:ci", "test:run", "test:once", "test:all", "test:unit", "tests"],
  typecheck: ["typecheck", "type-check", "check-types", "check:types", "tsc"],
  lint: ["lint", "lint:check", "lint:ci"],
};

/** The script that runs the tests, with the flags that make it end. `test` itself comes first, whatever else it does. */
const testScriptOf = (scripts: Scripts) => {
  const usable = SCRIPT_NAMES.test.flatMap((name) => {
    const flags = flagsToRunOnce(scripts, name);
    return flags === undefined || doesNothing(scripts, name) ? [] : [{ name, flags }];
  });
  const [first] = usable;
  // Beside a `test` that watches, `test:ci` is the project's own way to run it once, unless it would skip a hook.
  const hasHooks = scripts.has("pretest") || scripts.has("posttest");
  const once = usable.find(({ name }) => /:(?:ci|run|once)$/.test(name));
  return first && once && !hasHooks && neverEnds(wholeScript(scripts, first.name)) ? once : first;
};

const DIRECT_RUNNERS = { vitest: ["vitest", "run"], jest: ["jest"], mocha: ["mocha"] } as const;
const WATCHES_OUTSIDE_CI = /\b(?:react-scripts|craco) test\b/;

const testsOf = (folder: Folder, manager: Manager): Array<Check> => {
  const { scripts, uses } = packageIn(folder);
  const chosen = testScriptOf(scripts);
  const script = wholeScript(scripts, chosen?.name ?? "test");
  const isConfigured = (runner: string) =>
    uses.includes(runner) && folder.entries.some((entry) => entry.startsWith(`${runner}.config.`));
  const runners = Object.entries(DIRECT_RUNNERS);
  const [runner, direct] =
    runners.find(([each]) => script.includes(each)) ?? runners.find(([each]) => !chosen && isConfigured(each)) ?? [];
  const bare = direct ? [takingFiles("test", runProgram(manager, ...direct), `package.json uses ${runner}`)] : [];
  if (chosen === undefined) return bare;

  const withNode = /^node --test\b/.test(script)
    ? (files: ReadonlyArray<string>): Argv => ["node", "--test", ...files]
    : undefined;
  const command = runScript(manager, chosen.name, chosen.flags);
  const own: Check = {
    ...testCheck("test", command, `package.json script "${chosen.name}"`, bare[0]?.only ?? withNode),
    script,
    ...(WATCHES_OUTSIDE_CI.test(script) && { env: { CI: "true" } }),
  };
  // A script that updates the snapshots cannot fail on them, so the runner compares them first.
  return updatesSnapshots(script) ? [...bare, own] : [own];
};

/** So that a change to the docs is not held up by a tool that never reads them. */
const ALL_BUT_PROSE = ["**", "!**/*.md"];
const READS_PROSE = /prettier|markdown|remark|textlint|spell|dprint|fmt|\bmdx?\b/;

const analysersOf = (folder: Folder, manager: Manager, tests: ReadonlyArray<Check>): Array<Check> => {
  const { scripts, uses } = packageIn(folder);
  const eslintConfig = folder.entries.find((entry) => /^(?:eslint\.config\.|\.eslintrc)/.test(entry));
  const undeclared = {
    typecheck: { needs: "typescript", config: folder.find("tsconfig.json"), words: ["tsc", "--noEmit"] },
    lint: { needs: "eslint", config: eslintConfig, words: ["eslint", "."] },
  };
  const isUsable = (name: string) => {
    const script = wholeScript(scripts, name);
    return !doesNothing(scripts, name) && !neverEnds(script) && !rewritesFiles(script);
  };
  return (["typecheck", "lint"] as const).flatMap((kind) => {
    const name = SCRIPT_NAMES[kind].find(isUsable);
    if (name === undefined) {
      const { needs, config, words } = undeclared[kind];
      return config && uses.includes(needs) ? suggestion(kind, kind, runProgram(manager, ...words), config) : [];
    }
    if (tests.some(({ script = "" }) => failsWith(script, name))) return [];
    const plugins = uses.filter((dependency) => dependency.includes("eslint"));
    const readsProse = READS_PROSE.test([wholeScript(scripts, name), ...plugins].join(" "));
    const inputs = readsProse ? undefined : ALL_BUT_PROSE;
    const provenance = `package.json script "${name}"`;
    return { id: kind, kind, command: runScript(manager, name), inputs, provenance, adopted: true };
  });
};

export const javascriptChecks = (folder: Folder, manager = managerOf(folder)): Array<Check> => {
  const tests = forFiles(/\.[cm]?[jt]sx?$/, testsOf(folder, manager));
  return [...tests, ...analysersOf(folder, manager, tests)];
};
