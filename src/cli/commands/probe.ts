import * as Effect from "effect/Effect";
import { plural, someOf } from "../../domain/text.ts";
import { probe, type ProbeTrial } from "../../task/probe.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines } from "../output.ts";
import { useSession } from "../session.ts";

const showTrial = ({ change, noticedBy }: ProbeTrial) =>
  printLines([
    noticedBy === undefined ? `UNNOTICED  ${change}` : `noticed    ${change} (${noticedBy} fails without it)`,
  ]);

export const command = handler("probe", function* ({ maxTrials: mostTrials, session: id, json }) {
  const session = yield* useSession({ id, writes: true }, json);
  const { trials, unnoticed, untried, isConclusive } = yield* probe(session, {
    mostTrials,
    onTrial: json ? () => Effect.void : showTrial,
  });
  const conclusion =
    unnoticed.length > 0
      ? `Every validator still passes without ${someOf(unnoticed, 20)}. Add a test for each, or say that it is untested.`
      : `The validators noticed the undoing of each of ${plural(trials.length, "change")}.`;
  yield* json
    ? printJson({ session: session.id, trials, unnoticed, untried })
    : printLines([conclusion, ...(untried.length > 0 ? [`Not tried: ${someOf(untried, 20)}. See --max-trials.`] : [])]);
  if (!isConclusive) return yield* exitWith(2);
  yield* exitWith(unnoticed.length > 0 ? 1 : 0);
});
