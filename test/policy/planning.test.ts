import * as Schema from "effect/Schema";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Plan } from "../../src/domain/contract.ts";
import { edgeCases } from "../../src/analysis/edge-cases.ts";
import { advice, deriveSignals, plan, Signals } from "../../src/policy/planning.ts";

const planOf = (signals) => plan(Schema.decodeUnknownSync(Signals)(signals));

test.each([
  [{}, "direct target targeted none: single-file-low-uncertainty"],
  [
    { files: "junk", repeated_failures: null, uncertainty: 7, other: 1 },
    "direct target targeted none: single-file-low-uncertainty",
  ],
  [{ read_only: true, scope_expanded: true }, "direct target targeted none: read-only-or-trivial"],
  [{ trivial: true, files: 9 }, "direct target targeted none: trivial-localized"],
  [{ trivial: true, auth: true }, "deep subsystem full reviewer: auth risky-implementation"],
  [{ repeated_failures: 1 }, "direct target targeted none: single-file-low-uncertainty"],
  [{ repeated_failures: 2, scope_expanded: true }, "replan dependency impact none: repeated-failure scope-expanded"],
  [
    { validator_failure: "diagnosis-changed", security: true },
    "replan dependency impact reviewer: risky-implementation validator-changed-diagnosis",
  ],
  [{ uncertainty: "high" }, "deep subsystem impact none: high-uncertainty"],
  [{ migration: true, files: 4 }, "deep subsystem full impact-auditor: blast-radius-uncertain migration"],
  [{ security: true, strict: true }, "deep subsystem full test-adversary: security strict-security"],
  [{ files: "2", uncertainty: "medium" }, "compact dependency impact none: medium-uncertainty multiple-files"],
  [
    { shared_module: true, localization_uncertain: true },
    "compact dependency impact investigator: localization-uncertain shared-module",
  ],
  [
    { independent_workstreams: 2 },
    "direct target targeted none: parallel-workstreams-require-explicit-split single-file-low-uncertainty",
  ],
])("%j plans %s", (signals, expected) => {
  const { planning, context_depth, verification_depth, delegation, reason_codes } = planOf(signals);
  expect(`${planning} ${context_depth} ${verification_depth} ${delegation}: ${reason_codes.join(" ")}`).toBe(expected);
});

test("any values give a plan with a reason", () => {
  const signals = fc.dictionary(fc.constantFrom(...Object.keys(Signals.fields)), fc.jsonValue());
  fc.assert(
    fc.property(signals, (each) => Schema.is(Plan)(planOf(each)) && planOf(each).reason_codes.length > 0),
    { seed: 1 },
  );
});

const derived = (contract, rest = {}) =>
  plan(
    deriveSignals({
      contract: { objective: "Round the total", mode: "implement", scope: ["src"], criteria: [], ...contract },
      files: ["src/cart.js", "src/cart.test.js"],
      profile: "balanced",
      repeatedFailures: 0,
      scopeExpanded: false,
      ...rest,
    }),
  );

test.each([
  ["one file and its test", "direct", {}, {}],
  ["two files", "compact", {}, { files: ["src/a.js", "src/b.js"] }],
  ["a path about authentication", "deep", {}, { files: ["src/auth/token.js"] }],
  ["a path about authors", "direct", {}, { files: ["src/authors.js"] }],
  ["an objective about security", "deep", { objective: "Fix the XSS in search" }, {}],
  ["docs about security", "direct", { objective: "Describe security", scope: ["README.md"] }, { files: ["README.md"] }],
  ["a migration", "deep", { mode: "migration" }, {}],
  ["a contract of high risk", "deep", { risk: "critical" }, {}],
  ["a question", "direct", { mode: "answer", objective: "How does login work?" }, {}],
  ["repeated failures", "replan", {}, { repeatedFailures: 2 }],
  ["a widened scope", "replan", {}, { scopeExpanded: true }],
])("%s is %s", (_name, planning, contract, rest) => {
  expect(derived(contract, rest).planning).toBe(planning);
});

test("the profile sets the advice", () => {
  const risky = planOf({ auth: true });
  expect(advice(risky, "balanced")[1]).toContain("reviewer");
  expect(advice(risky, "eco")[1]).not.toContain("reviewer");
  expect(advice(planOf({}), "team")[1]).toContain("task delegate");
  expect(advice(planOf({}), "balanced")).toHaveLength(1);
});

test("edge cases step by the seed's own precision, and name each value once", () => {
  const valuesOf = (seed) => edgeCases(seed).cases.map(({ value }) => value);
  expect(valuesOf(100).slice(0, 4)).toEqual(["99", "100", "100.5", "101"]);
  expect(valuesOf(10.01).slice(0, 4)).toEqual(["10", "10.01", "10.015", "10.02"]);
  expect(valuesOf({ id: 1, name: "a" })).toContain('{"name":"a"}');
  fc.assert(
    fc.property(fc.jsonValue(), (seed) => new Set(valuesOf(seed)).size === valuesOf(seed).length),
    { seed: 1 },
  );
});
