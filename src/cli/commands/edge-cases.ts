import * as Command from "effect/cli/Command";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { decodeFile, parseJson } from "../../platform/json.ts";
import { edgeCases, SAMPLE_SEEDS } from "../../analysis/edge-cases.ts";
import { jsonFlag, printJson, printLines, textFlag } from "../output.ts";
import { table } from "../table.ts";

const Seeds = Schema.Array(Schema.Unknown).annotate({ expected: 'a list, such as [100, "name"]' });

export const command = Command.make(
  "edge-cases",
  {
    seeds: textFlag("seeds", 'Typical values or limits, as a JSON list such as [100, "name", [1, 2]]'),
    json: jsonFlag,
  },
  Effect.fnUntraced(function* ({ seeds, json }) {
    const given = yield* decodeFile(Seeds, yield* parseJson(seeds ?? "[]", "--seeds"), "--seeds");
    const found = (given.length > 0 ? given : SAMPLE_SEEDS).map(edgeCases);
    yield* json
      ? printJson(found)
      : printLines(
          found.flatMap(({ kind, seed, cases }) => [
            `Around the ${kind} ${JSON.stringify(seed)}:`,
            ...table(cases.map(({ value, why }) => ["", value, why])),
          ]),
        );
  }),
);
