import * as Effect from "effect/Effect";
import { expect, test } from "vitest";
import { readContractFile } from "../../src/project/contract-file.ts";
import { runSync } from "../support/platform.ts";
import { project } from "../support/project.ts";

function reading(contract) {
  const workspace = project({}, { git: false });
  workspace.write(
    "contract.json",
    typeof contract === "string" || Buffer.isBuffer(contract) ? contract : JSON.stringify(contract),
  );
  return readContractFile(workspace.path("contract.json"));
}
const read = (contract) => runSync(reading(contract));
const refusal = (contract) => runSync(Effect.flip(reading(contract))).message;

const check = (id, rest = {}) => ({ id, command: ["npm", "run", id], ...rest });

test("takes bare-string criteria, a mode alias, and a validator that is linked to nothing", () => {
  expect(
    read({ mode: " Plan-Only", objective: "Plan", acceptance_criteria: ["One", "Two"], validators: [check("unit")] }),
  ).toEqual({
    objective: "Plan",
    mode: "plan",
    scope: [],
    criteria: [
      { id: "AC1", statement: "One", validators: ["unit"] },
      { id: "AC2", statement: "Two", validators: ["unit"] },
    ],
    checks: [check("unit", { required: true })],
  });
});

test("joins links from both sides, and keeps reproducers, risk and blocked criteria", () => {
  const request = read({
    task_id: "rounding",
    mode: "debug",
    objective: "Round totals",
    acceptance_criteria: [
      { id: "AC-001", statement: "Rounds", validators: ["VAL-001"] },
      { id: "AC-002", statement: "Prints", status: "BLOCKED", reason: "No printer" },
    ],
    allowed_write_scope: ["src/"],
    forbidden_scope: ["src/vendor"],
    risk_level: "critical",
    budget_profile: "eco",
    policy: { uncertainty: "low" },
    validators: [check("VAL-001"), check("VAL-002", { criterion_ids: ["AC-001"] })],
    required_validators: ["VAL-001", "npm run VAL-002"],
    reproducers: [{ id: "half", command: ["node", "half.js"], criterion_ids: ["AC-001"] }],
  });
  expect(request).toMatchObject({
    scope: ["src/"],
    forbidden: ["src/vendor"],
    risk: "critical",
    criteria: [{ validators: ["VAL-001", "VAL-002"] }, { validators: [], blocked: "No printer" }],
    reproducers: [{ id: "half", command: ["node", "half.js"], criteria: ["AC-001"] }],
  });
});

test("a required validator that the contract does not declare becomes a check of its own", () => {
  expect(read({ objective: "Fix", required_validators: ["npm run 'type check'"] }).checks).toEqual([
    { id: "required-1", command: ["npm", "run", "type check"], required: true },
  ]);
});

test("reads a contract as Windows saves it", () => {
  expect(read(Buffer.from('\uFEFF{\r\n"objective": "Größe",\r\n}', "utf16le")).objective).toBe("Größe");
});

test.each([
  ["objective", { objective: " " }],
  ["objective", { objective: undefined }],
  ["mode", { mode: "yolo" }],
  ["allowed_write_scope", { allowed_write_scope: "src" }],
  ["statement", { acceptance_criteria: [{ id: "A" }] }],
  ["command", { validators: [{ id: "a", command: "npm test" }] }],
  ['validators uses the id "a" twice', { validators: [check("a"), check("a")] }],
  ['acceptance_criteria uses the id "AC1" twice', { acceptance_criteria: ["One", { id: "AC1", statement: "Two" }] }],
  ["validators[0].criterion_ids", { validators: [check("a", { criterion_ids: ["AC9"] })] }],
  ["required_validators[0]", { required_validators: ["VAL-009"] }],
])("a malformed contract names %s", (field, fields) => {
  expect(refusal({ objective: "Fix", ...fields })).toContain(field);
});

test("broken JSON names the line", () => {
  expect(refusal('{\n"objective" "Fix"}')).toMatch(/contract\.json:2 /);
});
