import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { InvalidInput, type Problem } from "../domain/problem.ts";

/** Hosts leave a field out or send `null` for it, and change their minds between versions. */
export const maybe = <S extends Schema.Top>(schema: S) => Schema.optional(Schema.NullOr(schema));

export const MaybeString = maybe(Schema.String);
export const MaybeNumber = maybe(Schema.Finite);
export const MaybeBoolean = maybe(Schema.Boolean);

export const Arguments = Schema.Record(Schema.String, Schema.Unknown);
export type Arguments = typeof Arguments.Type;

export const oneLine = (error: Schema.SchemaError): string => error.message.replace(/\s*\n\s*/g, " ");

export const badPayload = (host: string, cause: string) =>
  new InvalidInput({
    message: `The ${host} hook payload is not valid: ${cause}.`,
    next: "Run `gravitas doctor`. If the host was upgraded, upgrade Gravitas too.",
  });

export const decodePayload = <S extends Schema.Decoder<unknown>>(
  host: string,
  schema: S,
  payload: unknown,
): Effect.Effect<S["Type"], Problem> =>
  Effect.mapError(Schema.decodeUnknownEffect(schema)(payload), (error) => badPayload(host, oneLine(error)));

/** The value, where it has the schema's shape. For detail that a hook can do without. */
export const shaped = <S extends Schema.Decoder<unknown>>(schema: S, value: unknown): S["Type"] | undefined => {
  const decoded = Schema.decodeUnknownOption(schema)(value);
  return decoded._tag === "Some" ? decoded.value : undefined;
};

/** The lines that are JSON of the schema's shape. Banners, other rows and a line that was cut short are left out. */
export const jsonLines = <S extends Schema.Decoder<unknown>>(schema: S, text: string): Array<S["Type"]> => {
  const Line = Schema.fromJsonString(schema);
  return text.split("\n").flatMap((line) => shaped(Line, line) ?? []);
};

/** Throws unless the text is JSON of exactly the schema's shape. */
export const parseStrictly = <S extends Schema.Decoder<unknown>>(schema: S, text: string): S["Type"] =>
  Schema.decodeUnknownSync(Schema.fromJsonString(schema))(text, { onExcessProperty: "error" });
