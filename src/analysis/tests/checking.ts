// Whether a test checks anything. In doubt it does, since one that does not is taken to back no code.
import { posix } from "node:path";
import { fieldOf, nodesIn, type SyntaxNode } from "../syntax/tree.ts";
import { isTestSide } from "./paths.ts";
import type { Assertion } from "./assertions.ts";
import type { Chain } from "./chains.ts";
import { guardsOf, isSwallowed, neverPasses } from "./flow.ts";
import type { Action, Outline } from "./outline.ts";
import { isFunction, lyingIn } from "../syntax/shapes.ts";
import { isName, isString, namesIn, spellingOf } from "../syntax/spelling.ts";

const CHECKING_WORD =
  /^(?:assert\w*|expect(?:s|ed)?|verif\w+|checks?|validate|ensure|must|should|confirm|compare|snapshot|golden|approve|tests?|tester|roundtrip|fails?)$/;
const TEST_LIBRARY = /test|assert|chai|should|expect|fast-check|hamcrest|helper|fixture/i;
const SHARED_MODULE = /^(?:crate::)?(?:common|support|utils?|helpers?|testing|test_?utils?)\b/;
/** What comes with a runner and checks nothing. */
const INERT =
  /^(?:vi|jest|mock|sinon|console|Mock|MagicMock|AsyncMock|patch|mocker|monkeypatch|pytest|render|fireEvent|userEvent)$/;
const HANDLE = /^(?:t|tb|tt|self|\$this|this|done|\w+\.T\(\))$/;
const HARMLESS_MACRO = /^(?:e?print(?:ln)?|format|vec|dbg|write(?:ln)?|matches|assert\w*)$/;

const ASKS_IF_IT_EXISTS = /^(?:typeof |callable\(|hasattr\()(\w+)[\w.]*(?:,"\w+")?\)?$/;

const isNamedLikeCheck = (name: string) =>
  name.split(/[_$]|(?<=[a-z])(?=[A-Z])/).some((word) => CHECKING_WORD.test(word.toLowerCase()));

/** Rust's `?`, and what TypeScript's compiler is asked to check. */
const isCheckWithoutCall = ({ type, text }: SyntaxNode): boolean =>
  type === "try_expression" ||
  (type === "generic_type" && /^(?:Expect|Assert)/.test(text)) ||
  (type === "comment" && text.includes("@ts-expect-error"));

const importedHelpers = ({ imports, tree }: Outline): Set<string> => {
  const isHelper = (source: string) => {
    if (!source.startsWith("."))
      return TEST_LIBRARY.test(source) || (isTestSide(tree.path) && SHARED_MODULE.test(source));
    const relative = source.includes("/") ? source : source.replace(/^\.\./, "../").replace(/^\.(?!\.)/, "./");
    const path = posix.join(posix.dirname(tree.path), relative);
    return (
      isTestSide(path) || isTestSide(`${path}${posix.extname(tree.path)}`) || TEST_LIBRARY.test(posix.basename(path))
    );
  };
  return new Set(imports.filter(({ source }) => isHelper(source)).map(({ name }) => name));
};

/** Gives whether running a function, or the function of that name, may check something. */
export const checkerOf = (outline: Outline, assertions: ReadonlyArray<Assertion>) => {
  const { dialect, functions, declared } = outline;
  const helpers = importedHelpers(outline);
  // An import for its side effects binds no name.
  const imported = new Set(outline.imports.map(({ name }) => name).filter((name) => name !== ""));
  const written = new Set(assertions.filter(({ isBare }) => !isBare).map(({ node }) => node));
  const known = new Map<SyntaxNode, boolean>();

  const callMayCheck = ({ links, path }: Chain, parameters: ReadonlySet<string>): boolean => {
    const [first] = links;
    const calls = links.filter(({ args }) => args !== undefined);
    if (first === undefined || calls.length === 0 || INERT.test(first.name)) return false;
    const isMacro = first.node.type === "macro_invocation";
    if (isMacro) return !HARMLESS_MACRO.test(first.name) || /\bunwrap|\bexpect\(|\?/.test(first.node.text);
    const isHandle = (arg: SyntaxNode) => HANDLE.test(arg.text) || (isName(arg) && dialect.isHandle?.(arg));
    const isHandedTest = calls.some(({ args = [] }) => args.some(isHandle));
    const isOwn = calls.length === 1 && functions.has(calls[0]?.name ?? "");
    // What this file defines has been read, whatever it is called.
    if (isOwn && !isHandedTest) return false;
    const mayBeStarred =
      first.args && helpers.has("*") && !imported.has(first.name) && outline.tree.language !== "ruby";
    const isHelper = helpers.has(first.name) || mayBeStarred || (!imported.has(first.name) && SHARED_MODULE.test(path));
    if (isHandedTest || isHelper || (first.args && parameters.has(first.name))) return true;
    const isInherited = dialect.mayCheck?.test(path) === true && !(first.args && imported.has(first.name));
    return isInherited || links.some(({ name }, index) => isNamedLikeCheck(name) && !(index > 0 && name === "test"));
  };

  const mayFail = ({ node, head, chain }: Action, top: SyntaxNode, parameters: ReadonlySet<string>): boolean => {
    if (written.has(node) || declared.has(node) || dialect.failure.test(head)) return false;
    const may = dialect.raising.test(head) || (chain !== undefined && callMayCheck(chain, parameters));
    return may && !guardsOf(node, top).some(neverPasses) && !isSwallowed(node, top, outline);
  };

  const onlyFindsImport = ({ subject }: Assertion): boolean =>
    imported.has(ASKS_IF_IT_EXISTS.exec(spellingOf(subject))?.[1] ?? "");

  const bodyChecks = (runs: SyntaxNode): boolean => {
    if (lyingIn(assertions, runs).some((each) => each.flaw === undefined && !onlyFindsImport(each))) return true;
    const list = fieldOf(runs, "parameters") ?? fieldOf(runs, "parameter");
    const parameters = new Set(list ? namesIn(list) : []);
    // `done()` only says that the test is over.
    const actions = lyingIn(outline.actions, runs).filter(({ head }) => head !== "done()");
    if (actions.some((action) => mayFail(action, runs, parameters))) return true;
    const isUsedHelper = (part: SyntaxNode) =>
      isName(part) && part !== fieldOf(runs, "name") && (functions.get(part.text) ?? []).some(checks);
    const isChecked = (part: SyntaxNode) => {
      const subtest = part === runs ? undefined : declared.get(part);
      return isCheckWithoutCall(part) || subtest?.isChecked || (subtest?.runs && checks(subtest.runs));
    };
    return nodesIn(runs, (part) => !isString(part)).some((part) => isChecked(part) || isUsedHelper(part));
  };

  const checks = (runs: SyntaxNode): boolean => {
    if (!isFunction(runs)) return functions.get(runs.text)?.some(checks) ?? true;
    if (!known.has(runs)) {
      // Helpers may call each other.
      known.set(runs, false);
      known.set(runs, bodyChecks(runs));
    }
    return known.get(runs) === true;
  };
  return checks;
};
