// What a function or an arm is there for: to be filled in later, to be overridden, or never to run.
import { ancestorsOf, fieldOf, isComment, nodesIn, partsOf } from "../syntax/tree.ts";
import type { Outline } from "./outline.ts";
import { type NamedFunction, outwardFrom, type Piece } from "./pieces.ts";
import { codeOf } from "./sites.ts";

const EMPTY_STATEMENT = /^(?:pass|\.\.\.|return|undefined|void 0|\(\))?\s*;?$/;
const PLAIN_RESULT = /^(?:return\b)?(?:[\s,;()[\]{}]|null|nil|None|undefined|true|false|Ok|-?\d|b?""|b?'')*$/i;
const EMPTY_RESULT = /^(?:return\b)?[\s(]*(?:\{\}|\[\]|null|nil|None|b?""|b?''|0)[\s);]*$/;
const FAILS = /^(?:throw|raise|fail|panic|todo|unimplemented)\b|^return\b.*\b(?:errors\.New|Errorf|Err|reject)\(/;
const NOT_IMPLEMENTED = /not[\s_]*(?:yet[\s_]*)?impl|unimplemented|\btodo\b|implement me/i;
const TO_DO = /\b(?:TODO|FIXME|XXX)\b|not (?:yet )?implemented|implement (?:me|this|later)/i;
const FOR_SUBCLASSES = /sub-?class|overrid|abstract|must (?:be )?implement|derived class|child class/i;
const ABSTRACT_CLASS = /\b(?:ABC|ABCMeta|Protocol|Interface|abstract|trait)\b|Abstract|Base\w*\s*(?:[:({<]|$)|Mixin/;
const HOLDS_METHODS =
  /^(?:abstract_)?(?:class|module|object|interface|trait|impl|enum)(?:_declaration|_definition|_item)?$/;
const UNREACHABLE =
  /\b(?:unreachable|assert_?never|assert_?unreachable|absurd|exhaustive\w*|AssertionError)\b|(?::|satisfies|as) never\b|(?:never|not|can't|cannot) (?:happen|be reached)/i;

const statementsOf = ({ children }: Piece) => children.map(({ node }) => codeOf(node));

const isEmpty = (piece: Piece) => statementsOf(piece).every((text) => EMPTY_STATEMENT.test(text));

const saysNotImplemented = (piece: Piece) => {
  const statements = statementsOf(piece);
  return statements.length === 1 && statements.every((text) => FAILS.test(text) && NOT_IMPLEMENTED.test(text));
};

const ignoresItsInput = (piece: Piece) =>
  partsOf(fieldOf(piece.node, "parameters")).some(({ text }) => !text.startsWith("_")) &&
  statementsOf(piece).every((text) => EMPTY_RESULT.test(text));

const hasToDo = (piece: Piece) => {
  const { node } = piece.parent ?? piece;
  const above = node.parent?.children.find((comment) => isComment(comment) && comment.line === node.line - 1);
  return TO_DO.test(piece.node.text) || TO_DO.test(above?.text ?? "");
};

/** The first line of the class, trait or object that a method is in. */
const classLineOf = ({ node }: Piece): string | undefined =>
  ancestorsOf(node)
    .find(({ type, parent }) => parent !== undefined && HOLDS_METHODS.test(type))
    ?.text.split("\n", 1)[0];

const isAbstract = (piece: NamedFunction, { functions }: Outline): boolean => {
  const classLine = classLineOf(piece);
  if (classLine === undefined || /\btodo\b/i.test(piece.node.text)) return false;
  if (piece.decorators.some(({ text }) => text.includes("abstract")) || FOR_SUBCLASSES.test(piece.node.text))
    return true;
  // `class Square(BaseShape)` is not itself a base, and has to do the work.
  if (ABSTRACT_CLASS.test(classLine.replace(/(?:[(,<]|extends|implements)\s*\w*(?:Base|Abstract|Mixin)\w*/g, "")))
    return true;
  const className = /\bclass\s+(\w+)/.exec(classLine)?.[1];
  const basesOf = (other: Piece) =>
    classLineOf(other)
      ?.split(/\bclass\s+\w+/)[1]
      ?.split(/\W+/) ?? [];
  return functions.some((other) => other.name === piece.name && className && basesOf(other).includes(className));
};

/** An empty function is a hook if something says so: a class, a decorator, a comment or its name. */
const isHook = (piece: NamedFunction): boolean =>
  classLineOf(piece) !== undefined ||
  piece.owner !== undefined ||
  piece.decorators.length > 0 ||
  outwardFrom(piece).some((outer) => outer !== piece && outer.role === "function") ||
  nodesIn(piece.node).some(isComment) ||
  /no_?op|nothing|ignore|empty|^_|^on[A-Z_]/i.test(piece.name);

export const intentOf = (piece: NamedFunction, outline: Outline): "works" | "placeholder" | "no behaviour" => {
  if (saysNotImplemented(piece)) return isAbstract(piece, outline) ? "no behaviour" : "placeholder";
  if (isEmpty(piece)) return hasToDo(piece) || !isHook(piece) ? "placeholder" : "no behaviour";
  if (ignoresItsInput(piece) && !isHook(piece)) return "placeholder";
  const hasNoLogic = statementsOf(piece).every((text) => PLAIN_RESULT.test(text));
  return hasNoLogic && hasToDo(piece) ? "placeholder" : "works";
};

/** A program's entry point, code for another platform, or an arm that says it cannot be reached. */
export const isBeyondTests = (piece: Piece, { language, tree }: Outline): boolean =>
  language.isConditional?.(tree) === true ||
  outwardFrom(piece).some((outer) => {
    const { arm, decorators, name, children } = outer;
    // An `else` is as far beyond choice as the condition before it.
    const test = arm?.isDefault ? outer.parent?.children[0]?.arm?.test : arm?.test;
    if ([test, ...decorators].some((node) => node && language.beyondTests?.test(node.text))) return true;
    if (name === "main") return ["go", "rust", "java"].includes(tree.language);
    const isSimple = children.length <= 2 && children.every((child) => child.children.length === 0);
    return arm !== undefined && isSimple && UNREACHABLE.test(statementsOf(outer).join("\n"));
  });
