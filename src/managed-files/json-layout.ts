// JSON has no comment that turns a formatter off, so ours is laid out as Prettier, Biome and dprint would leave it.

export interface JsonLayout {
  readonly indent: string;
  readonly tabWidth: number;
  readonly width: number;
}

export const PLAIN_LAYOUT: JsonLayout = { indent: "  ", tabWidth: 2, width: 80 };

/** A list of plain values, as `JSON.stringify` spreads it over lines: its start, its items and what follows. */
const PLAIN_LIST = /^(.*\[)\n((?:[ \t]*[^\s[\]{}].*(?<![[{])\n)+)[ \t]*\](,?)$/gm;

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
