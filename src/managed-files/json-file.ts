import * as Effect from "effect/Effect";
import * as Predicate from "effect/Predicate";
import * as Schema from "effect/Schema";
import { applyEdits, createScanner, type Edit, getNodeValue, type Node, parseTree, stripComments } from "jsonc-parser";
import { InvalidInput } from "../domain/problem.ts";
import { textAt } from "../platform/files.ts";
import { decodeFile, parseJson } from "../platform/json.ts";
import { type JsonLayout, layoutIn, PLAIN_LAYOUT, renderJson } from "./json-layout.ts";
import type { Rewrite } from "./managed-file.ts";

// jsonc-parser's own `modify` reformats the lines around an edit, and drops the comments beside a removed property.
// These edits touch only the member that they add or remove, so that taking ours out restores the person's bytes.

interface Source {
  readonly text: string;
  readonly layout: JsonLayout;
}

const endOf = (node: Node) => node.offset + node.length;
const textOf = ({ text }: Source, node: Node) => text.slice(node.offset, endOf(node));
const hasComment = (json: string) => stripComments(json) !== json;

const marginAt = ({ text }: Source, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";

/** In a file that ends its lists with a comma, ours do too. */
const render = ({ text, layout }: Source, value: unknown, margin: string): string => {
  const json = renderJson(value, layout, margin);
  return /,\s*\n\s*[}\]]/.test(stripComments(text)) ? json.replace(/(?=\n[ \t]*[}\]])/g, ",") : json;
};

/** The edit that deletes the comma after a node, if it has one. */
const commaAfter = ({ text }: Source, node: Node): Array<Edit> => {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  const offset = scanner.getTokenOffset();
  return text[offset] === "," ? [{ offset, length: 1, content: "" }] : [];
};

const append = (source: Source, parent: Node, label: string, value: unknown): Array<Edit> => {
  const outer = marginAt(source, parent.offset);
  const margin = outer + source.layout.indent;
  const member = `\n${margin}${label}${render(source, value, margin)}`;
  const closer = endOf(parent) - 1;
  const offset = source.text.slice(0, closer).trimEnd().length;
  const last = parent.children?.at(-1);
  if (last === undefined) return [{ offset, length: closer - offset, content: `${member}\n${outer}` }];
  if (commaAfter(source, last).length > 0) return [{ offset, length: 0, content: `${member},` }];
  const between = source.text.slice(endOf(last), offset);
  return [{ offset: endOf(last), length: between.length, content: `,${between}${member}` }];
};

const remove = (source: Source, member: Node, previous: Node | undefined): Array<Edit> => {
  const own = commaAfter(source, member);
  const start = source.text.slice(0, member.offset).trimEnd().length;
  // The line end before the member may be all that closes a `//` comment.
  const gapStart = previous ? endOf(previous) : member.parent?.offset;
  const mayFollowComment = source.text.slice(gapStart, start).includes("//");
  const endsItsLine = /^,?[ \t]*\r?\n/.test(source.text.slice(endOf(member)));
  const offset = mayFollowComment && !endsItsLine ? member.offset : start;
  const comma = own.length > 0 || previous === undefined ? own : commaAfter(source, previous);
  return [...comma, { offset, length: endOf(member) - offset, content: "" }];
};

const replace = (source: Source, node: Node, value: unknown): Edit => ({
  offset: node.offset,
  length: node.length,
  content: render(source, value, marginAt(source, node.offset)),
});

const arrayStep = (source: Source, node: Node, wanted: ReadonlyArray<unknown>): Array<Edit> => {
  const items = node.children ?? [];
  // A list of plain values may have to move onto one line, or off it.
  const isPlain = !wanted.some(Predicate.isObjectOrArray) && !hasComment(textOf(source, node));
  if (isPlain && items.length > 0 && items.length !== wanted.length) return [replace(source, node, wanted)];
  for (const [index, item] of items.entries()) {
    const edits = index < wanted.length ? nextStep(source, item, wanted[index]) : undefined;
    if (edits?.length === 0) continue;
    return edits && items.length <= wanted.length ? edits : remove(source, item, items[index - 1]);
  }
  return items.length < wanted.length ? append(source, node, "", wanted[items.length]) : [];
};

const objectStep = (source: Source, node: Node, wanted: Readonly<Record<string, unknown>>): Array<Edit> => {
  const properties = node.children ?? [];
  const keys = properties.map((property): string => property.children?.[0]?.value);
  for (const [index, property] of properties.entries()) {
    const [key = "", value] = [keys[index], property.children?.[1]];
    if (!Object.hasOwn(wanted, key)) return remove(source, property, properties[index - 1]);
    // Of a repeated key, readers take the last.
    const edits = value && keys.lastIndexOf(key) === index ? nextStep(source, value, wanted[key]) : [];
    if (edits.length > 0) return edits;
  }
  const missing = Object.keys(wanted).find((key) => !keys.includes(key));
  return missing === undefined ? [] : append(source, node, `${JSON.stringify(missing)}: `, wanted[missing]);
};

/** The edits that mend the first difference between a node and the value that it should have. */
const nextStep = (source: Source, node: Node, wanted: unknown): Array<Edit> => {
  if (node.type === "array" && Array.isArray(wanted)) return arrayStep(source, node, wanted);
  if (node.type === "object" && Predicate.isObject(wanted)) return objectStep(source, node, wanted);
  if (node.value === wanted) return [];
  return [replace(source, node, wanted)];
};

/** Edits JSON text, which must parse, until it holds `wanted`. Comments, order and layout stay. */
export const editJson = (text: string, wanted: unknown, layout = PLAIN_LAYOUT): string => {
  const tree = parseTree(text, [], { allowTrailingComma: true });
  if (tree === undefined) return `${text}${renderJson(wanted, layout)}\n`;
  const edits = nextStep({ text, layout: layoutIn(text, layout) }, tree, wanted);
  return edits.length === 0 ? text : editJson(applyEdits(text, edits), wanted, layout);
};

const halfOpenIn = (source: Source, node: Node): Array<Node> => {
  const own = textOf(source, node);
  const isHalfOpen = /^[{[] *["{[]/.test(own) && node.type !== "property" && own.includes("\n");
  return isHalfOpen && !hasComment(own) ? [node] : (node.children ?? []).flatMap((child) => halfOpenIn(source, child));
};

/**
 * A member added to an object that was on one line leaves it half open, which no formatter accepts. This spreads each
 * such object that holds `mark`, and leaves the rest of the text as it is.
 */
export const spreadHalfOpen = (text: string, mark: RegExp, layout: JsonLayout): string => {
  const source = { text, layout };
  const tree = parseTree(text, [], { allowTrailingComma: true });
  const nodes = (tree ? halfOpenIn(source, tree) : []).filter((node) => mark.test(textOf(source, node)));
  const edits = nodes.map((node) => replace(source, node, getNodeValue(node)));
  return applyEdits(text, edits);
};

const JsonObject = Schema.Record(Schema.String, Schema.Unknown);
export type JsonObject = typeof JsonObject.Type;

/** A file with nothing in it yet is the empty object. */
const parseObject = Effect.fnUntraced(function* (text: string, path: string) {
  const empty: JsonObject = {};
  if (stripComments(text).trim() === "") return empty;
  return yield* decodeFile(JsonObject, yield* parseJson(text, path), path);
});

export const readObject = (path: string) => Effect.flatMap(textAt(path), (text) => parseObject(text, path));

/** Changes a JSON file's value. It drops a byte order mark, which makes some hosts ignore the whole file. */
export const rewriteJson = (
  path: string,
  change: (value: JsonObject) => Effect.Effect<JsonObject, InvalidInput>,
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
