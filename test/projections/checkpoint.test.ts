import * as Schema from "effect/Schema";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Event } from "../../src/domain/event.ts";
import { EVENT_KINDS } from "../../src/domain/event-kinds.ts";
import { checkpointIn, checkpointText } from "../../src/ledger/checkpoint.ts";
import { START } from "../../src/ledger/scan.ts";
import { evolve, initialState, State } from "../../src/projections/state.ts";
import { allowed, edited, given, script, taskStarted } from "../support/given.ts";
import { histories } from "./histories.ts";

const SEEDED = { seed: 1, numRuns: 80 };

const saved = (state) => checkpointText({ folded: { position: START, state }, digest: "digest" }, "build");

const reloaded = (state) => checkpointIn(saved(state), "build").folded.state;

/** Two HashMaps with the same entries need not be alike inside. */
const asData = (state) => JSON.parse(JSON.stringify(state));

test("the random histories are valid, and hold every kind of event that a fold takes", () => {
  const events = fc.sample(histories, SEEDED).flat();
  expect(events.filter((event) => !Schema.is(Event)(event))).toEqual([]);
  const folded = Object.keys(EVENT_KINDS).filter((type) => EVENT_KINDS[type].folds.length > 0);
  expect(new Set(events.map(({ type }) => type))).toEqual(new Set(folded));
});

test("any folded state comes back from a checkpoint as it was", () => {
  const property = fc.property(histories, (events) => {
    const state = events.reduce(evolve, initialState);
    expect(asData(reloaded(state))).toEqual(asData(state));
    expect(Schema.is(State)(reloaded(state))).toBe(true);
  });
  fc.assert(property, SEEDED);
});

test("folding on from a checkpoint gives what folding from the start does", () => {
  const property = fc.property(histories, fc.nat(), (events, cut) => {
    const at = cut % (events.length + 1);
    const resumed = reloaded(events.slice(0, at).reduce(evolve, initialState));
    expect(asData(events.slice(at).reduce(evolve, resumed))).toEqual(asData(events.reduce(evolve, initialState)));
  });
  fc.assert(property, SEEDED);
});

const text = saved(given(taskStarted(), edited("a", "old", "1"), allowed(script())));

test("a checkpoint is of use only to the build that wrote it", () => {
  expect(checkpointIn(text, "build")).toMatchObject({ digest: "digest", folded: { position: START } });
  expect(checkpointIn(text, "other")).toBeUndefined();
});

test.each([
  ["nothing in it", ""],
  ["its end cut off", text.slice(0, -20)],
  ["other JSON in it", '{"build":"build"}'],
  ["a fold missing", text.replace('"retries"', '"other"')],
  ["a field of the wrong type", text.replace('"engaged":true', '"engaged":"yes"')],
  ["a wrong value in a map", text.replace('["old","1"]', "[1]")],
  ["a time that is no number", saved(given(taskStarted({}, { at: "some day" })))],
])("a checkpoint with %s is ignored", (_, damaged) => {
  expect(checkpointIn(damaged, "build")).toBeUndefined();
});
