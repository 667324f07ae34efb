import { either, type Language, mark, NEVER_RUNS, QUOTED, SLASH_COMMENT } from "./language.ts";

const TEST_FUNCTION = /(?:(?<![\w.$])[xf]?(?:it|test|specify)|\b(?:t|Deno)\.test)/;
const MODIFIER = either(
  /only|skip|todo|fails|failing|fixme|concurrent|serial|sequential/,
  /(?:each|for|skipIf|runIf)(?:\((?:[^()]|\([^()]{0,200}\)){0,4000}\)|`[^`]{0,4000}`)/,
);
const NAME = /\(\s{0,80}(["'`][^"'`]{0,400}|[\w.]{1,80}(?=,))/;

const OPTIONS_START = /\b(?:t\.)?(?:it|test|describe|suite)\(\s{0,80}["'`] {0,400}["'`],\s{0,80}\{[^{}]{0,200}\b/;

/** An entry in the options that follow a test's name, as in `test("adds", { skip: true }, …)`. */
const option = (entry: RegExp) => new RegExp(OPTIONS_START.source + entry.source, "g");

export const javascript: Language = {
  extension: /\.[cm]?[jt]sx?$/,
  collected: /(?:^|[./_-])(?:test|spec|e2e|cy)\.\w+$|(?:^|\/)(?:__tests__\/|test-[^/]*$)/,
  collectedBy: {
    "--test": /(?:^|[./_-])test\.\w+$|(?:^|\/)(?:test\/|test-[^/]*$)/,
    mocha: /[./_-](?:test|spec)\.\w+$|(?:^|\/)test\/[^/]*$/,
    jest: /(?:^|[./])(?:test|spec)\.\w+$|(?:^|\/)__tests__\//,
    vitest: /\.(?:test|spec)\.\w+$/,
  },
  comment: SLASH_COMMENT,
  string: either(QUOTED, /(?<!\\)`(?:[^`\\]|\\[\s\S])*`/, /\/(?<=[(,=:] ?\/)(?![*/>])(?:[^/\\\n]|\\.){1,200}\//),
  test: new RegExp(`${TEST_FUNCTION.source}(?:\\.(?:${MODIFIER.source})){0,4}${NAME.source}`, "g"),
  assertion: either(
    /(?<![\w.$])(?:expect(?:\.soft|\.poll|TypeOf)?|strict\.\w{1,40}|assert\w{0,40}(?:\.\w{1,40}){0,2})[(<]/,
    /(?<![\w.$]|function )(?:(?:strict|deep|deepStrict|not|notStrict|notDeep)Equal|equal|ok|throws|rejects)\(/,
    /\.should[.(]|\.expect\(/,
    /\bt\.(?:assert\.\w+|is|not|true|false|truthy|falsy|ok|notOk|equal|same|deepEqual|match|throws\w*|rejects|snapshot)\(/,
  ),
  bareFailure: /\bthrow\b|\bprocess\.exit(?:\((?!0?\))|Code ?= ?(?![ 0]))/g,
  parametrised: /\b(?:it|test)(?:\.\w{1,12})?\.(?:each|for)\(\s*/g,
  loop: /\bfor ?\(\s*(?:const|let|var) [^()]{1,200}? of\s+|(?<![\w.])(?=\w{1,80}\.forEach\()/g,
  catchesFailures: /(?<![\w.])catch\b/g,
  marks: [
    mark(
      "skipped",
      "next",
      /\b(?:it|test|describe|suite|context)(?:\.\w{1,12})?\.(?:skip|fixme)\b(?=\.|\(\s{0,80}["'`])|(?<![\w.])x(?:it|test|describe|context)[(.]/g,
    ),
    mark(
      "maySkip",
      "next",
      /\b(?:it|test|describe|suite)\.(?:skipIf|runIf|todo)\b|\? ?(?:it|test|describe)\.skip\b|: (?:it|test|describe)\.skip\b/g,
    ),
    mark(
      "focused",
      "next",
      /\b(?:it|test|describe|suite|context)(?:\.\w{1,12})?\.only\b|(?<![\w.])f(?:it|describe)\(\s{0,80}["'`]/g,
    ),
    mark("mayFail", "next", /\b(?:it|test)\.(?:fails|failing|fail)\b/g),
    mark("mayExit", "file", /\bprocess\.(?:exit|reallyExit)\(0?\)|\bprocess\.exitCode ?= ?0/g),
    mark(
      "skipped",
      "file",
      /\b(?:it|test|describe) ?= ?[^\n?;]{1,80}\.(?:skip|todo)\b(?![(.])|\b(?:skip|todo)(?: as|:) (?:it|test)\b/g,
    ),
    mark("skipped", "next", option(/(?:skip|todo): ?(?:true|["'`])/)),
    mark("maySkip", "next", option(/(?:skip|todo)(?:: ?(?![ "'`]|true|false)| ?[,}])/)),
    mark("focused", "next", option(/only: ?true/)),
    mark("mayFail", "next", option(/(?:fails|expectFailure): ?true/)),
    mark(
      "maySkip",
      "enclosing",
      /\b(?:t|ctx|context|this)\.(?:skip|todo)\(|\btest\.(?:skip|fixme)\((?!\s{0,80}["'`])/g,
    ),
    mark(
      "standIn",
      "file",
      /\bassert\.\w+ ?=(?![=>])|\b(?:assert|expect|test|it) ?= ?(?:\{|function\b|new Proxy\b|(?:async )?\([^()]{0,80}\) ?=>)/g,
    ),
    mark("maySkip", "file", /\breturn[;\n]\s*(?=(?:it|test|describe)[.(])/g),
    NEVER_RUNS,
  ],
};
