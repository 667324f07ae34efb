// Code as its tokens, so that nothing depends on what a formatter changes.
import { isComment, nodesIn, partsOf, type SyntaxNode } from "./tree.ts";

const STRING = /^(?:(?:template_|encapsed_)?string|\w*string_literal|heredoc_body|heredoc|nowdoc|text_block)$/;
const PLAIN_VALUE =
  /^(?:number|integer|float|\w*(?:int|integer|float|point|char|character|rune|boolean|null)_literal|true|false|null|nil|none|undefined|boolean|simple_symbol|regex)$/;
const NAME = /(?:^|_)identifier$|^(?:name|constant)$/;
const BINDS_TIGHTLY = /binary|unary|operator|member|attribute|selector|field/;
const QUOTED = /^[a-zA-Z]{0,2}(#*)("""|'''|["'`])([\s\S]*)\2\1$/;

export const isString = (node: SyntaxNode | undefined): boolean => node?.isNamed === true && STRING.test(node.type);
export const isName = (node: SyntaxNode | undefined): boolean => node?.isNamed === true && NAME.test(node.type);

/** A number, a string or the like, written out. */
export const isLiteral = (node: SyntaxNode): boolean => isString(node) || (node.isNamed && PLAIN_VALUE.test(node.type));

/** What a string says, or any other code as it is written. */
export const contentOf = ({ text }: SyntaxNode): string =>
  (QUOTED.exec(text)?.[3] ?? text).replaceAll("\r", "").replace(/\\(["'`])/g, "$1");

const isLayout = (token: SyntaxNode): boolean => {
  if (token.type === ";" || token.start === token.end) return true;
  const { parent } = token;
  if (parent === undefined || (token.type !== "(" && token.type !== ")")) return false;
  if (parent.type === "parenthesized_expression") return !BINDS_TIGHTLY.test(parent.parent?.type ?? "");
  return parent.parent?.type === "arrow_function" && parent.children.length === 3;
};

/** The first tokens of a node. A string is one token. */
export const tokensOf = (top: SyntaxNode, most = Infinity): Array<SyntaxNode> => {
  const tokens: Array<SyntaxNode> = [];
  const waiting = [top];
  for (let node = waiting.pop(); node !== undefined && tokens.length < most; node = waiting.pop()) {
    if (isComment(node) || node.type === "line_continuation") continue;
    if (node.children.length > 0 && !isLiteral(node)) {
      for (const child of node.children.slice(0, most).reverse()) waiting.push(child);
    } else if (!isLayout(node)) {
      if (tokens.at(-1)?.type === "," && /^[)\]}]$/.test(node.type)) tokens.pop();
      tokens.push(node);
    }
  }
  return tokens;
};

/** A formatter may take the quotes off an object's key. */
const isQuotedKey = (token: SyntaxNode) =>
  token.field === "key" && token.parent?.parent?.type === "object" && /^.[a-z_]\w*.$/i.test(token.text);

export const spellingOfToken = (token: SyntaxNode): string => {
  if (!isString(token)) return token.text;
  return isQuotedKey(token) ? contentOf(token) : `"${contentOf(token)}"`;
};

const spell = (tokens: ReadonlyArray<SyntaxNode>): string => {
  const words = tokens.map(spellingOfToken);
  const needsSpace = (index: number) => /\w/.test(words[index - 1]?.at(-1) ?? "") && /^\w/.test(words[index] ?? "");
  return words.map((word, index) => (needsSpace(index) ? ` ${word}` : word)).join("");
};

/** The same for any layout, quotes, comments, semicolons and trailing commas. */
export const spellingOf = (node: SyntaxNode | undefined): string => (node ? spell(tokensOf(node)) : "");

const TOKENS_IN_HEAD = 24;

/** The spelling of a node's beginning, which takes the same time however large the node is. */
export const headOf = (node: SyntaxNode): string => spell(tokensOf(node, TOKENS_IN_HEAD));

export const literalsIn = (node: SyntaxNode): Array<string> =>
  tokensOf(node)
    .filter((token) => isLiteral(token) && !isQuotedKey(token))
    .map(spellingOfToken);

export const namesIn = (node: SyntaxNode): Array<string> =>
  nodesIn(node)
    .filter(isName)
    .map(({ text }) => text);

/** Neighbouring nodes as one. The grammar leaves the arguments of a Rust macro as loose tokens. */
export const joined = (nodes: ReadonlyArray<SyntaxNode>): SyntaxNode | undefined => {
  const [first, last] = [nodes[0], nodes.at(-1)];
  if (first?.parent === undefined || last === undefined || first === last) return first;
  const text = first.parent.text.slice(first.start - first.parent.start, last.end - first.parent.start);
  return { ...first, type: "tokens", isNamed: true, end: last.end, text, children: nodes };
};

/** What the commas in a pair of brackets separate. */
export const itemsOf = (list: SyntaxNode | undefined): Array<SyntaxNode> => {
  if (list?.type !== "token_tree") return partsOf(list);
  const items: Array<Array<SyntaxNode>> = [[]];
  for (const token of list.children.slice(1, -1)) {
    if (token.type === ",") items.push([]);
    else if (!isComment(token)) items.at(-1)?.push(token);
  }
  return items.flatMap((tokens) => joined(tokens) ?? []);
};

/** Code on one line, for a message. */
export const shortened = (text: string, longest = 60): string => {
  const line = text.replace(/\s+/g, " ").replace(/(?<=[([]) |,? (?=[)\]])| (?=\.\w)|;$/g, "");
  return line.length > longest ? `${line.slice(0, longest - 1)}…` : line;
};
