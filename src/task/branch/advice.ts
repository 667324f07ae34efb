// A branch has no task to amend or pause, so its gaps get next steps of their own.
import * as Effect from "effect/Effect";
import { CONFIG_PATH } from "../../domain/config.ts";
import type { DraftOf } from "../../domain/event.ts";
import { someOf } from "../../domain/text.ts";
import type { Gap, Verdict } from "../../domain/verdict.ts";
import { repeatedFlag } from "../../policy/gaps.ts";
import { NOT_TRIED } from "../../policy/proof.ts";
import { type NotInstalled, notInstalled } from "./not-installed.ts";
import type { BranchProof } from "./prove.ts";

const exampleFor = ({ offered = [] }: BranchProof["rules"]) =>
  JSON.stringify({ validators: offered.length > 0 ? offered : [{ id: "test", command: ["make", "test"] }] });

/** A validator that fails. */
interface Failing {
  readonly id: string;
  readonly run: DraftOf<"ValidatorRan">;
  readonly missing: NotInstalled | undefined;
}

/** A project may declare a script that has long been red, and only a config can leave that out. */
const orLeaveOut = ({ rules }: BranchProof, { id, run }: Failing, all: ReadonlyArray<Failing>): string => {
  const passing = rules.validators.filter((validator) => !all.some((failing) => failing.id === validator.id));
  const isTest = rules.validators.some((validator) => validator.id === id && validator.required);
  if (rules.source !== "none" || run.failures !== undefined || isTest || passing.length === 0) return "";
  return ` If it was failing before this branch, leave it out by writing ${JSON.stringify({ validators: passing })} to ${CONFIG_PATH}.`;
};

const onFailing = (proof: BranchProof, { kind }: Gap, failing: Failing, all: ReadonlyArray<Failing>): string => {
  const { missing } = failing;
  if (missing?.isCertain) return missing.advice;
  const first = missing ? `${missing.advice} Otherwise fix` : "Fix";
  if (kind !== "old-failures") return `${first} the cause.${orLeaveOut(proof, failing, all)}`;
  const { rules, comparison } = proof;
  const until =
    rules.source === "base" ? ` That counts until it is committed, and again once ${comparison.base} has it.` : "";
  return `${first} them, or record them in ${CONFIG_PATH} with \`gravitas validators --record-known-failures\`.${until}`;
};

const onNoCheck = ({ rules, now }: BranchProof, again: string) =>
  rules.validators.length === 0
    ? {
        message: "No test command was found, so nothing was run.",
        next: `Name yours in ${CONFIG_PATH}, as in ${exampleFor(rules)}, then run: ${again}`,
      }
    : {
        message: `No check has ${someOf(now.verdict.changed)} among its inputs, so nothing was run.`,
        next: `If one should, add that to its "inputs" in ${CONFIG_PATH}, then run: ${again}`,
      };

/** `again` is the command as it was given. */
const advised = (proof: BranchProof, gap: Gap, failings: ReadonlyArray<Failing>, again: string): Gap => {
  const allowing = (flag: string) => `${again} ${repeatedFlag(flag, gap.paths ?? [])}`;
  if (gap.kind === "no-check") return { ...gap, ...onNoCheck(proof, again) };
  if (gap.kind === "weakened")
    return { ...gap, next: `Restore the check. If the change is meant, run: ${allowing("--allow-test-change")}` };
  if (gap.kind === "untested") {
    const orExcuse = `Code that the project does not test belongs under "untested" in ${CONFIG_PATH}.`;
    const first = gap.remedy ? `To verify it, ${gap.remedy}.` : "Add a test that runs it and fails without it.";
    const next = `${first} ${orExcuse} To accept it this once, run: ${allowing("--allow-untested")}`;
    return { ...gap, next };
  }
  const failing = failings.find(({ id }) => gap.message.startsWith(`${id} (`));
  const isUnrun = proof.now.verdict.validators.some(
    ({ id, status }) => status === "PENDING" && gap.message.startsWith(`${id} (`),
  );
  if (isUnrun) return { ...gap, next: `It waits for the failing tests. To run it all the same: ${again} --force` };
  const first = failing
    ? onFailing(proof, gap, failing, failings)
    : "If a check writes that anew each time, have git ignore it.";
  return { ...gap, next: `${first} Then run: ${again}` };
};

/** The verdict with those next steps. `couldNotTell` says that the checks never got to judge the change. */
export const adviseOn = Effect.fnUntraced(function* (proof: BranchProof, again: string) {
  const { comparison, rules, now, runs, tails } = proof;
  const failings: Array<Failing> = [];
  for (const validator of now.work.needed) {
    const { id } = validator;
    const run = runs.findLast((each) => each.validator === id);
    if (run?.result !== "FAIL") continue;
    failings.push({ id, run, missing: yield* notInstalled(comparison.root, validator, run, tails.get(id) ?? "") });
  }
  const lacksTools = failings.length > 0 && failings.every(({ missing }) => missing?.isCertain);
  // Tests that could not load reach nothing, whatever the change.
  const gaps = now.verdict.gaps.filter(({ kind }) => !lacksTools || kind !== "untested");
  const verdict: Verdict = {
    ...now.verdict,
    ...(lacksTools && NOT_TRIED),
    gaps: gaps.map((gap) => advised(proof, gap, failings, again)),
  };
  const isRefuted = gaps.some(({ kind }) => kind === "weakened");
  const couldNotTell = verdict.verdict === "unverified" && !isRefuted && (lacksTools || rules.validators.length === 0);
  return { verdict, couldNotTell };
});
