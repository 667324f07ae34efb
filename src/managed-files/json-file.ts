import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { stripComments } from "jsonc-parser";
import { InvalidInput, type Problem } from "../domain/problem.ts";
import { Files } from "../platform/files.ts";
import { decodeFile, parseJson } from "../platform/json.ts";
import { editJson } from "./json-edit.ts";
import type { JsonLayout } from "./json-layout.ts";
import type { Rewrite } from "./managed-file.ts";

const JsonObject = Schema.Record(Schema.String, Schema.Unknown);
export type JsonObject = typeof JsonObject.Type;

/** A file with nothing in it yet is the empty object. */
const parseObject = Effect.fnUntraced(function* (text: string, path: string) {
  const empty: JsonObject = {};
  if (stripComments(text).trim() === "") return empty;
  return yield* decodeFile(JsonObject, yield* parseJson(text, path), path);
});

export const readObject = Effect.fnUntraced(function* (path: string) {
  return yield* parseObject((yield* (yield* Files).readText(path)) ?? "", path);
});

/** Changes a JSON file's value. It drops a byte order mark, which makes some hosts ignore the whole file. */
export const rewriteJson = (
  path: string,
  change: (value: JsonObject) => Effect.Effect<JsonObject, Problem>,
  layout?: JsonLayout,
): Rewrite =>
  Effect.fnUntraced(function* (saved) {
    const text = saved.replace(/^\uFEFF/, "");
    const wanted = yield* change(yield* parseObject(text, path));
    return editJson(text.trim() === "" ? "" : text, wanted, layout);
  });

/** Hosts discard a hook file with comments in silence, and our hooks with it. */
export const requireStrictJson = (text: string, path: string) =>
  Effect.try({
    try: () => void JSON.parse(text),
    catch: () =>
      new InvalidInput({
        message: `${path} has a comment or a trailing comma, so its host would load no hook from it.`,
        next: "Make it plain JSON, then try again.",
      }),
  });
