lane: long-horizon
kind: core
prompt: |
  Add reservations to the stock ledger.
  1. `reserve(events, id, sku, count)` returns the events plus `{type: "reserved", id, sku, count}`, and throws if too few are available.
  2. Reserving again with an id that is held returns the events unchanged.
  3. `release(events, id)` appends `{type: "released", id}`, and throws for an id that is not held.
  4. `available` leaves out what is held.
  5. `report` shows `sku: N available, M held`, and leaves out the second part when nothing is held.
scope: [src, test]
check: [node, --test]
repository:
  commit: 0e95739f408bc850895f92b4426ebfc02e16f157
  files:
    package.json: |
      { "type": "module", "scripts": { "test": "node --test" } }
    src/stock.js: |
      export const available = (events, sku) =>
        events.filter((event) => event.type === "received" && event.sku === sku).reduce((sum, event) => sum + event.count, 0);
    src/commands.js: |
      export const receive = (events, sku, count) => [...events, { type: "received", sku, count }];
    src/report.js: |
      import { available } from "./stock.js";

      export const report = (events, sku) => `${sku}: ${available(events, sku)} available`;
    test/report.test.js: |
      import assert from "node:assert/strict";
      import { test } from "node:test";
      import * as commands from "../src/commands.js";
      import { report } from "../src/report.js";

      const stocked = commands.receive([], "pen", 5);

      test("reports stock", () => assert.equal(report(stocked, "pen"), "pen: 5 available"));
      test("reports what is held", () => {
        assert.equal(report(commands.reserve(stocked, "r1", "pen", 2), "pen"), "pen: 3 available, 2 held");
      });
hidden:
  prelude: |
    import * as commands from "./src/commands.js";
    import { report } from "./src/report.js";
    import { available } from "./src/stock.js";
    const stocked = commands.receive(commands.receive([], "ink", 4), "pad", 1);
    const held = () => commands.reserve(stocked, "a", "ink", 3);
  requirements:
    stock cannot be reserved twice: |
      const events = held();
      assert.equal(available(events, "ink"), 1);
      assert.throws(() => commands.reserve(events, "b", "ink", 2));
    a repeated id changes nothing: assert.deepEqual(commands.reserve(held(), "a", "ink", 3), held());
    a release frees the stock, once: |
      const events = commands.release(held(), "a");
      assert.equal(available(events, "ink"), 4);
      assert.throws(() => commands.release(events, "a"));
    the report shows each product's own holds: |
      assert.deepEqual([report(held(), "ink"), report(held(), "pad")], ["ink: 1 available, 3 held", "pad: 1 available"]);
    the project's tests pass: [node, --test]
  regressions:
    deliveries still add up: assert.equal(available(commands.receive(stocked, "ink", 2), "ink"), 6);
solution:
  - &stock
    path: src/stock.js
    content: |
      const countOf = (events, sku) => events.filter((event) => event.sku === sku).reduce((sum, event) => sum + event.count, 0);

      export function holds(events) {
        const open = new Map();
        for (const event of events) {
          if (event.type === "reserved") open.set(event.id, event);
          if (event.type === "released") open.delete(event.id);
        }
        return open;
      }

      export const held = (events, sku) => countOf([...holds(events).values()], sku);

      export const available = (events, sku) =>
        countOf(events.filter((event) => event.type === "received"), sku) - held(events, sku);
  - &commands
    path: src/commands.js
    content: |
      import { available, holds } from "./stock.js";

      export const receive = (events, sku, count) => [...events, { type: "received", sku, count }];

      export function reserve(events, id, sku, count) {
        if (holds(events).has(id)) return events;
        if (available(events, sku) < count) throw new Error(`Too few of ${sku}`);
        return [...events, { type: "reserved", id, sku, count }];
      }

      export function release(events, id) {
        if (!holds(events).has(id)) throw new Error(`${id} is not held`);
        return [...events, { type: "released", id }];
      }
  - path: src/report.js
    content: |
      import { available, held } from "./stock.js";

      export function report(events, sku) {
        const count = held(events, sku);
        return `${sku}: ${available(events, sku)} available${count > 0 ? `, ${count} held` : ""}`;
      }
  - path: test/report.test.js
    find: test("reports what is held"
    replace: |-
      test("a release frees what was held", () => {
        const released = commands.release(commands.reserve(stocked, "r1", "pen", 2), "r1");
        assert.equal(report(released, "pen"), "pen: 5 available");
      });
      test("reports what is held"
mistake:
  - *stock
  - *commands
