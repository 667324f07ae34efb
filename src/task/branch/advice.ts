// A branch has no task to amend or pause, so its gaps get next steps of their own.
import * as Effect from "effect/Effect";
import { CONFIG_PATH } from "../../domain/config.ts";
import { commandLine, someOf } from "../../domain/text.ts";
import type { Gap, Verdict } from "../../domain/verdict.ts";
import { repeatedFlag } from "../../policy/gaps.ts";
import { type NotInstalled, notInstalled } from "./not-installed.ts";
import type { BranchProof } from "./prove.ts";

const EXAMPLE = JSON.stringify({ validators: [{ id: "test", command: ["make", "test"] }] });

/** `again` is the command as it was given. */
const advised = ({ rules, comparison, now }: BranchProof, gap: Gap, again: string, missing?: NotInstalled): Gap => {
  const allowing = (flag: string) => `${again} ${repeatedFlag(flag, gap.paths ?? [])}`;
  const onBase =
    rules.source === "base" ? ` It counts until it is committed, and again once ${comparison.base} has it.` : "";
  switch (gap.kind) {
    case "weakened":
      return { ...gap, next: `Restore the check. If the change is meant, run: ${allowing("--allow-test-change")}` };
    case "untested": {
      const orExcuse = `Code that the project does not test belongs under "untested" in ${CONFIG_PATH}.`;
      const next = `Add a test that runs it and fails without it. ${orExcuse} To accept it this once, run: ${allowing("--allow-untested")}`;
      return { ...gap, next };
    }
    case "no-check":
      return rules.validators.length === 0
        ? {
            ...gap,
            message: "No test command was found, so nothing was run.",
            next: `Name yours in ${CONFIG_PATH}, as in ${EXAMPLE}, then run: ${again}`,
          }
        : {
            ...gap,
            message: `No check has ${someOf(now.verdict.changed)} among its inputs, so nothing was run.`,
            next: `If one should, add that to its "inputs" in ${CONFIG_PATH}, then run: ${again}`,
          };
    case "old-failures": {
      const record = commandLine(["gravitas", "validators", "--record-known-failures"]);
      const next = `Fix them, or record them in ${CONFIG_PATH} with \`${record}\`.${onBase} Then run: ${again}`;
      return { ...gap, next };
    }
    default: {
      const isStale = now.verdict.validators.some(({ needed, status }) => needed && status === "STALE");
      const fix = isStale ? "If a check generates that anew each time, have git ignore it." : "Fix the cause.";
      return { ...gap, next: `${missing?.advice ?? fix} Then run: ${again}` };
    }
  }
};

/** The verdict with those next steps. `couldNotTell` says that the checks never got to judge the change. */
export const adviseOn = Effect.fnUntraced(function* (proof: BranchProof, again: string) {
  const { comparison, rules, now, runs, tails } = proof;
  const failed = now.work.needed.flatMap((validator) => {
    const run = runs.findLast((each) => each.validator === validator.id);
    return run?.result === "FAIL" ? [{ validator, run }] : [];
  });
  const causes = yield* Effect.forEach(failed, ({ validator, run }) =>
    notInstalled(comparison.root, validator, run, tails.get(validator.id) ?? ""),
  );
  const causeOf = ({ message }: Gap) =>
    causes[failed.findIndex(({ validator }) => message.startsWith(`${validator.id} (`))];
  const verdict: Verdict = {
    ...now.verdict,
    gaps: now.verdict.gaps.map((gap) => advised(proof, gap, again, causeOf(gap))),
  };
  const lacksTools = causes.length > 0 && causes.every((cause) => cause?.isCertain);
  const isRefuted = verdict.gaps.some(({ kind }) => kind === "weakened");
  const couldNotTell = verdict.verdict === "unverified" && !isRefuted && (lacksTools || rules.validators.length === 0);
  return { verdict, couldNotTell };
});
