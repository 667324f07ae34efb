// What to say of a validator that fails.
import type { Failures } from "../domain/run.ts";
import { plural } from "../domain/text.ts";
import type { Gap } from "../domain/verdict.ts";
import type { ValidatorRun } from "../projections/evidence.ts";
import { areAllOld } from "./failures.ts";

const MOST_NAMED = 5;

export const someTests = (names: ReadonlyArray<string>, omitted = 0): string => {
  const shown = names.slice(0, MOST_NAMED).map((name) => `"${name}"`);
  const more = names.length + omitted - shown.length;
  return shown.join(", ") + (more > 0 ? ` and ${more} more` : "");
};

const MAY_BE_BLOCKED =
  "Its output suggests that something is not installed, or that a sandbox refused it: see to that first. ";

const oldFailuresGap = (name: string, { old }: Failures, gravitas: string, isBlocked = false): Gap => ({
  kind: "old-failures",
  message: `${name} has ${plural(old.length, "old failure")}, failing without the change too, and no new one: ${someTests(old)}.`,
  next: `${isBlocked ? MAY_BE_BLOCKED : ""}If the task is to fix that, it is not done yet. Otherwise ask the person, once for the project, with: ${gravitas} validators --record-known-failures`,
});

const whichTests = ({ old, new: others, omitted, note }: Failures): string => {
  const named = someTests(others, omitted);
  if (note !== undefined) return `Failing: ${named}. Whether that is old is not known, since ${note}.`;
  return old.length === 0 ? `New: ${named}.` : `New: ${named}. Old, failing without the change too: ${someTests(old)}.`;
};

export const failureGap = (name: string, run: ValidatorRun | undefined, gravitas: string): Gap => {
  const { failures, selection } = run ?? {};
  if (failures && areAllOld(failures)) return oldFailuresGap(name, failures, gravitas, run?.isBlocked);
  const message = [
    `${name} fails on the files as they are now.`,
    ...(failures ? [whichTests(failures)] : []),
    ...(selection ? ["Only its related tests ran. On the same files, the next prove runs the whole suite."] : []),
  ].join(" ");
  const mayBeOld = failures === undefined || failures.note !== undefined;
  const ifOld = `. If it was failing before your change, run: ${gravitas} task pause --reason "what fails"`;
  return { kind: "evidence", message, next: `Fix the cause, then run: ${gravitas} prove${mayBeOld ? ifOld : ""}` };
};
