import { ancestorsOf, fieldOf, isComment, partsOf, type SyntaxNode } from "../../syntax/tree.ts";
import type { Arm, Import, Language } from "../language.ts";
import {
  after,
  afterOpening,
  before,
  childOfType,
  inBraces,
  insertion,
  isIn,
  setOf,
  siblingBefore,
  textsOf,
} from "../sites.ts";

const LISTS = setOf("source_file declaration_list block");
const ITEM_LISTS = setOf("source_file declaration_list");
const CONSTANT = setOf("const_item static_item const_block enum_variant array_type type_arguments");
const LINT =
  /^#!?\[\s*(?:cfg_attr\([^,]*,\s*)?(?:allow|warn|deny|forbid|expect|doc|must_use|inline|cold|deprecated|rustfmt|clippy)\b/;
const TEST =
  /^#\[\s*(?:cfg\(\s*(?:all\(\s*(?:[^()]*,\s*)?)?test\s*[,)]|(?:\w+::)*(?:test|rstest|test_case|bench|quickcheck)\b)/;

/** The attributes that stand before an item or a statement. */
export const attributesOf = (node: SyntaxNode): Array<SyntaxNode> => {
  const found: Array<SyntaxNode> = [];
  for (let above = siblingBefore(node); above?.type === "attribute_item"; above = siblingBefore(above))
    found.unshift(above);
  return found;
};

const isInlineTest = (node: SyntaxNode) =>
  node.isNamed &&
  node.type !== "attribute_item" &&
  !isComment(node) &&
  isIn(node, ITEM_LISTS) &&
  attributesOf(node).some(({ text }) => TEST.test(text));

const armAt = (node: SyntaxNode): Arm | undefined => {
  const { type, field, parent } = node;
  if (type === "match_arm") return { body: fieldOf(node, "value"), isDefault: fieldOf(node, "pattern")?.text === "_" };
  if (field === "consequence") return { body: node, test: fieldOf(parent, "condition") };
  if (type !== "block") return undefined;
  if (field === "alternative") return { body: node, test: fieldOf(parent, "pattern") };
  return parent?.type === "else_clause" ? { body: node, isDefault: true } : undefined;
};

const pathsIn = (node: SyntaxNode | undefined, prefix: string): Array<Import> => {
  if (node === undefined) return [];
  if (node.type === "use_list") return partsOf(node).flatMap((part) => pathsIn(part, prefix));
  if (node.type === "scoped_use_list")
    return pathsIn(fieldOf(node, "list"), `${prefix}${fieldOf(node, "path")?.text ?? ""}::`);
  const key = (prefix + node.text).replace(/::self$/, "").replace(/\s+/g, " ");
  return [{ binding: /\w+$/.exec(key)?.[0], key }];
};

const isConstFunction = (node: SyntaxNode) =>
  childOfType(childOfType(node, "function_modifiers"), "const") !== undefined;

/** What the compiler works out can write no file. A closure is run later, wherever it stands. */
const runsAtRunTime = (node: SyntaxNode): boolean => {
  const context = ancestorsOf(node).find(
    ({ type, field }) =>
      type === "function_item" || type === "closure_expression" || CONSTANT.has(type) || field === "length",
  );
  return context?.type === "closure_expression" || (context?.type === "function_item" && !isConstFunction(context));
};

/** Of several blocks under `#[cfg]`, any may turn out to be the last and give the value, so no marker may follow one. */
const startOfAlternatives = (statement: SyntaxNode): number => {
  const first = attributesOf(statement)[0] ?? statement;
  const earlier = siblingBefore(first);
  const mayBeLast = earlier?.text.endsWith("}") && attributesOf(earlier).some(({ text }) => text.startsWith("#[cfg("));
  return earlier && mayBeLast && first !== statement ? startOfAlternatives(earlier) : first.start;
};

const siteAt: Language["siteAt"] = (node) => {
  if (!runsAtRunTime(node) || node.type === "inner_attribute_item" || node.type === "label") return undefined;
  if (node.parent?.type === "block") return { ...before(node), start: startOfAlternatives(node) };
  return isIn(node, LISTS) ? undefined : inBraces(node);
};

const rustString = (text: string) => `"${text.replace(/[\\"]/g, "\\$&")}"`;

/** It names `std` for itself, for a `no_std` crate, and trips no lint, since a crate may forbid allowing one. */
const markerOf = (id: number, sink: string) =>
  `{ extern crate std as gravitas_std;
    static SEEN: gravitas_std::sync::atomic::AtomicBool = gravitas_std::sync::atomic::AtomicBool::new(false);
    if !SEEN.load(gravitas_std::sync::atomic::Ordering::Relaxed) {
      SEEN.store(true, gravitas_std::sync::atomic::Ordering::Relaxed);
      let _ = gravitas_std::fs::OpenOptions::new().append(true).create(true).open(${rustString(sink)})
        .and_then(|mut gravitas_sink| gravitas_std::io::Write::write_all(&mut gravitas_sink, b"${id}\\n")).is_ok();
    } }`.replace(/\n\s*/g, " ");

const DEFAULTS: ReadonlyArray<readonly [RegExp, string]> = [
  [/^\(\)$/, "()"],
  [/^bool$/, "false"],
  [/^[iu](?:\d+|size)$/, "0"],
  [/^f\d+$/, "0.0"],
  [/^char$/, "'\\0'"],
  [/^&(?:'\w+ )?str$/, '""'],
  [/^&(?:'\w+ )?\[[^;]*\]$/, "&[]"],
  [/^Option</, "None"],
  [/^(?:String$|(?:Vec|VecDeque|BTreeMap|BTreeSet)<|HashMap<[^,]*,[^,]*$|HashSet<[^,]*$)/, "Default::default()"],
  [/^(?:\w+::)*fmt::Result$/, "Ok(())"],
];

const defaultOf = (type: SyntaxNode | undefined): string | undefined => {
  if (type === undefined) return "()";
  if (type.type === "tuple_type") {
    const values = partsOf(type).map(defaultOf);
    return values.includes(undefined) ? undefined : `(${values.join(", ")},)`;
  }
  if (/^(?:\w+::)*Result</.test(type.text)) {
    const value = defaultOf(partsOf(fieldOf(type, "type_arguments")).find((part) => part.type !== "lifetime"));
    return value && `Ok(${value})`;
  }
  return DEFAULTS.find(([pattern]) => pattern.test(type.text))?.[1];
};

const innerAttributeOf = (block: SyntaxNode) => block.children.findLast(({ type }) => type === "inner_attribute_item");

const returningAtOnce: Language["returningAtOnce"] = (definition, body) => {
  // A constant may need its value to compile.
  if (isConstFunction(definition)) return [];
  const value = defaultOf(fieldOf(definition, "return_type"));
  const leaving = value === undefined ? 'panic!("does nothing")' : `return ${value}`;
  return [insertion(innerAttributeOf(body)?.end ?? body.start + 1, ` if true { ${leaving}; } `)];
};

const functionAt: Language["functionAt"] = (node) => {
  if (node.type === "closure_expression") return { name: undefined, body: fieldOf(node, "body") };
  if (node.type !== "function_item") return undefined;
  const holder = node.parent?.parent;
  const parts = holder?.type === "impl_item" ? textsOf([fieldOf(holder, "trait"), fieldOf(holder, "type")]) : [];
  return { name: fieldOf(node, "name")?.text, owner: parts.join(" for ") || undefined, body: fieldOf(node, "body") };
};

const onlyNamesLifetimes = (node: SyntaxNode): boolean =>
  /^type_(?:arguments|parameters)$/.test(node.type)
    ? partsOf(node).every(({ type }) => type.startsWith("lifetime"))
    : node.type === "lifetime" && node.parent?.type === "reference_type";

export const rust: Language = {
  isNoise: (node) =>
    isComment(node) ||
    node.type === "empty_statement" ||
    onlyNamesLifetimes(node) ||
    (node.type.endsWith("attribute_item") && LINT.test(node.text)),
  isInlineTest,
  standsFor: (node) => {
    const isPlainType = node.type === "generic_type" && partsOf(node).some(onlyNamesLifetimes);
    return node.type === "parenthesized_expression" || isPlainType ? partsOf(node)[0] : undefined;
  },
  spellingOf: ({ type, text }) => (type.endsWith("string_literal") ? `"${text.replace(/\\\r?\n\s*/g, "")}` : undefined),
  decorator: "attribute_item",
  isBlock: ({ type }) => LISTS.has(type),
  isStatement: (node) => isIn(node, LISTS),
  functionAt,
  armAt,
  namesIn: (statement) => {
    if (statement.type === "impl_item")
      return textsOf([fieldOf(statement, "type")]).map((type) => type.replace(/<.*/s, ""));
    return /_item$|^macro_definition$/.test(statement.type) ? textsOf([fieldOf(statement, "name")]) : [];
  },
  importsIn: (statement) => {
    const visibility = childOfType(statement, "visibility_modifier")?.text ?? "";
    if (statement.type === "mod_item" && !fieldOf(statement, "body"))
      return [{ key: `${visibility} mod ${fieldOf(statement, "name")?.text}` }];
    return statement.type === "use_declaration" ? pathsIn(fieldOf(statement, "argument"), `${visibility} `) : undefined;
  },
  exit: /^(?:(?:std::)?process::(?:exit|abort)|exit)\(/,
  beyondTests: /^#\[cfg\(|\bcfg!\(/,
  siteAt,
  siteInEmpty: (block) => {
    if (block.type !== "block" || !runsAtRunTime(block)) return undefined;
    const attribute = innerAttributeOf(block);
    return attribute ? after(attribute) : afterOpening(block);
  },
  marking: (_tree, _ids, sink) => ({ markerOf: (id) => markerOf(id, sink), support: [] }),
  returningAtOnce,
  // The later body stays, since a crate may deny unused imports. Two bodies cannot share one `impl Trait`.
  restoredBody: (earlier, body) =>
    /\bimpl\b/.test(fieldOf(body.parent, "return_type")?.text ?? "") || innerAttributeOf(body)
      ? earlier.text
      : `{ if true ${earlier.text} else ${body.text} }`,
};
