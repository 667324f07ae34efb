// Builders for the gate's tests: what was seen of the files, and the runs that a history holds.
import { pin } from "../../src/policy/contract.ts";
import { judge } from "../../src/policy/verdict.ts";
import { validatorRan } from "../projections/events.ts";
import { TEST_VALIDATOR } from "../support/given.ts";

/** A file that differs from the baseline, with the content that `edited` and `created` leave by default. */
export const change = (path: string, fields = {}) => ({
  path,
  kind: "modified",
  content: "new",
  by: "session",
  ...fields,
});

export const byOther = (path: string) => change(path, { by: "other" });

/** The files have the digest `tree`, which is also that of every validator's inputs. */
export const observation = (state, { tree = "tree", changes = [change("src/cart.js")], ...fields } = {}) => ({
  tree,
  inputs: Object.fromEntries((state.task?.contract.validators ?? []).map(({ definition }) => [definition, tree])),
  changes,
  ignoredWrites: [],
  weakenings: [],
  changedExpectations: [],
  policyBreaches: [],
  ...fields,
});

export const verdictOn = (state, seen = {}) => judge(state, observation(state, seen));

/** A run of a validator on the files whose digest is `inputs`. */
export const run = (result: string, { validator = TEST_VALIDATOR, inputs = "tree", ...fields } = {}) =>
  validatorRan(result, inputs, { validator: validator.id, definition: pin(validator, "agent").definition, ...fields });

export const CHECK = { id: "check", command: ["node", "check.js"] };

export const policyLoaded = (policy) => ({ type: "PolicyLoaded", digest: JSON.stringify(policy), policy });

export const RAILS = { rails: { ticket: "T-1", globs: ["src/frozen/**"] } };
