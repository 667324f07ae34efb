// Python's configs that are code or commands: `conftest.py`, `noxfile.py` and tox's.
import { forgiven, inTurn, withoutPrefix, withVariables } from "../../scripts/launchers/launcher.ts";
import { COUNTS, FORGIVEN, type Step, stepsIn } from "../../scripts/steps.ts";
import { unwrapped } from "../../scripts/wrappers.ts";
import { ancestorsOf, fieldOf, nodesIn, partsOf, type SyntaxNode, type SyntaxTree } from "../../syntax/tree.ts";
import { functionAround } from "../../syntax/shapes.ts";
import { contentOf, isString, spellingOf } from "../../syntax/spelling.ts";
import type { Entry } from "./entries.ts";
import type { Effect, Setting } from "./settings.ts";
import { settingsOfVariables } from "./variables.ts";

/** What a statement must begin with, and the functions that it must be in. "" is the top of the file. */
const STATEMENTS: ReadonlyArray<readonly [effect: Effect, code: RegExp, where: RegExp]> = [
  ["forgives", /^(?:os\._exit|sys\.exit|pytest\.exit|exit|quit)\((?![1-9]|.*returncode=[1-9])/, /^/],
  ["forgives", /^[\w.]+\.(?:outcome|exitstatus|testsfailed|wasxfail|excinfo)=|^[\w.]+\.force_result\(/, /^/],
  [
    "forgives",
    /^return (?:True|0|.*ExitCode\.OK)|^except\b(?!.*\braise\b)/,
    /^pytest_(?:pyfunc_call|runtest\w*|cmdline_main)$/,
  ],
  ["forgives", /^pytest\.(?:xfail\(|mark\.(?:xfail|flaky)\b)/, /^(?:pytest_\w+|autouse)$/],
  ["forgives", /^[\w.]+\.(?:runtest|obj|_obj)=|^[\w.]+\.option\.(?:collectonly|reruns|update_snapshots)=/, /^pytest_/],
  ["excludes", /^pytest\.(?:skip\(|importorskip\(|mark\.skip)/, /^(?:pytest_\w+|autouse|)$/],
  ["excludes", /^items\[.*?\]=|^items\.(?:remove|pop|clear)\(|^del items/, /^pytest_collection_modifyitems$/],
  ["excludes", /^return\b(?! (?:None|False)$|$)/, /^pytest_(?:ignore_collect|collection|pycollect_makeitem)$/],
  ["excludes", /^[\w.]+\.option\.(?:keyword|markexpr|deselect|ignore\w*)=|^config\.args\b.*=/, /^pytest_/],
];

const STATEMENT = /^(?:call|attribute|assignment|return_statement|delete_statement|except_clause)$/;

const placeOf = (node: SyntaxNode): string => {
  const around = ancestorsOf(node).findLast(({ type }) => type === "function_definition");
  const decorators = partsOf(around?.parent).filter(({ type }) => type === "decorator");
  return decorators.some((each) => spellingOf(each).includes("autouse=True"))
    ? "autouse"
    : (fieldOf(around, "name")?.text ?? "");
};

/** A skip applies to more tests when the condition around it changes, or what a hook does with the mark. */
const withItsConditions = (node: SyntaxNode, place: string): string => {
  const conditions = ancestorsOf(node).flatMap((above) => fieldOf(above, "condition") ?? []);
  const inHook = place.startsWith("pytest_")
    ? nodesIn(functionAround(node) ?? node).filter(({ field }) => field === "condition")
    : [];
  const code = spellingOf(node).replace(/^(pytest\.(?:skip|xfail|exit))\(.*/, "$1");
  return [code, ...new Set([...conditions, ...inHook].map(spellingOf))].join(" if ");
};

const IGNORED_FILES = /^(collect_ignore(?:_glob)?)(?:\+?=|\.(?:append|extend|insert)\()/;
const SETS_VARIABLE = /^os\.environ(?:\["(\w+)"\]=|\.setdefault\("(\w+)",)"(.*)"/;

export const conftestSettings = ({ root }: SyntaxTree): Array<Setting> =>
  nodesIn(root)
    .filter(({ type }) => STATEMENT.test(type) || type === "augmented_assignment")
    .flatMap((node): Array<Setting> => {
      const code = spellingOf(node);
      const [, list] = IGNORED_FILES.exec(code) ?? [];
      if (list !== undefined) {
        const items = fieldOf(node, "right") ?? fieldOf(node, "arguments");
        const paths = items && /list$|^tuple$/.test(items.type) ? partsOf(items) : [items];
        return [
          {
            name: list,
            effect: "excludes",
            values: paths.map((path) => (path && isString(path) ? contentOf(path) : spellingOf(path))),
          },
        ];
      }
      const [, variable, defaulted, value = ""] = SETS_VARIABLE.exec(code) ?? [];
      if (variable ?? defaulted) return settingsOfVariables({ [variable ?? defaulted ?? ""]: value });
      const place = placeOf(node);
      const [effect] = STATEMENTS.find(([, pattern, where]) => pattern.test(code) && where.test(place)) ?? [];
      // A hook that only puts the tests in another order loses none.
      if (effect === undefined || /^items\[:\]=(?:sorted|reversed)\(items\b/.test(code)) return [];
      const where = { "": "the file's own code", autouse: "an autouse fixture" }[place] ?? place;
      const name = `${effect === "forgives" ? "a rewritten result or an exit" : "a skip"} in ${where}`;
      return [{ name, effect, values: [withItsConditions(node, place)] }];
    });

/** What the sessions give to `session.run`. */
export const noxSteps = ({ root }: SyntaxTree): Array<Step> =>
  nodesIn(root)
    .filter((node) => node.type === "call" && /\.run$/.test(fieldOf(node, "function")?.text ?? ""))
    .flatMap((call) => {
      const args = partsOf(fieldOf(call, "arguments"));
      const isForgiven =
        args.some(({ text }) => text.startsWith("success_codes")) ||
        call.parent?.parent?.parent?.type === "try_statement";
      return unwrapped({
        words: args.filter(isString).map(contentOf),
        variables: {},
        weight: isForgiven ? FORGIVEN : COUNTS,
      });
    });

/** The commands of each of tox's environments. */
export const toxScripts = (entries: ReadonlyArray<Entry>): Array<readonly [string, Array<Step>]> =>
  entries
    .filter(({ keys }) => keys.at(-1) === "commands")
    .map(({ keys, values }) => {
      const section = keys.slice(0, -1).join(".");
      const own = entries.filter((entry) => entry.keys.join(".").startsWith(`${section}.`));
      const variables = own
        .filter((entry) => /\.set_?env\b/.test(entry.keys.join(".")))
        .flatMap((entry) =>
          entry.values.map((value) => /^(\w+)\s*=\s*(.*)/.exec(value)?.slice(1) ?? [entry.keys.at(-1), value]),
        )
        .map(([name = "", value]) => [name, value] as const);
      const lines = values.map((line) =>
        withoutPrefix(
          line
            .replace(/^[\w!,{}.-]+: /, "")
            .replace(/\{posargs:?(.*?)\}/g, "$1")
            .replace(/\{env_?python\}/, "python"),
        ),
      );
      const isIgnored = own.some(
        (entry) => entry.keys.at(-1) === "ignore_outcome" && /true/i.test(entry.values.join()),
      );
      const script = withVariables(variables, isIgnored ? forgiven(inTurn(lines)) : inTurn(lines));
      return [section, stepsIn(script).flatMap(unwrapped)] as const;
    });
