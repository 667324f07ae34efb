import {
  either,
  EXITS,
  type Language,
  MAY_FAIL,
  MAY_SKIP,
  NEVER_RUNS,
  QUOTED,
  SKIPPED,
  SLASH_COMMENT,
  TRIPLE_QUOTED,
  UNREACHED,
} from "./language.ts";

export const java: Language = {
  extension: /\.(?:java|kt)$/,
  collected: /^(?!(?:.*\/)?src\/main\/).*(?:(?:Tests?|TestCase|IT)|\bTest\w*)\.\w+$/,
  comment: SLASH_COMMENT,
  string: either(TRIPLE_QUOTED, QUOTED),
  test: /\b(?:void|fun) (?<=@(?:\w{1,20}\.){0,5}(?:Test|ParameterizedTest|RepeatedTest)\b(?:[^{};]|\{[^{};]{0,400}\}(?=\s{0,20}\))){0,600})(?<!private void )(\w+|`[^`]{1,200}`)|\bpublic void (test\w+)(?<=extends TestCase[\s\S]{0,9999})/g,
  assertion: /\b(?:assert\w{0,40}|verify\w{0,40}|fail|andExpect)[(<]|\bassert /g,
  parametrised: /@(?:Value|Csv)Source\((?:\w+ ?= ?)?/g,
  catchesFailures: /\bcatch ?\([^()]{0,200}\b(?:Assertion\w*Error|Throwable|Error)\b/g,
  marks: [
    {
      pattern: /@(?:\w+\.){0,5}(?:Disabled|Ignore)\b|@Test\([^()]{0,200}enabled ?= ?false/g,
      effect: SKIPPED,
      on: "next",
    },
    { pattern: /@(?:Disabled|Enabled)(?:On|If|For|In)\w*/g, effect: MAY_SKIP, on: "next", fineWhenNew: true },
    {
      pattern: /\b(?:assume(?:True|False|That|NotNull)|Assumptions\.abort)\(/g,
      effect: MAY_SKIP,
      on: "enclosing",
      fineWhenNew: true,
    },
    {
      pattern: /@Test\([^()]{0,200}expected\w* ?=|@ExpectedToFail\b/g,
      effect: MAY_FAIL,
      on: "next",
      fineWhenNew: true,
    },
    { pattern: /\babstract class \w+Test\b/g, effect: UNREACHED, on: "file", fineWhenNew: true },
    { pattern: /\b(?:System\.exit|halt|exitProcess)\(0\)/g, effect: EXITS, on: "file", fineWhenNew: true },
    NEVER_RUNS,
  ],
};
