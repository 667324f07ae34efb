import { expect, test } from "vitest";
import { wordingOf } from "../../src/analysis/wording.ts";

test.each([
  ["f(a,b)", "f(\n  a,\n  b,\n);\n"],
  ["x = 'it\\'s'", 'x = "it\'s"'],
  ['import { b, a } from "x"\nrun()', 'import {\n  a,\n  b,\n} from "x";\nrun();'],
  ['import "fmt"\nfunc f() {}', 'import (\n\t"fmt"\n\t"os"\n)\n\nfunc f() {}'],
  ["import sys\nfrom a import c, b\nrun()", "from a import (\n    b,\n    c,\n)\n\nrun()"],
])("a formatter leaves the wording of %j", (before, after) => {
  expect(wordingOf(after)).toBe(wordingOf(before));
});

test.each([
  ["a + 1", "a - 1"],
  ["a = 1", "a = 1 // Why"],
  ["one()\ntwo()", "two()\none()"],
  ["import os\nx = 'a'", "import os\ny = 'a'"],
])("%j and %j are worded differently", (before, after) => {
  expect(wordingOf(after)).not.toBe(wordingOf(before));
});
