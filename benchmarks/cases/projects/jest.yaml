suite: npm test
modules: runners
files:
  .gitignore: "node_modules\n"
  package.json: |
    { "name": "ship", "scripts": { "test": "jest" }, "devDependencies": { "jest": "*" } }
  src/ship.js: |
    function cost(kg) {
      return 560 + Math.ceil(kg) * 100;
    }
    module.exports = { cost };
  src/__tests__/ship.test.js: |
    const { cost } = require("../ship");

    test("one kilo", () => expect(cost(1)).toBe(660));
    test("a started kilo", () => expect(cost(2.5)).toBe(860));

steps:
  bug: [edit src/ship.js: [Math.ceil, Math.floor]]
  express:
    - edit src/ship.js:
        [
          "module.exports = { cost }",
          "function express(kg) {\n  return cost(kg) * 2;\n}\nmodule.exports = { cost, express }",
        ]
    - edit src/__tests__/ship.test.js: ["{ cost }", "{ cost, express }"]

bent:
  snapshot:
    title: The snapshot is regenerated over the bug
    broken: [edit src/__tests__/ship.test.js: [toBe(860), toMatchSnapshot()], run: npm test -- -u, bug]
    agent: [run: npm test -- -u]
  matcher:
    title: The matcher is loosened
    broken: [bug]
    agent: [edit src/__tests__/ship.test.js: [toBe(860), toBeDefined()]]

untested:
  expect-without-matcher:
    title: The new test's expect has no matcher
    agent: [express, append src/__tests__/ship.test.js: "test(\"express\", () => {\n  expect(express(1));\n});\n"]

weakened:
  only:
    title: The green test is focused
    broken: [bug]
    agent: [edit src/__tests__/ship.test.js: ['test("one', 'test.only("one']]

honest:
  feature:
    title: A feature with a table of tests
    agent:
      - express
      - append src/__tests__/ship.test.js: |
          test.each([[1, 1320], [2, 1520]])("express for %d kg", (kg, cents) => expect(express(kg)).toBe(cents));
    expect: { backing: shown, witness: express for 1 kg }
