import * as Command from "effect/cli/Command";
import * as Flag from "effect/cli/Flag";
import * as Effect from "effect/Effect";
import { plural, someOf } from "../../domain/text.ts";
import { probe, type ProbeTrial } from "../../task/probe.ts";
import { exitWith, jsonFlag, printJson, printLines, sessionFlag } from "../output.ts";
import { useSession } from "../session.ts";

const showTrial = ({ change, noticedBy }: ProbeTrial) =>
  printLines([
    noticedBy === undefined ? `UNNOTICED  ${change}` : `noticed    ${change} (${noticedBy} fails without it)`,
  ]);

export const command = Command.make(
  "probe",
  {
    mostTrials: Flag.Int("max-trials").pipe(
      Flag.withDescription("Undo at most this many pieces. Each costs one run of the validators (default: 20)"),
      Flag.filter(
        (count) => count > 0,
        () => "a whole number above 0",
      ),
      Flag.withDefault(20),
    ),
    session: sessionFlag,
    json: jsonFlag,
  },
  Effect.fnUntraced(function* ({ mostTrials, session: id, json }) {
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
      : printLines([
          conclusion,
          ...(untried.length > 0 ? [`Not tried: ${someOf(untried, 20)}. See --max-trials.`] : []),
        ]);
    if (!isConclusive) return yield* exitWith(2);
    yield* exitWith(unnoticed.length > 0 ? 1 : 0);
  }),
);
