import * as HashMap from "effect/HashMap";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import * as SchemaTransformation from "effect/SchemaTransformation";

export type StringMap<Value> = HashMap.HashMap<string, Value>;

/** Decodes what `JSON.stringify` makes of a HashMap. `Schema.HashMap` would check each value twice. */
export const StringMap = <Value, Stored>(value: Schema.Codec<Value, Stored>) =>
  Schema.Struct({ values: Schema.Array(Schema.Tuple([Schema.String, value])) }).pipe(
    Schema.decodeTo(
      Schema.declare((map): map is StringMap<Value> => HashMap.isHashMap(map)),
      SchemaTransformation.transform<StringMap<Value>, { readonly values: ReadonlyArray<readonly [string, Value]> }>({
        decode: ({ values }) => HashMap.fromIterable(values),
        encode: (map) => ({ values: HashMap.toEntries(map) }),
      }),
    ),
  );

export const lookup = <Value>(map: StringMap<Value>, key: string): Value | undefined =>
  Option.getOrUndefined(HashMap.get(map, key));
