// Where markers go, what they are, and how a function is made to do nothing.
import { fieldOf, type SyntaxNode } from "../../../syntax/tree.ts";
import type { Language } from "../../language.ts";
import {
  after,
  afterOpening,
  around,
  before,
  endOf,
  inBraces,
  insertion,
  MARKER,
  siblingBefore,
  wrapping,
} from "../../sites.ts";
import { FUNCTION_DECLARATIONS, has, isListed } from "./nodes.ts";

const isDirective = (node: SyntaxNode) => node.type === "expression_statement" && node.children[0]?.type === "string";
const callsSuper = (node: SyntaxNode | undefined) => fieldOf(node?.children[0], "function")?.type === "super";

export const siteAt: Language["siteAt"] = (node) => {
  if (node.type === "hash_bang_line" || node.parent?.type === "class_body") return undefined;
  if (isListed(node)) {
    // Nothing may stand between a function and its overloads, and a function's declaration does not run.
    if (FUNCTION_DECLARATIONS.has((fieldOf(node, "declaration") ?? node).type)) return undefined;
    if (isDirective(node)) return undefined;
    return callsSuper(node) && siblingBefore(node)?.type === "{" ? after(node, ";") : before(node);
  }
  return /_(?:statement|declaration)$/.test(node.type) ? inBraces(node) : around(node, `(${MARKER}, `, ")");
};

export const siteInEmpty: Language["siteInEmpty"] = (block) => {
  const directive = block.children.findLast(isDirective);
  // An empty case is one more label for the next, and tsc can forbid falling through from one that has code.
  if (block.type !== "statement_block") return undefined;
  return directive ? after(directive, ";") : afterOpening(block);
};

/**
 * One line at the file's end, which tsc is told to pass over, and which is hoisted. Its first call takes hold of the real
 * file functions, before a test can spy on them. Node before 20.16 has no `getBuiltinModule`, and a module there has no `require`.
 */
const writerOf = (name: string, sink: string) =>
  `function ${name}(id) { var self = ${name}; if (self[id]) return; self[id] = true;
    var write = function (fs) {
      var io = self.io || (self.io = { open: fs.openSync, write: fs.writeSync, close: fs.closeSync });
      if (id < 0) return;
      var file = io.open(${JSON.stringify(sink)}, "a"); io.write(file, id + "\\n"); io.close(file);
    };
    try {
      var host = globalThis.process, fs = "fs";
      if (self.io) write();
      else if (host && host.getBuiltinModule) write(host.getBuiltinModule(fs));
      else if (typeof jest === "object") write(jest.requireActual(fs));
      else if (typeof require === "function") write(require(fs));
      else import(/* @vite-ignore */ fs).then(write).catch(function () {});
    } catch (error) {} }`.replace(/\n\s*/g, " ");

export const marking: Language["marking"] = ({ text }, ids, sink) => {
  // Jest lets a mock's factory use only the outer names that start with "mock".
  const name = `mockGravitasMarker${ids[0]}`;
  return {
    // A function that is sent to a worker or a browser as text leaves the writer behind.
    markerOf: (id) => `typeof ${name} === "function" && ${name}(${id})`,
    support: [insertion(text.length, `\n// @ts-ignore\n;${writerOf(name, sink)} ${name}(-1);\n`)],
  };
};

/** True, though tsc cannot tell: it would not narrow types in code that it knows to be dead. */
const ALWAYS = "[].length === 0";

export const returningAtOnce: Language["returningAtOnce"] = (definition, body, { path }) => {
  const isTyped = /\.[cm]?tsx?$/.test(path);
  const nothing = isTyped ? "(undefined as never)" : "undefined";
  if (body.type !== "statement_block") return wrapping(body, `${ALWAYS} ? ${nothing} : (`, ")");
  const isConstructor = fieldOf(definition, "name")?.text === "constructor";
  // tsc wants every field set on every way out of a constructor.
  if (isConstructor && isTyped) return [];
  const superCall = isConstructor ? body.children.find(callsSuper) : undefined;
  return [
    insertion(
      superCall ? endOf(superCall) : body.start + 1,
      `; if (${ALWAYS}) return ${has(definition, "set") ? "" : nothing};`,
    ),
  ];
};
