// JSON has no comment that turns a formatter off, so ours is laid out as Prettier, Biome and dprint would leave it.
import { getNodeValue, type Node, parseTree, stripComments } from "jsonc-parser";

export interface JsonLayout {
  readonly indent: string;
  readonly tabWidth: number;
  readonly width: number;
}

export const PLAIN_LAYOUT: JsonLayout = { indent: "  ", tabWidth: 2, width: 80 };

/** A list of plain values, as `JSON.stringify` spreads it over lines: its start, its items and what follows. */
const PLAIN_LIST = /^(.*\[)\n((?:[ \t]*[^\s[\]{}].*(?<![[{])\n)+)[ \t]*\](,?)$/gm;

/** In a file that ends its lists with a comma, ours do too. */
export const withCommasOf = (text: string, json: string): string =>
  /,\s*\n\s*[}\]]/.test(stripComments(text)) ? json.replace(/(?=\n[ \t]*[}\]])/g, ",") : json;

/** Every object is spread over lines, and a list of plain values takes one line where it fits. */
export const renderJson = (value: unknown, { indent, tabWidth, width }: JsonLayout, margin = ""): string =>
  (margin + JSON.stringify(value, undefined, indent).replaceAll("\n", `\n${margin}`))
    .replace(PLAIN_LIST, (spread, start: string, items: string, comma: string) => {
      const line = `${start}${items.trim().replace(/\n\s*/g, " ")}]${comma}`;
      return line.replaceAll("\t", " ".repeat(tabWidth)).length <= width ? line : spread;
    })
    .slice(margin.length);

export const indentOf = (json: string): string | undefined => /^[ \t]+(?=")/m.exec(json)?.[0];

/** The file's own indentation, where it has any. */
export const layoutIn = (text: string, fallback: JsonLayout): JsonLayout => ({
  ...fallback,
  indent: indentOf(text) ?? fallback.indent,
});

const sourceOf = (text: string, node: Node) => text.slice(node.offset, node.offset + node.length);

const halfOpenIn = (text: string, node: Node): Array<Node> => {
  const source = sourceOf(text, node);
  const isHalfOpen = /^[{[] *["{[]/.test(source) && node.type !== "property" && source.includes("\n");
  if (isHalfOpen && stripComments(source) === source) return [node];
  return (node.children ?? []).flatMap((child) => halfOpenIn(text, child));
};

/**
 * A member added to an object that was on one line leaves it half open, which no formatter accepts. This spreads each
 * such object that holds `mark`, and leaves the rest of the text as it is.
 */
export const spreadHalfOpen = (text: string, mark: RegExp, layout: JsonLayout): string => {
  const tree = parseTree(text, [], { allowTrailingComma: true });
  const nodes = (tree ? halfOpenIn(text, tree) : []).filter((node) => mark.test(sourceOf(text, node)));
  return nodes.reduceRight((edited, node) => {
    const before = edited.slice(0, node.offset);
    const margin = /^[ \t]*/.exec(before.slice(before.lastIndexOf("\n") + 1))?.[0];
    const spread = withCommasOf(text, renderJson(getNodeValue(node), layout, margin));
    return before + spread + edited.slice(node.offset + node.length);
  }, text);
};
