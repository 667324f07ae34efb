import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { InvalidInput } from "../domain/problem.ts";
import { Environment, userFolders } from "../platform/environment.ts";
import { Files, orIfUnreadable } from "../platform/files.ts";
import { oneLine } from "../platform/json.ts";

/** Hosts leave a field out or send `null` for it, and change their minds between versions. */
export const maybe = <S extends Schema.Top>(schema: S) => Schema.optional(Schema.NullOr(schema));

export const MaybeString = maybe(Schema.String);
export const MaybeNumber = maybe(Schema.Finite);
export const MaybeBoolean = maybe(Schema.Boolean);
export const Anything = Schema.optional(Schema.Unknown);

export const ToolArguments = Schema.Record(Schema.String, Schema.Unknown);
export type ToolArguments = typeof ToolArguments.Type;

export const badPayload = (host: string, cause: string) =>
  new InvalidInput({
    message: `The ${host} hook payload is not valid: ${cause}.`,
    next: "Run `gravitas doctor`. If the host was upgraded, upgrade Gravitas too.",
  });

export const decodePayload = <S extends Schema.Decoder<unknown>>(host: string, schema: S, payload: unknown) =>
  Effect.mapError(Schema.decodeUnknownEffect(schema)(payload), (error) => badPayload(host, oneLine(error)));

/** Throws unless the text is JSON of exactly the schema's shape. */
export const parseStrictly = <S extends Schema.Decoder<unknown>>(schema: S, text: string): S["Type"] =>
  Schema.decodeUnknownSync(Schema.fromJsonString(schema))(text, { onExcessProperty: "error" });

// Transcripts grow to hundreds of megabytes, and a hook needs only the first row or the last few.
const EXCERPT_BYTES = 256 * 1024;

/** One end of a transcript. It is only a hint, so one that is missing or unreadable is empty. */
export const transcriptExcerpt = Effect.fnUntraced(function* (path: string | null | undefined, end: "head" | "tail") {
  if (!path) return "";
  const variables = yield* Environment;
  const file = path.replace(/^~(?=[\\/])/, () => userFolders(variables).home);
  return (yield* (yield* Files).readEnd(file, end, EXCERPT_BYTES)) ?? "";
}, orIfUnreadable(""));
