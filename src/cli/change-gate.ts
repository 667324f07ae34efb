import * as Effect from "effect/Effect";
import { attestationOf, reportOn, resultOf } from "../ci/gate-result.ts";
import { compareWith } from "../observe/git/branch.ts";
import { checkChange } from "../ci/receipt-gate.ts";
import { inert, publish, publishProblem } from "../ci/report.ts";
import { thisBuild } from "../platform/bundle.ts";
import { Files } from "../platform/files.ts";
import { currentRoot } from "../observe/root.ts";
import { exitWith, printJson, printLines } from "./output.ts";
import { showProgress } from "./progress.ts";

interface Options {
  readonly rerun: boolean;
  readonly attestation: string | undefined;
  readonly json: boolean;
}

/** A line may start with a validator's id, where a CI runner would take `::` for a command. */
const inLog = (line: string) => inert(line).replace(/^(\s*):(?=:)/, "$1: ");

/** `verify-chain --base` */
export const verifyChange = Effect.fnUntraced(
  function* (base: string, { rerun, attestation, json }: Options) {
    const onProgress = showProgress({ toStderr: json, escape: inLog });
    const check = yield* checkChange(yield* compareWith(yield* currentRoot, base), { rerun, onProgress });
    if (attestation !== undefined) {
      const statement = attestationOf(check, { name: "gravitas", ...thisBuild() });
      yield* (yield* Files).write(attestation, `${JSON.stringify(statement, undefined, 2)}\n`);
    }
    const lines = yield* publish(reportOn(check));
    yield* json ? printJson(resultOf(check)) : printLines(lines);
    yield* exitWith(check.passed ? 0 : 1);
  },
  Effect.catch((problem) => Effect.andThen(publishProblem("verify-chain", problem), exitWith(2))),
);
