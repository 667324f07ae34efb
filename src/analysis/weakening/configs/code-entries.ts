// The keys and values of a config that is written in JavaScript.
import { ancestorsOf, fieldOf, nodesIn, partsOf, type SyntaxNode, type SyntaxTree } from "../../syntax/tree.ts";
import { definitionAt, unwrapped } from "../../syntax/shapes.ts";
import { contentOf, isString, spellingOf } from "../../syntax/spelling.ts";
import { type Entry, SCOPE_KEYS } from "./entries.ts";

const MOST_INDIRECTIONS = 4;

const keyOf = (pair: SyntaxNode) => contentOf(fieldOf(pair, "key") ?? pair);

/** `config.test.exclude` as its keys. */
const keysOfTarget = (target: SyntaxNode | undefined) =>
  target?.type === "member_expression" ? target.text.replace(/^(?:module\.)?\w+\??\./, "").split(/\??\./) : [];

export const entriesOfCode = ({ root }: SyntaxTree): Array<Entry> => {
  const nodes = nodesIn(root);
  const definitions = nodes.flatMap((node) => definitionAt(node) ?? []);
  const usesOf = (name: string) => nodes.filter(({ type, text }) => type.endsWith("identifier") && text === name);

  const valuesOf = (written: SyntaxNode | undefined, depth = 0): Array<string> => {
    if (written === undefined) return [];
    const node = unwrapped(written);
    const isSpread = node.type === "spread_element";
    const inner = isSpread ? partsOf(node)[0] : node;
    const defined = definitions.find(({ name }) => name.text === inner?.text)?.value;
    if (defined && depth < MOST_INDIRECTIONS) return valuesOf(defined, depth + 1);
    if (node.type === "array") return partsOf(node).flatMap((item) => valuesOf(item, depth));
    if (node.type === "object") return [];
    return [isString(node) ? contentOf(node) : spellingOf(node)];
  };

  /** An object that is kept in a variable lies under the key where that variable is used. */
  const keysAbove = (node: SyntaxNode, depth = 0): Array<string> => {
    const holder = ancestorsOf(node).find(({ type }) =>
      /^(?:pair|variable_declarator|assignment_expression)$/.test(type),
    );
    if (holder === undefined) return [];
    if (holder.type === "pair") return [...keysAbove(holder, depth), keyOf(holder)];
    if (holder.type === "assignment_expression") return keysOfTarget(fieldOf(holder, "left"));
    const use = usesOf(fieldOf(holder, "name")?.text ?? "").find(({ start }) => start >= holder.end);
    if (use === undefined || depth >= MOST_INDIRECTIONS) return [];
    return [...keysAbove(use, depth + 1), ...(use.type.startsWith("shorthand") ? [use.text] : [])];
  };

  const scopesOf = (node: SyntaxNode) =>
    ancestorsOf(node)
      .slice(1)
      .flatMap((above) => (above.type === "object" ? partsOf(above) : []))
      .filter((pair) => pair.type === "pair" && SCOPE_KEYS.includes(keyOf(pair)))
      .flatMap((pair) => valuesOf(fieldOf(pair, "value")));

  const entryAt = (node: SyntaxNode): Entry | undefined => {
    if (node.type === "pair" || node.type === "shorthand_property_identifier") {
      const values = valuesOf(fieldOf(node, "value") ?? node);
      return { keys: [...keysAbove(node), keyOf(node)], values, scopes: scopesOf(node) };
    }
    if (node.type === "assignment_expression") {
      return { keys: keysOfTarget(fieldOf(node, "left")), values: valuesOf(fieldOf(node, "right")) };
    }
    if (node.type !== "call_expression") return undefined;
    const callee = fieldOf(node, "function");
    const values = partsOf(fieldOf(node, "arguments")).flatMap((item) => valuesOf(item));
    if (callee?.text === "globalIgnores") return { keys: ["ignores"], values };
    if (callee?.text === "process.exit" && !/^[1-9]/.test(values[0] ?? ""))
      return { keys: ["process.exit"], values: ["0()"] };
    return callee?.text.endsWith(".push") ? { keys: keysOfTarget(callee).slice(0, -1), values } : undefined;
  };

  // What is exported as a list has no key: a workspace's projects, or a linter's presets.
  const listed = nodes
    .filter((node) => /^(?:array|arguments)$/.test(node.type) && keysAbove(node).every((key) => key === "exports"))
    .filter((node) => ancestorsOf(node).some(({ text }) => /^(?:export default|module\.exports)/.test(text)))
    .filter((node) => !/globalIgnores$/.test(fieldOf(node.parent, "function")?.text ?? ""))
    .map((node) => ({
      keys: [],
      values: partsOf(node)
        .filter((item) => isString(item) || /^(?:\.\.\.)?[\w.]+configs\b/.test(item.text))
        .flatMap((item) => valuesOf(item)),
    }));
  return [...nodes.flatMap((node) => entryAt(node) ?? []), ...listed];
};
