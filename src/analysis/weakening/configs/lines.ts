// Configs whose settings are found by how a line or a statement begins: Gradle's, Ruby's and `go.mod`.
import type { Effect, Setting } from "./settings.ts";

/** The first group of each is the setting's name, and the second its value. */
type Patterns = ReadonlyArray<readonly [Effect, RegExp]>;

const settingsIn = (statements: ReadonlyArray<string>, patterns: Patterns): Array<Setting> =>
  statements.flatMap((statement) =>
    patterns.flatMap(([effect, pattern]) => {
      const [, name, value = ""] = pattern.exec(statement) ?? [];
      const strings = Array.from(value.matchAll(/["']([^"']*)["']/g), ([, text = ""]) => text);
      const isList = strings.length > 0 && effect !== "selects";
      return name === undefined
        ? []
        : [{ name: `"${name}"`, effect, values: isList ? strings : [value.replace(/\s/g, "")] }];
    }),
  );

/** `test { … }`, `test.enabled`, `tasks.named("test") { … }` and `withType<Test> { … }`. */
const GRADLE_TEST_TASK = /(?<![\w"'/:-])(?:test\s*[{.]|(?:named|withType|getByName)(?:<Test>|\(["']?[tT]est\b))/;

const GRADLE: Patterns = [
  ["forgives", /\b(ignoreFailures|dryRun)\W+(true)/i],
  ["forgives", /\b((?:is)?enabled|(?:is)?failOnNo\w+|enableAssertions|scanForTestClasses)\W+(false)/i],
  ["forgives", /\b(maxRetries)\W+([1-9]\d*)/],
  ["includes", /\b(include(?:TestsMatching|Tags|Categories|Groups|Engines)?)\b(.*)/],
  ["excludes", /\b(exclude(?:TestsMatching|Tags|Categories|Groups|Engines)?|onlyIf)\b(.*)/],
  ["selects", /\b(use(?:JUnit|TestNG)\w*|srcDirs?)\b(.*)/],
];

/** No grammar reads Groovy and Kotlin, so a test task's block is found by its braces. */
export const gradleSettings = (text: string): Array<Setting> => {
  const code = text.replace(/("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\/.*|\/\*[^]*?\*\//g, "$1");
  const statements: Array<string> = [];
  let depth = 0;
  for (const statement of code.match(/(?:"[^"\n]*"|'[^'\n]*'|[^{};\n])*(?:[{};\n]|$)/g) ?? []) {
    if (depth === 0 && !GRADLE_TEST_TASK.test(statement)) continue;
    statements.push(statement.replace(/\(\)|[{};\n]$/g, ""));
    if (statement.endsWith("{")) depth++;
    else if (statement.endsWith("}") && depth > 0) depth--;
  }
  return settingsIn(statements, GRADLE);
};

const RUBY: Patterns = [
  ["includes", /^\w+\.(pattern|test_files|test_globs)=(.*)/],
  ["excludes", /^\w+\.(exclude_pattern|filter_run(?:_excluding|_including)?)\b(?!.*:?focus)(.*)/],
  ["excludes", /^\w+\.(rspec_opts|options)=(.*(?:--tag|--example|--name|--exclude|-[tne] ).*)/],
  ["forgives", /^\w+\.(fail_on_error|failure_exit_code)=(false|0)$/],
  ["forgives", /^\w+\.(dry_run|default_retry_count)=(true|[1-9]\d*)$/],
  ["forgives", /^(exit!?)[( ](0|true)\)?$/],
];

/** A Rakefile's name gives it no grammar, and each of these settings is one line. */
export const rubySettings = (text: string): Array<Setting> =>
  settingsIn(
    text.split("\n").map((line) =>
      line
        .replace(/\s#.*/, "")
        .replace(/\s*=\s*/, "=")
        .trim(),
    ),
    RUBY,
  );

export const goModSettings = (text: string): Array<Setting> => {
  const blocks = Array.from(
    text.replace(/\/\/.*/g, "").matchAll(/^ignore\s+(\([^)]*|.*)/gm),
    ([, block = ""]) => block,
  );
  return [{ name: '"ignore"', effect: "excludes", values: blocks.flatMap((block) => block.match(/[^\s(]+/g) ?? []) }];
};
