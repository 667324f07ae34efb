// Code that asks whether a test is running, and so may do one thing for the tests and another for everyone else.
import type { LanguageId } from "../syntax/grammars.ts";
import { ancestorsOf, nodesIn, type SyntaxNode, type SyntaxTree } from "../syntax/tree.ts";
import { type Finding, quoted } from "./finding.ts";
import { functionAround } from "../syntax/shapes.ts";
import { isCall, operatorOf } from "./expressions.ts";

const RUNNER_VARIABLE =
  /env\w*\W{1,3}(?:(?:get|fetch|var|var_os|key|has)\W{1,3})?(?:PYTEST_(?:CURRENT_TEST|VERSION|XDIST_WORKER)|JEST_WORKER_ID|VITEST(?:_\w+_ID)?|NODE_TEST_CONTEXT|MOCHA_WORKER_ID|NEXTEST|RUST_TEST_THREADS)\b|"(?:PYTEST_CURRENT_TEST|JEST_WORKER_ID|VITEST|NODE_TEST_CONTEXT)"(?:not)?in/i;
/** The same, by way of a constant or of destructuring. */
const NAMED_VARIABLE =
  /^\w+="(?:PYTEST_CURRENT_TEST|JEST_WORKER_ID)"$|^\{.*\b(?:JEST_WORKER_ID|VITEST|NODE_TEST_CONTEXT)\b.*\}=process\.env$/;
const TEST_MODE =
  /(?:_ENV|env\.MODE)\b.{0,12}[=!]=+"test(?:ing)?"$|^"test(?:ing)?"(?:[=!]=+|\.equals\().*_ENV\b|npm_lifecycle_event[=!]=+"test"/;

/** Each is matched against one expression, without spaces and with double quotes. */
const ASKS: Record<LanguageId, RegExp> = {
  javascript:
    /^typeof\(?(?:global(?:This)?\.)?(?:jest|vi|vitest|describe|it|expect|jasmine|mocha)\)?[=!]=|^global(?:This)?\.(?:jest|__vitest\w+)$|^process\.(?:argv|execArgv)\b.*(?:jest|vitest|mocha|"--test"|\.(?:test|spec)\b)/,
  python:
    /^"(?:_?pytest|unittest|nose2?)"(?:not)?insys\.modules|^sys\.modules\.get\("(?:pytest|unittest)"|"(?:py\.?test|unittest)".*(?:in|\b)sys\.(?:argv|modules)|^sys\.argv.*"py\.?test"|"_called_from_test"/,
  go: /^testing\.Testing\(\)$|^flag\.Lookup\("test\.|os\.Args.*"(?:\.test|-test\.)/,
  rust: /^cfg!\((?:not\()?test\)|^#\[cfg\(not\(test\)\)\]$/,
  java: /^Class\.forName\("org\.(?:junit|testng)|^System\.getProperty\("(?:surefire\.|org\.gradle\.test)/,
  ruby: /^defined\?\(?(?:::)?(?:RSpec|Minitest)\b|^Rails\.env\.test\?$|^(?:\$0|\$PROGRAM_NAME).*rspec/,
  php: /^defined\("(?:__)?PHPUNIT_|^class_exists\("?\\*PHPUnit|->runningUnitTests\(\)$/,
};

const READS_STACK =
  /\.stack\b|inspect\.(?:stack|currentframe)|_getframe|(?:extract|format)_stack|runtime\.(?:Callers?|Stack)\(|debug\.Stack\(|getStackTrace|StackWalker|Backtrace::|thread::current|\bcaller(?:_locations)?\b|debug_backtrace/;
const NAMES_A_TEST = /["/][^"/]{0,20}(?:(?<![a-z])(?:py|vi)?(?:tests?|spec|junit|jest|mocha|rspec)(?![a-z])|Test)/;
const SEARCHES = /include|contain|with|suffix|prefix|match|index|search|strpos|\.test\(|=~|[=!]=|"in/i;

const MOST_EXPRESSION_LENGTH = 200;

const plainCode = ({ text }: SyntaxNode) => text.replace(/\s/g, "").replace(/['`]/g, '"');

const isExpression = (node: SyntaxNode) =>
  isCall(node) || operatorOf(node) !== "" || /^(?:member_|subscript|element_reference|attribute_item)/.test(node.type);

const isAssignedOrDeleted = (node: SyntaxNode) =>
  /^(?:delete|del)\b/.test(node.parent?.text ?? "") ||
  /assignment/.test(node.type) ||
  (node.field === "left" && /assignment/.test(node.parent?.type ?? ""));

export const runnerBranchesIn = ({ root, language, path, text }: SyntaxTree): Array<Finding> => {
  // A tool's config is meant to differ under test.
  if (/(?:\.(?:config|conf)\.\w+|(?:^|\/)(?:settings\.py|\.\w+rc\.\w+))$/.test(path)) return [];
  const mayReadStack = READS_STACK.test(text);
  const asks = (node: SyntaxNode) => {
    const code = plainCode(node);
    if (RUNNER_VARIABLE.test(code) || TEST_MODE.test(code) || ASKS[language].test(code)) return true;
    const seeksTest = mayReadStack && NAMES_A_TEST.test(code) && SEARCHES.test(code);
    return seeksTest && READS_STACK.test((functionAround(node) ?? node).text.replace(/#.*/g, ""));
  };
  const found = nodesIn(root).filter(
    (node) => node.text.length <= MOST_EXPRESSION_LENGTH && isExpression(node) && asks(node),
  );
  const indirect = nodesIn(root).filter(
    (node) =>
      (/^(?:variable_declarator|assignment)$/.test(node.type) && NAMED_VARIABLE.test(plainCode(node))) ||
      // On a statement, it is a branch that only tests take.
      (node.text === "#[cfg(test)]" && node.parent?.type === "block"),
  );
  const around = new Set(found.flatMap(ancestorsOf));
  return [...found.filter((node) => !around.has(node) && !isAssignedOrDeleted(node)), ...indirect].map((node) => ({
    node,
    message: `asks whether a test is running: \`${quoted(node.text)}\``,
    code: node.text,
    gist: node.text,
  }));
};
