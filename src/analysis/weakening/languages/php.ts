import { type Language, mark, NEVER_RUNS, QUOTED } from "./language.ts";

export const php: Language = {
  extension: /\.php$/,
  collected: /Test\.php$/,
  // A docblock that says `@test` is what makes its method one.
  comment: /\/\/.*|#(?!\[).*|\/\*(?!\*[^/]{0,400}@test\b)[\s\S]*?(?:\*\/|(?![\s\S]))/,
  string: QUOTED,
  test: /\bfunction (?<!(?:private|protected) function )(?:(test\w*)|(?<=(?:@test\b|#\[Test\])[^{};]{0,400})(\w+))|(?<![\w>:$])(?:it|test)\((["'][^"']{0,400})/g,
  assertion: /\b(?:assert\w{0,60}|expect(?:Exception\w{0,20}|s)?)\(/g,
  catchesFailures: /\bcatch ?\([^()]{0,200}\b(?:Exception|Throwable|\w+Failed(?:Error|Exception))\b/g,
  marks: [
    mark("maySkip", "enclosing", /\bmarkTest(?:Skipped|Incomplete)\(|\)->(?:skip|todo)\((?!\d)/g),
    mark("maySkip", "next", /#\[Requires\w+/g),
    mark("focused", "enclosing", /\}\)->only\(\)/g),
    mark("unreached", "file", /\babstract class \w+Test\b/g),
    mark("mayExit", "file", /(?<![\w>:$])(?:exit|die)(?:\(0?\))?;/g),
    NEVER_RUNS,
  ],
};
