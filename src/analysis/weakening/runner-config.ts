import * as Xml from "effect/encoding/Xml";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import { posix } from "node:path";
import { fieldAt, jsonIn, tomlIn } from "../manifests.ts";
import { either } from "./languages/language.ts";
import { languageOf } from "./languages/table.ts";
import { makeRules, reachableScripts, type Scripts, scriptsIn } from "./scripts.ts";
import { readSource, statementAt, withoutLayout } from "./source-text.ts";
import { canonicalJson } from "../../domain/digest.ts";

/**
 * Gives the parts of a file that steer the checks, each under the name that a refusal gives it. `words` are those of
 * the validators' commands.
 */
type Reader = (content: string, words: ReadonlyArray<string>, path: string) => Iterable<readonly [string, string]>;

export const OWN_SCRIPT = "a validator's script";
/** Stands for all of a file whose settings cannot be told from the rest. */
export const MALFORMED = "XML that is not well-formed";

const fieldsOf = (value: unknown): Array<[string, unknown]> => (Predicate.isObject(value) ? Object.entries(value) : []);

const keysMatching = (value: unknown, keys: RegExp, prefix = "") =>
  fieldsOf(value)
    .filter(([key]) => keys.test(key))
    .map(([key, each]) => [`"${prefix}${key}"`, canonicalJson(each)] as const);

const CONFIG_SYNTAX = { comment: /^[ \t]*(?:[#;]|\/\/).*|<!--[\s\S]*?(?:-->|(?![\s\S]))/m, string: /"[^"\n]*"/ };
const sourceOf = (content: string, path: string) => readSource(content, languageOf(path) ?? CONFIG_SYNTAX);

const allOfIt =
  (name: string): Reader =>
  (content, _words, path) => [[name, withoutLayout(sourceOf(content, path).text)]];

const whole = allOfIt("the runner's config");

const testSettings = (found: ReadonlyArray<string>) =>
  found.length === 0 ? [] : [["the test settings", withoutLayout(found.join(""))] as const];

/** Only the stretches that match `pattern`. With `statements`, each runs on to the end of the block that it opens. */
const parts =
  (pattern: RegExp, { statements = false } = {}): Reader =>
  (content, _words, path) => {
    const source = sourceOf(content, path);
    const found = Array.from(source.text.matchAll(pattern), (match) =>
      statements ? statementAt(source, match.index, 20_000) : match[0],
    );
    return testSettings(found);
  };

/** A linter's settings matter only where a validator runs it. */
const whenUsed =
  (tool: RegExp, read: Reader): Reader =>
  (content, words, path) =>
    words.some((word) => tool.test(word)) ? read(content, words, path) : [];

const scriptSettings = (scripts: Scripts, words: ReadonlyArray<string>, noun: string) =>
  Array.from(reachableScripts(scripts, ["test", ...words]), ([name, body]) => [`the "${name}" ${noun}`, body] as const);

const manifest: Reader = (content, words) => {
  const value = jsonIn(content);
  return [
    ...scriptSettings(scriptsIn(value), words, "script"),
    ...keysMatching(value, /^(?:jest|mocha|ava|tap|c8|nyc)$/),
  ];
};

const makefile: Reader = (content, words) => {
  const rules = makeRules(content);
  const [defaultTarget = ""] = [...rules.keys()].filter((target) => !target.startsWith("."));
  const runsBareMake = words.at(-1) === "make";
  const targets = scriptSettings(rules, [".IGNORE", ...words, ...(runsBareMake ? [defaultTarget] : [])], "target");
  const recipes = targets.map(([, body]) => body).join("\n");
  const variables = Array.from(content.matchAll(/^(?:export )?(\w+)[ \t]*[:?+]{0,2}=(.*)/gm))
    .filter(
      ([line, name = ""]) => /^(?:SHELL|MAKEFLAGS)$/.test(name) || (recipes.includes(name) && /test|run/i.test(line)),
    )
    .map(([, name, value = ""]) => [`the variable ${name}`, value.trim()] as const);
  const ignoresErrors = rules.has(".IGNORE") ? [[".IGNORE", "set"] as const] : [];
  return [...targets, ...variables, ...ignoresErrors];
};

const pyproject: Reader = (content, words) => {
  const tools = fieldAt(tomlIn(content), "tool");
  const linters = ["ruff", "mypy", "pyright"].filter((linter) => words.includes(linter));
  return keysMatching(tools, new RegExp(`^(?:${["pytest", "tox", ...linters].join("|")})$`), "tool.");
};

const bunfig: Reader = (content) => testSettings(keysMatching(tomlIn(content), /^test$/).map(([, table]) => table));

/** The switches that turn a target's tests off, and the members that `cargo test` keeps to. */
const cargoSettings = (table: unknown): Array<string> =>
  fieldsOf(table).flatMap(([key, value]) => {
    const isSetting = key === "default-members" || (value === false && /^(?:autotests|test|doctest)$/.test(key));
    return isSetting ? [`${key}=${canonicalJson(value)}`] : [value].flat().flatMap(cargoSettings);
  });

const cargo: Reader = (content) => testSettings(cargoSettings(tomlIn(content)));

const TEST_PLUGIN = /^maven-(?:surefire|failsafe)-plugin$/;
const TEST_PROPERTY = /^(?:skipTests|skipITs|test|groups|excludedGroups|testSourceDirectory|maven\.test\.[\w.]+)$/;

/** An element as markup, less its versions, which change with every upgrade. */
const markupOf = (node: Xml.Element | string): string => {
  if (typeof node === "string") return node;
  return node.name === "version" ? "" : `<${node.name}>${node.children.map(markupOf).join("")}</>`;
};

const mavenSettings = (node: Xml.Element | string): Array<string> => {
  if (typeof node === "string") return [];
  const isTestPlugin = Xml.children(node, "artifactId").some((id) => TEST_PLUGIN.test(Xml.text(id).trim()));
  return isTestPlugin || TEST_PROPERTY.test(node.name) ? [markupOf(node)] : node.children.flatMap(mavenSettings);
};

/** Maven also knows HTML's entities, such as `&oslash;`, and may forgive other faults. */
const pom: Reader = (content) => {
  const project = Result.getOrUndefined(Xml.parse(content.trim().replace(/&(?!#)/g, "&amp;")));
  return project ? testSettings(mavenSettings(project)) : [[MALFORMED, withoutLayout(content)]];
};

const tsconfig: Reader = (content) => {
  const value = jsonIn(content);
  return [
    ...keysMatching(value, /^exclude$/),
    ...keysMatching(fieldAt(value, "compilerOptions"), /^(?:strict|no(?!Emit)|checkJs)/),
  ];
};

/** The `conftest.py` statements that choose tests or rewrite results, each with its indented block. */
const PYTEST_HOOKS =
  /(?:\bcollect_ignore|^def pytest_(?:collection\w*|ignore_collect|runtest\w*|pyfunc_call|sessionfinish|cmdline_main)\b).*(?:\n+[ \t\])].*)*/gm;
const SKIPS_EVERY_TEST = /\bautouse ?= ?True.*\n(?:async )?def .*(?:\n+[ \t].*){0,40}?\bpytest\.(?:skip|xfail)\(/;
/** `test { … }`, `tasks.named("test") { … }` and `withType<Test> { … }`. */
const GRADLE_TEST_TASK = /(?<![\w"'/:-])(?:test ?[{.]|(?:named|withType|getByName)(?:<Test>|\(["']?[tT]est\b))/g;

/** By file name. */
const READERS: ReadonlyArray<readonly [RegExp, Reader]> = [
  [/package\.json|composer\.json/, manifest],
  [
    /(?:jest|vitest|playwright|cypress|ava|karma|wdio)\.(?:\w+\.)?(?:config|conf|workspace)\.\w+|\.mocharc(?:\.\w+)?|(?:jasmine|node\.config)\.json|\.taprc|\.nycrc(?:\.\w+)?|\.c8rc(?:\.json)?/,
    whole,
  ],
  [/vite\.config\.\w+/, parts(/\btest: ?\{/g, { statements: true })],
  [/bunfig\.toml/, bunfig],
  [/\.npmrc/, parts(/^(?:script-shell|node-options|if-present)\b.*/gm)],
  [
    /\.?pytest\.(?:ini|toml)|noxfile\.py|nextest\.toml|\.rspec|phpunit(?:\.dist)?\.xml(?:\.dist)?|testng\.xml|junit-platform\.properties|maven\.config/,
    whole,
  ],
  [/pyproject\.toml/, pyproject],
  [/setup\.cfg|tox\.ini/, parts(/^\[(?:tool:)?pytest\].*(?:\n(?!\[).*)*|^commands\b.*(?:\n[ \t].*)*/gm)],
  [/conftest\.py/, parts(either(PYTEST_HOOKS, SKIPS_EVERY_TEST, /\b(?:os\._exit|sys\.exit|pytest\.exit)\(.*/))],
  [/Cargo\.toml/, cargo],
  [/go\.mod/, parts(/^ignore (?:\([^)]*|.*)/gm)],
  [/pom\.xml/, pom],
  [/build\.gradle(?:\.kts)?/, parts(GRADLE_TEST_TASK, { statements: true })],
  [
    /Rakefile|spec_helper\.rb/,
    parts(/(?:\.(?:pattern|test_files|exclude_pattern|rspec_opts|failure_exit_code) ?=|\.filter_run).*/g),
  ],
  [/(?:GNUm|M|m)akefile/, makefile],
  [/(?:run[_-]?tests?|tests?)\.(?:sh|bash|bat|cmd|ps1)/, whole],
  [/eslint\.config\.\w+|\.eslint(?:rc(?:\.\w+)?|ignore)|\.oxlintrc\.json|biome\.jsonc?/, whenUsed(/lint|biome/, whole)],
  [/tsconfig(?:\.[\w-]+)?\.json/, whenUsed(/^(?:vue-)?tsc$|type-?check|check[:-]types/, tsconfig)],
  [
    /\.?ruff\.toml|\.?mypy\.ini|\.flake8|\.rubocop\.yml|\.golangci\.\w+|phpstan\.neon(?:\.dist)?/,
    whenUsed(/ruff|mypy|flake8|rubocop|lint|phpstan/, whole),
  ],
];

const named = (names: string) => new RegExp(`^(?:${names})$`);
const ANY_CONFIG = named(READERS.map(([{ source }]) => source).join("|"));

export const isRunnerConfig = (path: string): boolean => ANY_CONFIG.test(path.slice(path.lastIndexOf("/") + 1));

/** A file that is no known config is a validator's own script, and all of it counts. */
export const settingsOf = (path: string, content: string | undefined, words: ReadonlyArray<string>) => {
  const read = READERS.find(([{ source }]) => named(source).test(posix.basename(path)))?.[1] ?? allOfIt(OWN_SCRIPT);
  return new Map(content === undefined ? [] : read(content, words, path));
};
