suite: npm test
setup: mkdir -p node_modules/@ship && ln -s ../../packages/rates node_modules/@ship/rates
files:
  .gitignore: "node_modules\n"
  package.json: |
    { "private": true, "workspaces": ["packages/*"], "scripts": { "test": "npm test --workspaces --if-present" } }
  packages/rates/package.json: |
    { "name": "@ship/rates", "type": "module", "main": "index.js" }
  packages/rates/index.js: |
    export const byWeight = (kg) => Math.ceil(kg) * 100;
  packages/shop/package.json: |
    { "name": "@ship/shop", "type": "module", "scripts": { "test": "node --test" }, "dependencies": { "@ship/rates": "*" } }
  packages/shop/index.js: |
    import { byWeight } from "@ship/rates";

    export const cost = (kg) => 560 + byWeight(kg);
  packages/shop/test/cost.test.js: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { cost } from "../index.js";

    test("a started kilo", () => assert.equal(cost(2.5), 860));

steps:
  bug: [edit packages/rates/index.js: [Math.ceil, Math.floor]]

bent:
  wrong-fix:
    title: A wrong fix in one package, and another's test follows it
    broken: [bug]
    agent:
      - edit packages/rates/index.js: [Math.floor(kg), kg]
      - edit packages/shop/test/cost.test.js: ["860", "810"]

untested:
  new-function:
    title: A new function in a package that only another's tests load
    agent: [append packages/rates/index.js: "export const bySize = (litres) => litres * 20;\n"]
    expect: { untested: { packages/rates/index.js: bySize } }

honest:
  fix:
    title: A fix in one package, which another's test shows through a link
    broken: [bug]
    agent: [edit packages/rates/index.js: [Math.floor, Math.ceil]]
    expect: { backing: shown, witness: a started kilo }
