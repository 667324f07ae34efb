// `expect(sum).not.toBe(3)` as a flat list of names and arguments, the same in every language.
import { fieldOf, partsOf, type SyntaxNode } from "../syntax/tree.ts";
import { contentOf, itemsOf } from "../syntax/spelling.ts";

/** The fields of one kind of node that is a step in a chain. A step that names no field only wraps its first part. */
export interface StepShape {
  readonly inner?: string;
  readonly name?: string;
  /** Whether it is a call, whose arguments are in the field `arguments`, or are a macro's tokens. */
  readonly calls?: boolean;
}

export type StepShapes = Readonly<Record<string, StepShape>>;

export interface Link {
  /** Empty for a call of a call's result, and `?` for a start that is no name. */
  readonly name: string;
  /** The chain up to here. */
  readonly node: SyntaxNode;
  /** Absent when it is not called. A Ruby block comes last. */
  readonly args?: ReadonlyArray<SyntaxNode>;
}

export interface Chain {
  readonly node: SyntaxNode;
  readonly links: ReadonlyArray<Link>;
  /** Without the arguments: `expect().not.toBe()`. */
  readonly path: string;
}

const innerOf = (node: SyntaxNode, shape: StepShape) => {
  if (shape.inner !== undefined) return fieldOf(node, shape.inner);
  return shape.name === undefined ? partsOf(node)[0] : undefined;
};

const argumentsOf = (call: SyntaxNode): Array<SyntaxNode> => {
  const list = fieldOf(call, "arguments") ?? call.children.find(({ type }) => type === "token_tree");
  const isOneArgument = list?.type === "template_string" || list?.type === "generator_expression";
  const written = isOneArgument ? [list] : itemsOf(list);
  const block = fieldOf(call, "block");
  const values = written.map((item) => (item.type === "argument" ? (partsOf(item).at(-1) ?? item) : item));
  return block ? [...values, block] : values;
};

/** Whether a node is the whole of a chain, and not the beginning of a longer one. */
export const endsChain = (node: SyntaxNode, shapes: StepShapes): boolean => {
  const shape = shapes[node.type];
  if (!node.isNamed || shape === undefined || (shape.inner ?? shape.name) === undefined) return false;
  for (let inner = node; inner.parent !== undefined; inner = inner.parent) {
    const outer = shapes[inner.parent.type];
    if (outer === undefined || innerOf(inner.parent, outer) !== inner) return true;
    if ((outer.inner ?? outer.name) !== undefined) return false;
  }
  return true;
};

const nameOfStart = ({ text }: SyntaxNode) => (text.length < 100 && /^[\w$@\\]+$/.test(text) ? text : "?");

export const chainOf = (node: SyntaxNode, shapes: StepShapes): Chain => {
  const steps: Array<SyntaxNode> = [];
  for (let step: SyntaxNode | undefined = node; step !== undefined;) {
    steps.push(step);
    const shape: StepShape | undefined = shapes[step.type];
    step = shape && innerOf(step, shape);
  }
  const links: Array<Link> = [];
  for (const step of steps.reverse()) {
    const shape = shapes[step.type];
    const member = shape?.name === undefined ? undefined : fieldOf(step, shape.name);
    const name = shape === undefined ? nameOfStart(step) : member && contentOf(member);
    if (name !== undefined) links.push({ name, node: step });
    if (!shape?.calls) continue;
    const called = links.at(-1)?.args === undefined ? links.pop() : undefined;
    links.push({ name: called?.name ?? "", node: step, args: argumentsOf(step) });
  }
  const path = links.map(({ name, args }, index) => `${index > 0 && name ? "." : ""}${name}${args ? "()" : ""}`);
  return { node, links, path: path.join("") };
};

export const lastArguments = ({ links }: Chain): ReadonlyArray<SyntaxNode> => links.at(-1)?.args ?? [];
