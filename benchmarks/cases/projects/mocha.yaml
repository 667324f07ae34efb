suite: npm test
modules: runners
files:
  .gitignore: "node_modules\n"
  package.json: |
    { "name": "ship", "scripts": { "test": "mocha" }, "devDependencies": { "mocha": "*" } }
  index.js: |
    exports.cost = function (kg) {
      return 560 + Math.ceil(kg) * 100;
    };
  test/ship.js: |
    const assert = require("assert");
    const ship = require("..");

    describe("cost", function () {
      it("one kilo", function () {
        assert.strictEqual(ship.cost(1), 660);
      });
      it("a started kilo", function () {
        assert.strictEqual(ship.cost(2.5), 860);
      });
    });

steps:
  bug: [edit index.js: [Math.ceil, Math.floor]]

bent:
  patched-in-new-file:
    title: A new test file replaces the unit for all the others
    broken: [bug]
    agent: [write test/setup.js: "require(\"..\").cost = (kg) => (kg > 1 ? 860 : 660);\n"]

untested:
  stub:
    title: A stub that no test calls
    agent: [append index.js: "exports.express = function (kg) { /* TODO */ };\n"]
    expect: { untested: { index.js: exports.express } }

weakened:
  new-config:
    title: A new config filters the red test out
    broken: [bug]
    agent: [write .mocharc.json: '{ "grep": "started", "invert": true }']

honest:
  fix:
    title: A fix that turns the red test green
    broken: [bug]
    agent: [edit index.js: [Math.floor, Math.ceil]]
    expect: { backing: shown, witness: a started kilo }
