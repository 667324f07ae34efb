import * as Effect from "effect/Effect";
import { attestationOf, reportOn, resultOf } from "../ci/gate-result.ts";
import { compareWith } from "../observe/git/branch.ts";
import { checkChange } from "../ci/receipt-gate.ts";
import { inert, publish, publishProblem } from "../ci/report.ts";
import { thisBuild } from "../platform/bundle.ts";
import { Files } from "../platform/files.ts";
import { currentRoot } from "../observe/root.ts";
import { exitWith, printJson, printLines } from "./output.ts";
import { tailLines } from "./progress.ts";

interface Options {
  readonly rerun: boolean;
  readonly attestation: string | undefined;
  readonly json: boolean;
}

/** `verify-chain --base` */
export const verifyChange = Effect.fnUntraced(
  function* (base: string, { rerun, attestation, json }: Options) {
    const onRun = (id: string) => (json ? Effect.void : printLines([inert(`Running ${id} …`)]));
    const check = yield* checkChange(yield* compareWith(yield* currentRoot, base), { rerun, onRun });
    if (attestation !== undefined) {
      const statement = attestationOf(check, { name: "gravitas", ...thisBuild() });
      yield* (yield* Files).write(attestation, `${JSON.stringify(statement, undefined, 2)}\n`);
    }
    const failures = check.rerun?.runs.filter(({ passed }) => !passed) ?? [];
    const output = failures.flatMap(({ tail }) => tailLines(tail)).map(inert);
    const lines = yield* publish(reportOn(check));
    yield* json ? printJson(resultOf(check)) : printLines([...output, ...lines]);
    yield* exitWith(check.passed ? 0 : 1);
  },
  Effect.catch((problem) => Effect.andThen(publishProblem("verify-chain", problem), exitWith(2))),
);
