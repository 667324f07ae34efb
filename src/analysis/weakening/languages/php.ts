import { EXITS, FOCUSED, type Language, MAY_SKIP, NEVER_RUNS, QUOTED, UNREACHED } from "./language.ts";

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
    {
      pattern: /\bmarkTest(?:Skipped|Incomplete)\(|\)->(?:skip|todo)\((?!\d)/g,
      effect: MAY_SKIP,
      on: "enclosing",
      fineWhenNew: true,
    },
    { pattern: /#\[Requires\w+/g, effect: MAY_SKIP, on: "next", fineWhenNew: true },
    { pattern: /\}\)->only\(\)/g, effect: FOCUSED, on: "enclosing" },
    { pattern: /\babstract class \w+Test\b/g, effect: UNREACHED, on: "file", fineWhenNew: true },
    { pattern: /(?<![\w>:$])(?:exit|die)(?:\(0?\))?;/g, effect: EXITS, on: "file", fineWhenNew: true },
    NEVER_RUNS,
  ],
};
