// Configs of every format as one flat list of keys and values.
import * as Xml from "effect/encoding/Xml";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import { fieldAt, fieldsOf, stringsOf } from "../../manifests.ts";

export interface Entry {
  /** The keys that lead to it. A place in a list is no key. */
  readonly keys: ReadonlyArray<string>;
  readonly values: ReadonlyArray<string>;
  /** The files or modules that a linter's override is for. */
  readonly scopes?: ReadonlyArray<string>;
}

export const SCOPE_KEYS = ["files", "module", "includes", "include"];

const isTable = (value: unknown) => Predicate.isObject(value) && !Array.isArray(value);

/** A list in a list is a command, as tox writes one. */
const textOf = (item: unknown) => (Array.isArray(item) ? item.filter(Predicate.isString).join(" ") : String(item));

export const entriesOfData = (data: unknown, keys: Entry["keys"] = [], scopes: Entry["scopes"] = []): Array<Entry> => {
  if (isTable(data)) return fieldsOf(data).flatMap(([key, value]) => entriesOfData(value, [...keys, key], scopes));
  const items: Array<unknown> = Array.isArray(data) ? data : [data];
  const inner = items.filter(isTable).flatMap((item) =>
    entriesOfData(
      item,
      keys,
      SCOPE_KEYS.flatMap((key) => stringsOf(fieldAt(item, key))),
    ),
  );
  return [{ keys, values: items.filter((item) => !isTable(item)).map(textOf), scopes }, ...inner];
};

/** As Python reads them: an indented line is one more value of the key above. */
export const entriesOfIni = (text: string): Array<Entry> => {
  const entries: Array<{ keys: Array<string>; values: Array<string> }> = [];
  let section: Array<string> = [];
  let indent = Infinity;
  for (const line of text.replace(/\\\n\s*/g, " ").split("\n")) {
    const content = line.replace(/(?:^|\s)(?:#|;(?= |$)).*|^\s*;.*/, "").trim();
    if (content === "") continue;
    const [, name] = /^\[(.*)\]$/.exec(content) ?? [];
    const [, key, value = ""] = /^([^=:]+?)\s*[=:]\s*(.*)$/.exec(content) ?? [];
    if (line.search(/\S/) > indent) entries.at(-1)?.values.push(content);
    else if (name !== undefined) [section, indent] = [[name], Infinity];
    else if (key !== undefined) {
      entries.push({ keys: [...section, key], values: value === "" ? [] : [value] });
      indent = line.search(/\S/);
    }
  }
  return entries;
};

const entriesOfElement = (element: Xml.Element, above: Entry["keys"]): Array<Entry> => {
  // Maven's plugins differ only in this child.
  const plugin = element.name === "plugin" ? Xml.children(element, "artifactId").map(Xml.text) : [];
  const keys = [...above, plugin[0]?.trim() ?? element.name];
  const children = element.children.filter((child) => typeof child !== "string");
  const attributes = Object.entries(element.attributes).map(([name, value]) => ({
    keys: [...keys, name],
    values: [value],
  }));
  const own = children.length === 0 ? [{ keys, values: [Xml.text(element).trim()] }] : [];
  return [...own, ...attributes, ...children.flatMap((child) => entriesOfElement(child, keys))];
};

/** Maven also knows HTML's entities, such as `&oslash;`. */
export const entriesOfXml = (text: string): Array<Entry> | undefined => {
  const xml = text
    .trim()
    .replace(/&(?!#)/g, "&amp;")
    .replace(/<!DOCTYPE[^>[]*>/, "");
  const root = Result.getOrUndefined(Xml.parse(xml));
  return root && entriesOfElement(root, []);
};

/** The entries below the keys that `start` matches, when they are joined with dots. */
export const entriesBelow = (entries: ReadonlyArray<Entry>, start: RegExp): Array<Entry> =>
  entries.flatMap((entry) => {
    const depth = entry.keys.findLastIndex((_, index) => start.test(entry.keys.slice(0, index + 1).join(".")));
    return depth < 0 ? [] : [{ ...entry, keys: entry.keys.slice(depth + 1) }];
  });
