// Reads a project's manifests where a broken one is no error: it is `undefined`, and so has no fields.
import * as Toml from "effect/encoding/Toml";
import * as Yaml from "effect/encoding/Yaml";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import { getNodeValue, type ParseError, parseTree } from "jsonc-parser";

/** With comments and trailing commas. Unlike `parse`, a tree keeps `__proto__` as a key like any other. */
export const jsonIn = (text: string): unknown => {
  const errors: Array<ParseError> = [];
  const value = Result.try(() => {
    const tree = parseTree(text.replace(/^\uFEFF/, ""), errors, { allowTrailingComma: true });
    return tree && getNodeValue(tree);
  });
  return errors.length === 0 ? Result.getOrUndefined(value) : undefined;
};

/** TOML's integers have 64 bits, and the parser refuses those that JavaScript cannot hold. */
const LONG_INTEGER = /\b(?:0x[\da-f_]{14,}|0[ob][\d_]{18,}|\d[\d_]{15,})\b/gi;

export const tomlIn = (text: string): unknown =>
  Result.getOrUndefined(Result.orElse(Toml.parse(text), () => Toml.parse(text.replace(LONG_INTEGER, "0"))));

export const fieldAt = (value: unknown, ...keys: ReadonlyArray<string>): unknown =>
  keys.reduce((inner, key) => (Predicate.isObject(inner) ? inner[key] : undefined), value);

export const yamlIn = (text: string): unknown => Result.getOrUndefined(Yaml.parse(text));

export const fieldsOf = (value: unknown): Array<[string, unknown]> =>
  Predicate.isObject(value) ? Object.entries(value) : [];

/** The strings of a field that holds one, or a list of them. */
export const stringsOf = (value: unknown): Array<string> => [value].flat().filter(Predicate.isString);

/** A string, a number or a boolean as text. A table or a list has none. */
export const scalarText = (value: unknown): string => (typeof value === "object" ? "" : String(value ?? ""));

/** Without a byte order mark, and with Unix line ends. */
export const plainText = (text: string): string => text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
