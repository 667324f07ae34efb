import { either, type Language, mark, NEVER_RUNS, QUOTED, SLASH_COMMENT, TRIPLE_QUOTED } from "./language.ts";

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
    mark("skipped", "next", /@(?:\w+\.){0,5}(?:Disabled|Ignore)\b|@Test\([^()]{0,200}enabled ?= ?false/g),
    mark("maySkip", "next", /@(?:Disabled|Enabled)(?:On|If|For|In)\w*/g),
    mark("maySkip", "enclosing", /\b(?:assume(?:True|False|That|NotNull)|Assumptions\.abort)\(/g),
    mark("expectsError", "next", /@Test\([^()]{0,200}expected\w* ?=|@ExpectedToFail\b/g),
    mark("unreached", "file", /\babstract class \w+Test\b/g),
    mark("mayExit", "file", /\b(?:System\.exit|halt|exitProcess)\(0\)/g),
    NEVER_RUNS,
  ],
};
