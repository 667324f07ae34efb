import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import { InvalidInput } from "../domain/problem.ts";

/** Parses JSON as people write it, with comments and trailing commas. An error names the line. */
export const parseJson = (text: string, file: string): Effect.Effect<unknown, InvalidInput> =>
  Effect.suspend(() => {
    const errors: Array<ParseError> = [];
    let value: unknown;
    try {
      value = parse(text, errors, { allowTrailingComma: true });
    } catch {
      return new InvalidInput({ message: `${file} is nested too deeply to read.`, next: `Fix ${file}.` });
    }
    const [error] = errors;
    if (error === undefined) return Effect.succeed(value);
    const line = text.slice(0, error.offset).split("\n").length;
    const message = `${file}:${line} is not valid JSON (${printParseErrorCode(error.error)}).`;
    return new InvalidInput({ message, next: `Fix that line of ${file}.` });
  });

export const oneLine = (error: Schema.SchemaError): string => error.message.replace(/\s*\n\s*/g, " ");

/** Checks a parsed file against its schema. An error names the field. */
export const decodeFile = <S extends Schema.Decoder<unknown>>(
  schema: S,
  value: unknown,
  file: string,
  unknownKeys: "error" | "ignore" = "ignore",
): Effect.Effect<S["Type"], InvalidInput> =>
  Effect.mapError(
    Schema.decodeUnknownEffect(schema)(value, { onExcessProperty: unknownKeys }),
    (error) => new InvalidInput({ message: `${file}: ${oneLine(error)}.`, next: `Fix that field of ${file}.` }),
  );
