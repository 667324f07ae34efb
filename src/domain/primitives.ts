import * as Option from "effect/Option";
import * as Schema from "effect/Schema";

export const Strings = Schema.Array(Schema.String);

/** What the ledger keeps of a body, a prompt or an output. */
export const Digested = Schema.Struct({ sha256: Schema.String, bytes: Schema.Finite });
export type Digested = typeof Digested.Type;

export const OptionalString = Schema.optional(Schema.String);
export const OptionalStrings = Schema.optional(Strings);
export const OptionalBoolean = Schema.optional(Schema.Boolean);
export const OptionalNumber = Schema.optional(Schema.Finite);

/** The value, where it has the schema's shape. For input that the work can do without. */
export const shaped = <S extends Schema.Decoder<unknown>>(schema: S, value: unknown): S["Type"] | undefined =>
  Option.getOrUndefined(Schema.decodeUnknownOption(schema)(value));

export const shapedJson = <S extends Schema.Decoder<unknown>>(schema: S, text: unknown): S["Type"] | undefined =>
  shaped(Schema.fromJsonString(schema), text);

/** The lines that are JSON of the schema's shape. Banners, other rows and a line that was cut short are left out. */
export const jsonLines = <S extends Schema.Decoder<unknown>>(schema: S, text: string): Array<S["Type"]> => {
  const Line = Schema.fromJsonString(schema);
  return text
    .split("\n")
    .map((line) => shaped(Line, line))
    .filter((value) => value !== undefined);
};

/** For an optional field, which a ledger's line leaves out when it would be an empty list. */
export const unlessEmpty = <Item>(items: ReadonlyArray<Item>) => (items.length > 0 ? items : undefined);
