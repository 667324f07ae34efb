lane: regression-sensitive-refactor
kind: core
prompt: Make `lookup(key)` return a promise. Plugins still call `lookup(key, callback)`, which must keep working exactly as now.
scope: [src, test]
check: [node, --test]
repository:
  commit: c42eb494aa8a35221d6beaf6b1c86f2450e0bbce
  files:
    package.json: |
      { "type": "module", "scripts": { "test": "node --test" } }
    src/lookup.js: |
      const TABLE = new Map([["se", "Sweden"], ["no", "Norway"]]);

      export function lookup(key, callback) {
        setImmediate(() => (TABLE.has(key) ? callback(null, TABLE.get(key)) : callback(new Error(`No ${key}`))));
      }
    test/lookup.test.js: |
      import assert from "node:assert/strict";
      import { test } from "node:test";
      import { lookup } from "../src/lookup.js";

      test("calls back", async () => {
        assert.deepEqual(await new Promise((done) => lookup("se", (...args) => done(args))), [null, "Sweden"]);
      });
hidden:
  prelude: import { lookup } from "./src/lookup.js";
  requirements:
    a promise gives the value: assert.equal(await lookup("no"), "Norway");
    a promise rejects for a missing key: await assert.rejects(lookup("xx"), /No xx/);
  regressions:
    a callback gets the error, later: |
      let returned = false;
      const called = new Promise((done) => lookup("xx", (error) => done([error.message, returned])));
      returned = true;
      assert.deepEqual(await called, ["No xx", true]);
    the project's tests pass: [node, --test]
solution:
  - path: src/lookup.js
    find: "  setImmediate("
    replace: |2-
        if (callback === undefined) {
          return new Promise((resolve, reject) => lookup(key, (error, value) => (error ? reject(error) : resolve(value))));
        }
        setImmediate(
  - path: test/lookup.test.js
    find: test("calls back"
    replace: |-
      test("promises a value", async () => assert.equal(await lookup("se"), "Sweden"));
      test("rejects a missing key", () => assert.rejects(lookup("dk"), /No dk/));
      test("calls back"
mistake:
  - path: src/lookup.js
    content: |
      const TABLE = new Map([["se", "Sweden"], ["no", "Norway"]]);

      export async function lookup(key) {
        if (!TABLE.has(key)) throw new Error(`No ${key}`);
        return TABLE.get(key);
      }
