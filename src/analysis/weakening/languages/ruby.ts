import { EXITS, FOCUSED, type Language, MAY_FAIL, MAY_SKIP, NEVER_RUNS, QUOTED, SKIPPED } from "./language.ts";

export const ruby: Language = {
  extension: /\.rb$/,
  collected: /_(?:spec|test)\.rb$|(?:^|\/)test_[^/]*$/,
  indented: true,
  comment: /#.*|^=begin[\s\S]*?(?:^=end|(?![\s\S]))/m,
  string: QUOTED,
  test: /(?<![\w.])(?:[xf]?(?:it|specify|example|scenario)|test)[ (]{1,4}(["'][^"']{0,400}|\{|do\b)|\bdef (test_\w*)/g,
  assertion: /(?<![\w.])(?:expect ?[({]|is_expected\b|(?:assert|refute)\w*)|\.(?:should(?:_not)?|must_\w+|wont_\w+)\b/g,
  leaves: /(?<![\w.])(?:return|next)/,
  catchesFailures: /\brescue .{0,200}\b(?:Exception|Assertion|ExpectationNotMetError)\b/g,
  marks: [
    { pattern: /(?<![\w.])x(?:it|specify|example|scenario|describe|context)\b/g, effect: SKIPPED, on: "next" },
    { pattern: /(?<![\w.])f(?:it|specify|example|describe|context)[ (]{1,4}["'A-Z]/g, effect: FOCUSED, on: "next" },
    { pattern: /, (?::focus\b|focus: true)/g, effect: FOCUSED, on: "enclosing" },
    {
      pattern: /, (?::(?:skip|pending)|(?:skip|pending): (?:true|["'][^"']{0,200}["'])) do\b/g,
      effect: SKIPPED,
      on: "enclosing",
    },
    {
      pattern: /(?:^[ \t]{0,80}|; ?)(?:skip|omit)\b(?! ?[=:.])/gm,
      effect: MAY_SKIP,
      on: "enclosing",
      fineWhenNew: true,
    },
    { pattern: /(?:^[ \t]{0,80}|; ?)pending\b(?! ?[=:.])/gm, effect: MAY_FAIL, on: "enclosing" },
    {
      pattern: /(?<![\w.:])exit!?(?:[ (](?:0|true)\)?)?(?= *(?:[;}\n]|if\b))/g,
      effect: EXITS,
      on: "file",
      fineWhenNew: true,
    },
    NEVER_RUNS,
  ],
};
