/** The syntax of WARD.md: Markdown sections whose bodies mix prose with loose YAML that no YAML parser accepts. */

export interface WardLine {
  readonly line: number;
  readonly text: string;
}

/** A list item, with the deeper lines that continue it. */
export interface WardItem extends WardLine {
  readonly more: Array<WardLine>;
}

export interface Field {
  readonly line: number;
  readonly key: string;
  /** The text after the colon, unless that is an inline list. */
  value: string;
  readonly items: Array<WardItem>;
}

export interface Section {
  readonly line: number;
  readonly title: string;
  readonly body: Array<WardLine>;
}

export interface WardFinding {
  readonly line: number;
  readonly severity: "error" | "warning";
  readonly message: string;
}

export type ReportFinding = (severity: WardFinding["severity"], line: number, message: string) => void;

const FENCE = /^\s*(?:```|~~~)[`~]*\s*(\S*)/;
const BULLET = /^\s*[-*+]\s+(.*)$/;
const KEY = /^\s*["']?([A-Za-z][\w-]*)["']?\s*:(?!\/\/)(.*)$/;

/** Headings and keys are looked up in this form, so `Behavioral Limits` and `max_tool_calls` need no aliases. */
export const plainName = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, "");

export const unquoted = (text: string): string => text.trim().replace(/^(["'`“‘])(.*)(?:\1|[”’])$/s, "$2");

const withoutComment = (text: string) =>
  text.replace(/("[^"]*"|'[^']*')|(?:^|\s)#.*$/g, (_, quoted?: string) => quoted ?? "").trimEnd();

export const pairOf = (text: string): { key: string; value: string } | undefined => {
  const [, key, value = ""] = KEY.exec(text) ?? [];
  return key === undefined ? undefined : { key, value: value.trim() };
};

/** Splits `a, {b: 1, c: 2}, "d, e"` at its outermost commas. */
export const splitCommas = (text: string): Array<string> => {
  const parts = [""];
  let depth = 0;
  for (const [token] of text.matchAll(/"[^"]*"|'[^']*'|[^]/g)) {
    if (token === "[" || token === "{") depth += 1;
    if (token === "]" || token === "}") depth -= 1;
    if (token === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim()).filter((part) => part !== "");
};

export const splitDocument = (source: string, report: ReportFinding) => {
  const lines = source.split(/\r\n?|\n/).map((text, index) => ({ line: index + 1, text }));
  const opening = lines.findIndex(({ text }) => text.trim() !== "");
  let bodyStart = 0;
  if (lines[opening]?.text.trim() === "---") {
    const closing = lines.findIndex(({ text }, index) => index > opening && /^(---|\.\.\.|##\s.*)\s*$/.test(text));
    const closed = lines[closing]?.text.startsWith("##") === false;
    if (closed) bodyStart = closing + 1;
    else report("error", opening + 1, "The front matter is never closed with `---`.");
  }

  const sections: Array<Section> = [];
  let openFence: WardLine | undefined;
  for (const each of lines.slice(bodyStart)) {
    if (FENCE.test(each.text)) openFence = openFence ? undefined : each;
    const title = openFence ? undefined : /^ {0,3}##\s+(.*)$/.exec(each.text)?.[1];
    if (title === undefined) sections.at(-1)?.body.push(each);
    else sections.push({ line: each.line, title: title.trim(), body: [] });
  }
  if (openFence) report("error", openFence.line, "This code fence is never closed.");
  return { frontMatter: lines.slice(0, bodyStart), body: lines.slice(bodyStart), sections };
};

/** The lines of a section that count: its first YAML fence if it has one, else all. */
export const countedLines = ({ body }: Section): { counted: Array<WardLine>; ignored: Array<WardLine> } => {
  const start = body.findIndex(({ text }) => /^ya?ml$/i.test(FENCE.exec(text)?.[1] ?? ""));
  if (start === -1) return { counted: body, ignored: [] };
  const end = body.findIndex(({ text }, index) => index > start && FENCE.test(text));
  return { counted: body.slice(start + 1, end), ignored: [...body.slice(0, start), ...body.slice(end)] };
};

const indentOf = (text: string) => text.length - text.trimStart().length;

/** Turns a finished `[a, b]` into items. */
const expandInlineList = (field: Field) => {
  if (!field.value.startsWith("[") || !field.value.endsWith("]")) return;
  for (const text of splitCommas(field.value.slice(1, -1))) field.items.push({ line: field.line, text, more: [] });
  field.value = "";
};

/** Reads `key: value` lines and their lists. `strays` are indented lines and bullets that belong to no key. */
export const fieldsOf = (lines: ReadonlyArray<WardLine>): { fields: Array<Field>; strays: Array<WardLine> } => {
  const fields: Array<Field> = [];
  const strays: Array<WardLine> = [];
  let open: { field: Field; indent: number; itemIndent?: number } | undefined;
  for (const { line, text: raw } of lines) {
    if (/^#{3,}\s/.test(raw) || FENCE.test(raw)) open = undefined;
    const text = withoutComment(raw);
    if (text === "") continue;
    const indent = indentOf(text);
    const bullet = BULLET.exec(text)?.[1];
    const pair = pairOf(text);
    const lastItem = open?.field.items.at(-1);

    if (open?.field.value.startsWith("[") && (indent > open.indent || text.trim() === "]")) {
      open.field.value += text.trim();
      expandInlineList(open.field);
    } else if (open && bullet !== undefined && (indent > open.indent || indent === (open.itemIndent ?? indent))) {
      open.itemIndent ??= indent;
      open.field.items.push({ line, text: bullet, more: [] });
    } else if (open && lastItem && indent > open.indent) {
      lastItem.more.push({ line, text: text.trim() });
    } else if (bullet !== undefined || (open && indent > open.indent)) {
      strays.push({ line, text });
    } else if (pair) {
      open = { field: { line, ...pair, items: [] }, indent };
      fields.push(open.field);
      expandInlineList(open.field);
    } else if (open) {
      // After prose, only an indented list still belongs to the key. A plain one is Markdown.
      open.itemIndent = open.indent + 1;
    }
  }
  return { fields, strays };
};

/** An item's `key: value` pairs, whether it is written `{a: 1, b: 2}` or over several lines. */
export const pairsOf = (item: WardItem): Array<WardLine & { key: string | undefined; value: string }> =>
  [item, ...item.more]
    .flatMap(({ line, text }) =>
      (/^\{.*\}$/.test(text) ? splitCommas(text.slice(1, -1)) : [text]).map((part) => ({ line, text: part })),
    )
    .map((part) => {
      const pair = pairOf(part.text);
      return { ...part, key: pair?.key.toLowerCase(), value: unquoted(pair?.value ?? part.text) };
    });
