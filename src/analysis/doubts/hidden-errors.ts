// Handlers that take every error and then do nothing with it: they neither log it, pass it on nor look at it.
import type { LanguageId } from "../syntax/grammars.ts";
import { fieldOf, nodesIn, partsOf, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";
import type { Finding } from "./finding.ts";
import { functionAround, isFunction } from "../syntax/shapes.ts";
import { argumentsOf, calleeOf, functionName, isCall, receiverOf, resultOf, statementsOf } from "./expressions.ts";
import { isWrittenOut } from "./values.ts";

interface CatchAll {
  /** The code whose errors it takes. */
  readonly guarded: SyntaxNode | undefined;
  readonly handler: SyntaxNode | undefined;
}

const EVERY_ERROR = /(?<![\w.\\:])\\?(?:(?:Base|Runtime)?Exception|Throwable|StandardError)\b/;

const takesEveryError = (kinds: SyntaxNode | undefined) => kinds === undefined || EVERY_ERROR.test(kinds.text);

const catchClause = (node: SyntaxNode, kinds: SyntaxNode | undefined, handler: SyntaxNode | undefined) =>
  takesEveryError(kinds) ? { guarded: fieldOf(node.parent, "body") ?? node.parent, handler } : undefined;

const returnsError = (node: SyntaxNode) => /\berror\)?$/.test(fieldOf(functionAround(node), "result")?.text ?? "");

const CATCH_ALLS: Record<LanguageId, (node: SyntaxNode) => CatchAll | undefined> = {
  javascript: (node) => {
    if (node.type === "catch_clause") return catchClause(node, undefined, fieldOf(node, "body"));
    const [callback] = isCall(node) && calleeOf(node).endsWith(".catch") ? argumentsOf(node) : [];
    if (callback === undefined || !isFunction(callback)) return undefined;
    return { guarded: receiverOf(node), handler: fieldOf(callback, "body") };
  },
  python: (node) => {
    if (node.type === "except_clause") return catchClause(node, fieldOf(node, "value"), partsOf(node).at(-1));
    const suppresses =
      node.type === "with_statement" && /\bsuppress\((?:Base)?Exception\)/.test(partsOf(node)[0]?.text ?? "");
    return suppresses ? { guarded: fieldOf(node, "body"), handler: undefined } : undefined;
  },
  java: (node) =>
    node.type === "catch_clause" ? catchClause(node, partsOf(node)[0], fieldOf(node, "body")) : undefined,
  php: (node) =>
    node.type === "catch_clause" ? catchClause(node, fieldOf(node, "type"), fieldOf(node, "body")) : undefined,
  ruby: (node) => {
    if (node.type === "rescue_modifier") return { guarded: fieldOf(node, "body"), handler: fieldOf(node, "handler") };
    const isRescue = node.type === "rescue" && node.isNamed;
    return isRescue ? catchClause(node, fieldOf(node, "exceptions"), fieldOf(node, "body")) : undefined;
  },
  go: (node) => {
    const dropsPanic = /_statement$/.test(node.type) && /^(?:_\s*=\s*)?recover\(\)$/.test(node.text);
    if (dropsPanic) return { guarded: undefined, handler: undefined };
    if (node.type !== "if_statement") return undefined;
    const [start, condition, handler] = ["initializer", "condition", "consequence"].map((name) => fieldOf(node, name));
    if (/\brecover\(\).*!=\s*nil$/.test(`${start?.text} ${condition?.text}`)) return { guarded: undefined, handler };
    const reportsSuccess = /^\{\s*return\b.*\bnil\s*\}$/.test(handler?.text.replace(/\/\/.*/g, "") ?? "");
    const dropsError = /^err\s*!=\s*nil$/.test(condition?.text ?? "") && reportsSuccess && returnsError(node);
    return dropsError ? { guarded: start, handler } : undefined;
  },
  rust: (node) => {
    if (node.type !== "match_arm" || !/^Err\(_\w*\)$/.test(fieldOf(node, "pattern")?.text ?? "")) return undefined;
    const handler = fieldOf(node, "value");
    // These are how Rust says that something failed.
    if (/\b(?:Err|None|false)\b/.test(handler?.text ?? "")) return undefined;
    return { guarded: fieldOf(node.parent?.parent, "value"), handler };
  },
};

const MAKES_EMPTY_VALUE = /^(?:Ok|Some|dict|list|set|tuple|Decimal|vec!|[A-Z]\w*(?:\.|::)(?:of|empty\w*|new|default))$/;
const PASSES_ERROR_ON = /^(?:throw|raise|retry|yield|new_|object_creation)/;

const doesNothing = (statement: SyntaxNode): boolean => {
  const result = resultOf(statement);
  if (result === undefined) return true;
  const acts = (node: SyntaxNode) =>
    PASSES_ERROR_ON.test(node.type) || (isCall(node) && !MAKES_EMPTY_VALUE.test(calleeOf(node)));
  if (nodesIn(result).some(acts) || /^(?:echo|print)/.test(result.type)) return false;
  // `return fallback` hides as much as `return 0`, but `return error` and Ruby's bare `raise` do not.
  const isFallback =
    result !== statement && /^\$?(?!e$|ex|err)\w+$/i.test(result.text) && /^return/.test(statement.type);
  return isFallback || (isWrittenOut(result) && !/err|fail|invalid/i.test(result.text));
};

/** Its name tells its callers that a failure is one of its answers. */
const ANSWERS_WITH_FAILURE =
  /^_*(?:is|has|can|try|safe|maybe|supports?|detect|probe)(?:[A-Z_]|$)|[eE]xists|Safe|_safe|[oO]r_?(?:[nN]ull|[nN]one|[uU]ndefined|[dD]efault)$|\?$|^__del__$|Quietly$/;
/** Tidying up, and finding out whether something is there. */
const MAY_FAIL =
  /^import\s|^from\s|\bnew (?:URL|RegExp|TextDecoder|Intl\.\w+)\(|\.finally\(|\b(?:require(?:\.resolve)?|import|close|unlink|rm|rmdir|rmtree|kill|terminate|dispose|destroy|cancel|abort|disconnect|l?stat|access|realpath)(?:Sync)?\(/i;

const isExpected = (node: SyntaxNode, { guarded, handler }: CatchAll): boolean => {
  const steps = statementsOf(guarded);
  const answersYesOrNo =
    /^return true\b/i.test(steps.at(-1)?.text ?? "") && /\breturn false\b/i.test(handler?.text ?? "");
  const isAttempt = steps.length <= 2 && steps.some(({ text }) => text.length < 200 && MAY_FAIL.test(text));
  return answersYesOrNo || isAttempt || ANSWERS_WITH_FAILURE.test(functionName(functionAround(node)));
};

export const hiddenErrorsIn = ({ root, language }: SyntaxTree): Array<Finding> =>
  nodesIn(root).flatMap((node) => {
    const catchAll = CATCH_ALLS[language](node);
    if (!catchAll || !statementsOf(catchAll.handler).every(doesNothing) || isExpected(node, catchAll)) return [];
    return {
      // A chain of calls starts lines before its `.catch`.
      node: isCall(node) ? (catchAll.handler?.parent ?? node) : node,
      message: "catches every error and hides it",
      code: `${catchAll.guarded?.text} ${node.text}`,
      gist: "a catch-all",
    };
  });
