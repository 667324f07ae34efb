import { type Language, mark, NEVER_RUNS, QUOTED } from "./language.ts";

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
    mark("skipped", "next", /(?<![\w.])x(?:it|specify|example|scenario|describe|context)\b/g),
    mark("focused", "next", /(?<![\w.])f(?:it|specify|example|describe|context)[ (]{1,4}["'A-Z]/g),
    mark("focused", "enclosing", /, (?::focus\b|focus: true)/g),
    mark("skipped", "enclosing", /, (?::(?:skip|pending)|(?:skip|pending): (?:true|["'][^"']{0,200}["'])) do\b/g),
    mark("maySkip", "enclosing", /(?:^[ \t]{0,80}|; ?)(?:skip|omit)\b(?! ?[=:.])/gm),
    mark("mayFail", "enclosing", /(?:^[ \t]{0,80}|; ?)pending\b(?! ?[=:.])/gm),
    mark("mayExit", "file", /(?<![\w.:])exit!?(?:[ (](?:0|true)\)?)?(?= *(?:[;}\n]|if\b))/g),
    NEVER_RUNS,
  ],
};
