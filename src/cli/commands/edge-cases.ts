import * as Schema from "effect/Schema";
import { decodeFile, parseJson } from "../../platform/json.ts";
import { edgeCases, SAMPLE_SEEDS } from "../../analysis/edge-cases.ts";
import { handler } from "../handler.ts";
import { printJson, printLines, table } from "../output.ts";

const Seeds = Schema.Array(Schema.Unknown).annotate({ expected: 'a list, such as [100, "name"]' });

export const command = handler("edge-cases", function* ({ seeds, json }) {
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
});
