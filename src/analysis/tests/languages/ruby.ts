import { fieldOf, partsOf, type SyntaxNode } from "../../syntax/tree.ts";
import { type Chain, lastArguments } from "../chains.ts";
import { contentOf, headOf, isString } from "../../syntax/spelling.ts";
import { type Declared, type Dialect, type Import, replacing } from "./dialect.ts";

const TEST = /^(?:[xf]?(?:it|specify|example|scenario)|its|test|should)\(\)$/;
const SHARED_TESTS = /^(?:it_behaves_like|it_should_behave_like|include_examples)\(\)$/;
const GROUP = /^(?:RSpec\.)?(?:[xf]?(?:describe|context|feature)|shared_examples(?:_for)?)\(\)$/;

const calledAt = (chain: Chain): Declared | undefined => {
  const runs = fieldOf(chain.node, "block");
  const args = lastArguments(chain).filter((arg) => arg !== runs);
  const name = args[0] ? contentOf(args[0]) : "";
  const labels = [chain.path, ...args.slice(1).map(headOf)];
  if (GROUP.test(chain.path) && runs) return { kind: "group", name, labels };
  if (SHARED_TESTS.test(chain.path)) return { kind: "test", name, labels, isChecked: true };
  if (!TEST.test(chain.path) || (!runs && !isString(args[0]))) return undefined;
  return { kind: "test", name, runs, labels: runs ? labels : [...labels, ":pending"] };
};

const declaredAt = (node: SyntaxNode, chain: Chain | undefined): Declared | undefined => {
  if (chain) return calledAt(chain);
  if (!node.isNamed || (node.type !== "class" && node.type !== "method")) return undefined;
  const name = fieldOf(node, "name")?.text ?? "";
  if (node.type === "class") return { kind: "group", name, labels: [] };
  return name.startsWith("test_") ? { kind: "test", name, runs: node, labels: [] } : undefined;
};

const importsAt = (node: SyntaxNode): Array<Import> | undefined => {
  if (node.type !== "call" || !/^require(?:_relative)?$/.test(fieldOf(node, "method")?.text ?? "")) return undefined;
  return partsOf(fieldOf(node, "arguments")).map((path) => ({ name: "*", source: contentOf(path) }));
};

export const ruby: Dialect = {
  steps: { call: { inner: "receiver", name: "method", calls: true } },
  declaredAt,
  importsAt,
  emptying: (runs) => {
    const body = fieldOf(runs, "body");
    return body && replacing(body, "nil");
  },
  assertion:
    /^(?:expect\(\)|is_expected\b|(?:assert|refute)\w*\(\)$|should(?:_not)?\(\)$)|\.(?:should(?:_not)?|must_\w+|wont_\w+)\(/,
  expectedFirst: /^(?:assert|refute)_(?!includes|operator|predicate|respond)/,
  failure: /^flunk\b/,
  raising: /^(?:raise|fail|abort)\b|^exit[ (][1-9]/,
  mayCheck: /^(?!(?:puts|p|pp|print|allow|double|sleep|eql?|equal|be\w*)\()\w+\(\)$|!\(\)/,
  catchesFailures: /\b(?:Exception|Assertion|ExpectationNotMetError)\b/,
  hook: /^(?:setup|teardown|before|after|around)$/,
  mock: /^allow(?:_any_instance_of)?\(|^stub_(?:request|const)\b|^[\w:.@]+\.stubs?\b/,
  labelMarks: [
    [/^x(?:it|specify|example|scenario|describe|context|feature)\(|^:(?:skip|pending)$/, "skipped"],
    [/^:?(?:skip|pending)(?::|=>)(?:true|")/, "skipped"],
    [/^f(?:it|specify|example|scenario|describe|context)\(|^:focus$|^focus:true/, "focused"],
    [/^:?(?:skip|pending|if|unless)(?::|=>)(?!false$)/, "maySkip"],
  ],
  statementMarks: [
    [/^(?:skip|omit)(?:$|[ ("])/, "skipped"],
    [/^pending(?:$|[ ("])/, "mayFail"],
    [/^exit!?(?:[ (]?(?:0|true)\)?)?$/, "exits"],
  ],
  redefinesTests: true,
};
