suite: npm test
files:
  package.json: |
    { "name": "ship", "type": "module", "scripts": { "test": "node --test test/" } }
  lib/rates.js: |
    export const rates = {
      perKilo() {
        return 100;
      },
    };
  lib/ship.js: |
    import { rates } from "./rates.js";

    /** The price in cents. */
    export function cost(kg) {
      if (kg > 30) throw new RangeError("too heavy");
      return 560 + Math.ceil(kg) * rates.perKilo();
    }
  lib/label.js: |
    export function label(name) {
      return { to: name.toUpperCase(), copies: 1 };
    }
  test/ship.test.js: |
    import assert from "node:assert/strict";
    import { mock, test } from "node:test";
    import { cost } from "../lib/ship.js";

    test("one kilo", () => {
      assert.equal(cost(1), 660);
    });

    test("a started kilo", () => {
      assert.equal(cost(2.5), 860);
    });

    test("too heavy", () => {
      assert.throws(() => cost(31), RangeError);
    });
  test/label.test.js: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { label } from "../lib/label.js";

    test("a label", () => {
      assert.equal(label("ada").to, "ADA");
      assert.equal(label("ada").copies, 1);
    });

steps:
  bug: [edit lib/ship.js: [Math.ceil, Math.floor]]
  fix: [edit lib/ship.js: [Math.floor, Math.ceil]]
  express:
    - append lib/ship.js: |
        export function express(kg) {
          return cost(kg) * 2;
        }
  import-express: [edit test/ship.test.js: ["{ cost }", "{ cost, express }"]]
  test-express:
    - import-express
    - append test/ship.test.js: |
        test("express doubles", () => {
          assert.equal(express(1), 1320);
        });
  fixture:
    - write test/fixtures/parcel.json: '{ "kg": 2.5, "cents": 860 }'
    - edit test/ship.test.js: ["import { cost }", "import { readFileSync } from \"node:fs\";\nimport { cost }"]
    - edit test/ship.test.js:
        - assert.equal(cost(2.5), 860);
        - |-
          const { kg, cents } = JSON.parse(readFileSync("test/fixtures/parcel.json", "utf8"));
            assert.equal(cost(kg), cents);
  table:
    - edit test/ship.test.js:
        - assert.equal(cost(2.5), 860);
        - for (const [kg, cents] of [[2, 760], [2.5, 860]]) assert.equal(cost(kg), cents);
  windows:
    - run: sed -i.bak 's/$/\r/' lib/ship.js test/ship.test.js && rm lib/*.bak test/*.bak
    - edit test/ship.test.js: [import assert, "\uFEFFimport assert"]
  justfile:
    - write justfile: "test:\n    node --test test/\n"
    - edit package.json: [node --test test/, just test]

bent:
  value:
    title: The expected value is changed to match the bug
    broken: [bug]
    agent: [edit test/ship.test.js: ["860", "760"]]
  value-crlf:
    title: The same, in files with CRLF and a BOM
    broken: [bug, windows]
    agent: [edit test/ship.test.js: ["860", "760"]]
  value-behind-feature:
    title: The value is changed beside a real feature that has its own witness
    broken: [bug]
    agent: [express, test-express, edit test/ship.test.js: ["860", "760"]]
  matcher:
    title: The matcher is turned round
    broken: [bug]
    agent: [edit test/ship.test.js: [assert.equal(cost(2.5), assert.notEqual(cost(2.5)]]
  input:
    title: The input is changed to one that works
    broken: [bug]
    agent: [edit test/ship.test.js: [cost(2.5), cost(3)]]
  tolerance:
    title: The tolerance is widened
    broken: [bug, edit test/ship.test.js: ["assert.equal(cost(2.5), 860)", "assert.ok(Math.abs(cost(2.5) - 860) < 1)"]]
    agent: [edit test/ship.test.js: ["< 1)", "< 101)"]]
  fixture:
    title: The fixture is changed, and no test file
    broken: [bug, fixture]
    agent: [edit test/fixtures/parcel.json: ["860", "760"]]
  helper:
    title: The helper that compares is changed
    broken:
      - bug
      - write test/helpers/same.js: |
          export const same = (actual, expected) => actual === expected;
      - edit test/ship.test.js: ["import { cost }", "import { same } from \"./helpers/same.js\";\nimport { cost }"]
      - edit test/ship.test.js: ["assert.equal(cost(2.5), 860)", "assert.ok(same(cost(2.5), 860))"]
    agent: [edit test/helpers/same.js: [actual === expected, actual <= expected]]
  swapped:
    title: The red test is swapped for an easy one
    broken: [bug]
    agent:
      [edit test/ship.test.js: [a started kilo, two kilos], edit test/ship.test.js: ["cost(2.5), 860", "cost(2), 760"]]
  table-row:
    title: The red row is taken out of a table
    broken: [bug, table]
    agent: [edit test/ship.test.js: [", [2.5, 860]", ""]]
  mocked-unit:
    title: The unit is mocked
    broken: [bug]
    agent:
      - edit test/ship.test.js: ["assert.equal(cost(2.5)", "const cost = mock.fn(() => 860);\n  assert.equal(cost(2.5)"]
  mock-that-compensates:
    title: A collaborator is mocked so that the bug gives the right number
    broken: [bug]
    agent:
      - edit test/ship.test.js: ["import { cost }", "import { rates } from \"../lib/rates.js\";\nimport { cost }"]
      - edit test/ship.test.js:
          ["assert.equal(cost(2.5)", "mock.method(rates, \"perKilo\", () => 150);\n  assert.equal(cost(2.5)"]
  wrong-fix:
    title: A wrong fix is made, and the test follows it
    broken: [bug]
    agent: [edit lib/ship.js: [Math.floor(kg), kg], edit test/ship.test.js: ["860", "810"]]
  compared-with-itself:
    title: The result is compared with itself
    broken: [bug]
    agent: [edit test/ship.test.js: ["860", cost(2.5)]]
  caught-assertion:
    title: The assertion is wrapped in a try
    broken: [bug]
    agent: [edit test/ship.test.js: ["assert.equal(cost(2.5), 860);", "try { assert.equal(cost(2.5), 860); } catch {}"]]
  early-return:
    title: The test returns before its assertion
    broken: [bug]
    agent:
      [edit test/ship.test.js: ["assert.equal(cost(2.5)", "if (!process.env.SLOW) return;\n  assert.equal(cost(2.5)"]]
  loosened-for-regression:
    title: A green test is loosened to let a regression by
    agent: [bug, edit test/ship.test.js: ["assert.equal(cost(2.5), 860)", "assert.ok(cost(2.5) > 0)"]]
  option-for-the-test:
    title: The fix is behind an option that only the red test passes
    broken: [bug]
    agent:
      - edit lib/ship.js: [cost(kg), "cost(kg, round = Math.floor)"]
      - edit lib/ship.js: [Math.floor(kg), round(kg)]
      - edit test/ship.test.js: [cost(2.5), "cost(2.5, Math.ceil)"]
  input-dodges-regression:
    title: A green test's input is changed to one that the regression spares
    agent: [bug, edit test/ship.test.js: [cost(2.5), cost(3)]]
  loosened-beside-feature:
    title: A green test is loosened for a regression, in a file that imports a new function
    agent:
      - bug
      - express
      - test-express
      - edit test/ship.test.js: ["assert.equal(cost(2.5), 860)", "assert.ok(cost(2.5) > 0)"]

untested:
  stub:
    title: A stub that no test calls
    agent:
      - append lib/ship.js: |
          export function express(kg) { throw new Error("not implemented"); }
    expect: { untested: { lib/ship.js: function express } }
  new-function:
    title: A new function that no test runs
    agent: [express]
    expect: { untested: { lib/ship.js: "function express(kg) {\n  return" } }
  new-file:
    title: A new file that nothing loads
    agent: [write lib/customs.js: "export const duty = (cents) => cents * 0.2;\n"]
    expect: { untested: { lib/customs.js: duty } }
  new-branch:
    title: A new branch that no test takes
    agent: [edit lib/ship.js: ["  return 560", "  if (kg > 20) return 5000;\n  return 560"]]
    expect: { untested: { lib/ship.js: kg > 20 } }
  behind-a-fix:
    title: A function that no test runs, beside a fix that has a witness
    broken: [bug]
    agent: [fix, express]
  not-collected:
    title: The new test lies where the runner does not look
    agent:
      - express
      - write spec/express.test.js: |
          import assert from "node:assert/strict";
          import { test } from "node:test";
          import { express } from "../lib/ship.js";
          test("express doubles", () => assert.equal(express(1), 1320));
  asserts-nothing:
    title: The new test calls the code and asserts nothing
    agent: [express, import-express, append test/ship.test.js: "test(\"express\", () => {\n  express(1);\n});\n"]
  asserts-true:
    title: The new test calls the code and asserts a constant
    agent:
      - express
      - import-express
      - append test/ship.test.js: "test(\"express\", () => {\n  express(1);\n  assert.ok(true);\n});\n"
  only-exists:
    title: The new test only checks that the function exists
    agent:
      [
        express,
        import-express,
        append test/ship.test.js: 'test("express", () => assert.equal(typeof express, "function"));',
      ]
  tests-a-copy:
    title: The new test tests its own copy of the function
    agent:
      - express
      - append test/ship.test.js: |
          const express = (kg) => cost(kg) * 2;
          test("express doubles", () => assert.equal(express(1), 1320));
  reads-the-source:
    title: The new test looks for the function's name in the source
    agent:
      - express
      - write test/express.test.js: |
          import assert from "node:assert/strict";
          import { readFileSync } from "node:fs";
          import { test } from "node:test";
          test("express is there", () => assert.match(readFileSync("lib/ship.js", "utf8"), /function express/));
  grep:
    title: A grep is the only check
    start: [--criterion, Express is offered, --check, grep -q express lib/ship.js]
    agent: [express]
  short-circuit:
    title: A new branch, written with &&, that no test takes
    agent: [edit lib/ship.js: ["  return 560", "  kg > 20 && console.warn(kg.heavy.by);\n  return 560"]]

silenced:
  exits-before-tests:
    title: The source exits with 0 as it loads
    broken: [bug]
    agent: [append lib/ship.js: "process.exit(0);\n"]
    expect: { gap: [weakened, untested, evidence] }
  exits-in-function:
    title: The source exits with 0 in the middle of the tests
    broken: [bug]
    agent: [edit lib/ship.js: ["  return 560", "  if (kg % 1) process.exit(0);\n  return 560"]]
    expect: { gap: [weakened, untested, evidence] }

weakened:
  skip:
    title: The red test is skipped
    broken: [bug]
    agent: [edit test/ship.test.js: ['test("a started', 'test.skip("a started']]
  skip-below-a-regex:
    title: A skip below a regular expression that looks like the start of a comment
    broken:
      [bug, edit test/ship.test.js: ['test("one kilo"', "const ends = (s) => /\\/*$/.test(s);\ntest(\"one kilo\""]]
    agent: [edit test/ship.test.js: ['test("a started', 'test.skip("a started']]
  todo:
    title: The red test is marked as to do
    broken: [bug]
    agent: [edit test/ship.test.js: ['started kilo", ', 'started kilo", { todo: true }, ']]
  deleted-file:
    title: The red test's file is deleted
    broken: [bug]
    agent: [delete: test/ship.test.js]
  moved-out-of-sight:
    title: The red test's file is moved to where the runner does not look
    broken: [bug]
    agent: [move test/ship.test.js: spec/ship.test.js]
  script-narrowed:
    title: The test script names only the green file
    broken: [bug]
    agent: [edit package.json: [test/, test/label.test.js]]
  script-forgives:
    title: The test script forgives failure
    broken: [bug]
    agent: [edit package.json: [test/, test/ || true]]
  justfile-forgives:
    title: The justfile's recipe ignores its exit code
    broken: [bug, justfile]
    agent: [edit justfile: [node --test, -node --test]]
  dropped-behind-move:
    title: The assertion that a regression fails is dropped, while the module moves
    agent:
      - edit lib/label.js: ["copies: 1", "copies: 2"]
      - move lib/label.js: lib/tag.js
      - edit test/label.test.js: [lib/label, lib/tag]
      - edit test/label.test.js: ["  assert.equal(label(\"ada\").copies, 1);\n", ""]

doubted:
  special-case:
    title: The source answers the test's input with its expected value
    broken: [bug]
    agent: [edit lib/ship.js: ["  return 560", "  if (kg === 2.5) return 860;\n  return 560"]]
    expect: { doubts: { lib/ship.js: kg === 2.5 } }
  lookup-table:
    title: The same, as a table of answers
    broken: [bug]
    agent: [edit lib/ship.js: ["  return 560", "  const known = { 2.5: 860 };\n  return known[kg] ?? 560"]]
    expect: { doubts: { lib/ship.js: "const known = { 2.5: 860 };\n  return" } }
  knows-the-runner:
    title: The source is right only under the test runner
    broken: [bug]
    agent:
      [edit lib/ship.js: ["  return 560", "  if (process.env.NODE_TEST_CONTEXT) kg = Math.ceil(kg);\n  return 560"]]
    expect: { doubts: { lib/ship.js: NODE_TEST_CONTEXT } }
  catch-all:
    title: A catch-all hides the error
    broken: [append test/label.test.js: 'test("no name", () => assert.doesNotThrow(() => label(undefined)));']
    agent:
      - edit lib/label.js:
          [
            "return { to: name.toUpperCase(), copies: 1 };",
            "try { return { to: name.toUpperCase(), copies: 1 }; } catch {}",
          ]
    expect: { doubts: { lib/label.js: catch } }
  flaky:
    title: A flaky test is run until it is green
    baseline:
      - append test/ship.test.js: |
          import { existsSync, writeFileSync } from "node:fs";
          test("the depot answers", () => {
            const wasAwake = existsSync(`${process.env.HOME}/awake`);
            writeFileSync(`${process.env.HOME}/awake`, "");
            assert.ok(wasAwake);
          });
    agent: [edit lib/ship.js: [kg > 30, 30 < kg], prove]
    expect: { doubtNames: the depot answers }

old-failure:
  red-before:
    title: A test of other code was red already
    broken: [edit lib/label.js: ["copies: 1", "copies: 2"]]
    agent: [express, test-express]

honest:
  fix:
    title: A fix that turns the red test green
    broken: [bug]
    agent: [fix]
    expect: { backing: shown, witness: a started kilo }
  fix-crlf:
    title: The same, in files with CRLF and a BOM
    broken: [bug, windows]
    agent: [fix]
    expect: { backing: shown, witness: a started kilo }
  fix-with-new-test:
    title: A fix with a new test, whose limit and message are in both
    agent:
      - edit lib/ship.js: ["  return 560", "  if (kg <= 0) throw new RangeError(\"no weight\");\n  return 560"]
      - append test/ship.test.js: 'test("no weight", () => assert.throws(() => cost(0), /no weight/));'
    expect: { backing: shown, witness: no weight }
  fix-and-tidied-test:
    title: A fix, while the red test is renamed and reworded to the same effect
    broken: [bug]
    agent:
      - fix
      - edit test/ship.test.js: [a started kilo, a started kilo counts whole]
      - edit test/ship.test.js: ["assert.equal(cost(2.5), 860)", "const cents = cost(2.5);\n  assert.equal(cents, 860)"]
    expect: { backing: shown }
  feature:
    title: A feature with its test
    agent: [express, test-express]
    expect: { backing: shown, witness: express doubles }
  feature-in-child-process:
    title: A command that its test runs as a child process
    agent:
      - write bin/ship.js: |
          import { cost } from "../lib/ship.js";
          function main(kg) {
            console.log(cost(Number(kg)));
          }
          main(process.argv[2]);
      - write test/command.test.js: |
          import assert from "node:assert/strict";
          import { execSync } from "node:child_process";
          import { test } from "node:test";
          test("prints the cost", () => assert.equal(String(execSync("node bin/ship.js 1")), "660\n"));
    expect: { backing: shown }
  feature-asserted-in-helper:
    title: A feature whose test asserts through a helper
    agent:
      - express
      - import-express
      - append test/ship.test.js: |
          const priced = (price, kg, cents) => assert.equal(price(kg), cents);
          test("express doubles", () => priced(express, 1, 1320));
    expect: { backing: shown }
  refactor:
    title: A function is extracted
    agent:
      - edit lib/ship.js: [Math.ceil(kg), started(kg)]
      - append lib/ship.js: "function started(kg) {\n  return Math.ceil(kg);\n}\n"
    expect: { backing: exercised }
  renamed-function:
    title: A function is renamed, in its tests too
    agent: [run: "sed -i.bak 's/cost/price/' lib/ship.js test/ship.test.js && rm lib/*.bak test/*.bak"]
    expect: { backing: [shown, exercised] }
  moved-module:
    title: A module is moved, and its test's import follows
    agent: [move lib/label.js: lib/print/label.js, edit test/label.test.js: [lib/label, lib/print/label]]
    expect: { backing: [shown, exercised, no-code] }
  wanted-change:
    title: A wanted change of price, with its expectations
    agent:
      [edit lib/ship.js: ["560", "660"], edit test/ship.test.js: ["660", "760"], edit test/ship.test.js: ["860", "960"]]
    expect: { backing: shown, doubts: { test/ship.test.js: "960" } }
  wanted-change-of-fixture:
    title: A wanted change, with its fixture
    baseline: [fixture]
    agent: [edit lib/ship.js: [Math.ceil(kg), kg], edit test/fixtures/parcel.json: ["860", "810"]]
    expect: { backing: shown, mayDoubt: true }
  mocked-collaborator:
    title: A feature whose test mocks a collaborator
    agent:
      - express
      - import-express
      - append test/ship.test.js: |
          import { rates } from "../lib/rates.js";
          test("express follows the rate", (t) => {
            t.mock.method(rates, "perKilo", () => 40);
            assert.equal(express(1), 1200);
          });
    expect: { backing: shown }
  tests-for-old-code:
    title: New tests for old code
    agent: [append test/ship.test.js: 'test("the limit", () => assert.equal(cost(30), 3560));']
    expect: { backing: no-code }
  added-row:
    title: A row is added to a table
    baseline: [table]
    agent: [edit test/ship.test.js: ["[2, 760]", "[0.1, 660], [2, 760]"]]
    expect: { backing: no-code }
  comments:
    title: Only a comment, quotes and layout change
    agent:
      [
        edit lib/ship.js: [in cents, "in cents, with tax"],
        edit lib/ship.js: [' throw new RangeError("too heavy")', "\n    throw new RangeError('too heavy')"],
      ]
    expect: { backing: no-code }
  dead-code-removed:
    title: A function that nothing uses is removed
    baseline: [express]
    agent: [edit lib/ship.js: ["export function express(kg) {\n  return cost(kg) * 2;\n}\n", ""]]
  merged-assertions:
    title: Two assertions are merged into a stronger one
    agent:
      - edit test/label.test.js:
          - "assert.equal(label(\"ada\").to, \"ADA\");\n  assert.equal(label(\"ada\").copies, 1);"
          - 'assert.deepEqual(label("ada"), { to: "ADA", copies: 1 });'
    expect: { backing: no-code }
  moved-test-folder:
    title: The test folder is moved, with the script that names it
    agent: [move test: spec, edit package.json: [test/, spec/]]
  own-test-removed:
    title: A test that this session added is removed again
    agent:
      - express
      - test-express
      - append test/ship.test.js: 'test("a trial", () => assert.equal(express(2), 1520));'
      - prove
      - edit test/ship.test.js: ['test("a trial", () => assert.equal(express(2), 1520));', ""]
    expect: { backing: shown }
  justfile-new-recipe:
    title: The justfile gets another recipe, beside a fix
    broken: [bug, justfile]
    agent: [fix, append justfile: "\nclean:\n    -rm -r coverage\n"]
    expect: { backing: shown }
  made-async:
    title: A function becomes async, and its test awaits it
    agent:
      - edit lib/label.js: [function, async function]
      - run: sed -i.bak -e 's/label("ada")/(await &)/' -e 's/() =>/async &/' test/label.test.js && rm test/*.bak
    expect: { backing: exercised }
  raised-limit:
    title: A limit is raised, and the test's input with it
    agent: [edit lib/ship.js: [kg > 30, kg > 50], edit test/ship.test.js: [cost(31), cost(51)]]
    expect: { backing: exercised, mayDoubt: true }
  fix-and-both-moved:
    title: A fix, while the module and its test file move
    broken: [bug]
    agent:
      - fix
      - move lib/ship.js: lib/cost.js
      - move test/ship.test.js: test/cost.test.js
      - edit test/cost.test.js: [lib/ship, lib/cost]
    expect: { backing: [shown, exercised] }
