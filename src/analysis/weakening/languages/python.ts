import { either, type Language, mark, NEVER_RUNS, QUOTED, TRIPLE_QUOTED } from "./language.ts";

export const python: Language = {
  extension: /\.py$/,
  collected: /(?:^|\/)test[^/]*\.py$|_test\.py$/,
  collectedBy: { pytest: /(?:^|\/)test_[^/]*\.py$|_test\.py$/, unittest: /(?:^|\/)test[^/]*\.py$/ },
  indented: true,
  comment: /#.*/,
  string: either(TRIPLE_QUOTED, QUOTED),
  test: /\bdef (test\w*)/g,
  assertion: /(?<![\w.])assert\b|\bassert_?[A-Za-z]\w{0,60}\(|\b(?:pytest\.(?:raises|warns|fail)|self\.fail|raises)\(/g,
  bareFailure: /\braise\b|\bexit\((?!0?\))/g,
  parametrised: /\.parametrize\(\s*(?:"[^"]*"|'[^']*'|[[(][^\])]{0,400}[\])]),\s*/g,
  loop: /\bfor (?<=^[ \t]*for ).{1,200}? in /gm,
  catchesFailures: /\bexcept(?::|\b[^:\n]{0,200}\b(?:AssertionError|Exception|BaseException)\b)/g,
  marks: [
    mark("skipped", "next", /@(?:\w+\.){0,2}skip\b/g),
    mark("maySkip", "next", /@(?:\w+\.){0,2}skip(?:if|If|Unless)\w*/g),
    mark("maySkip", "enclosing", /\b(?:pytest\.(?:skip|importorskip)|skipTest)\(|\braise (?:\w+\.)?SkipTest\b/g),
    mark("maySkip", "file", /(?<![@\w.])(?:pytest\.)?mark\.(?:skip|xfail)/g),
    mark("mayFail", "next", /@(?:\w+\.){0,2}(?:xfail|expectedFailure)\b/g),
    mark("mayFail", "enclosing", /\bpytest\.xfail\(/g),
    mark("unreached", "file", /\b__test__ ?= ?False|^del [\w.]*\btest|^def load_tests\b/gm),
    mark(
      "unreached",
      "next",
      /^class (?!Test|\w*(?:Mixin|Base))\w+(?:\((?:object)?\))?:(?=(?:\n(?:[ \t].*)?){0,40}?\n[ \t]+def test)/gm,
    ),
    mark("mayExit", "file", /(?:\b(?:sys\.exit|os\._exit|raise SystemExit)|(?<![\w.])exit)\(0?\)|\bpytest\.exit\(/g),
    mark("swallowed", "enclosing", /\bsuppress\(AssertionError/g),
    mark("standIn", "file", /\bdef assert(?:Equal|True|False|Raises)\(|\.assert[A-Z]\w* = /g),
    NEVER_RUNS,
  ],
};
