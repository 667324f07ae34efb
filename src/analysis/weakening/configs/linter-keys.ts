// What loosens a linter or a type checker. Their configs use much the same words for it.
import type { Entry } from "./entries.ts";
import { isOff, plainKeys } from "./runner-keys.ts";
import type { Effect, Setting } from "./settings.ts";

const IGNORES =
  /(?:^|\.)(?:(?:extend)?(?:ignores?|exclude[sd]?)(?:patterns|paths|dirs|files|errors)?|(?:extend)?perfileignores(?:\..+)?|disable(?:errorcode|all)?|skip(?:dirs|files)|(?:exclusions|excluderules|ignoreerrors)\..+)$/;
const CHOOSES_FILES = /^(?:files\.)?(?:includes?|files|paths|packages)$/;
const ENABLES = /(?:^|\.)(?:(?:extend)?select|enable(?:errorcode|all)?|level)$/;
/** Each of these is stricter when it is on. */
const STRICT_SWITCH =
  /(?:^|\.)(?:strict\w*|alwaysstrict|no(?:implicit|unused|unchecked|fallthrough|property)\w+|checkjs|exactoptional\w+|useunknown\w+|disallow\w+|warn(?!unused)\w+|checkuntypeddefs|enabled|recommended)$/;
const LOOSE_SWITCH = /(?:^|\.)(?:nocheck|allowun\w+|suppress\w+|ignoremissingimports|exitzero)$/;
const RULE = /(?:^|\.)(?:categories|lints)\.|(?:^|\.)report\w+$|typecheckingmode$/;

const SEVERITIES: ReadonlyArray<readonly [RegExp, number]> = [
  [/^(?:off|0|allow|none|false)$/, 0],
  [/^(?:warn(?:ing)?|1|info(?:rmation)?|basic)$/, 1],
  [/^(?:error|2|deny|forbid|true|strict)$/, 2],
];

type Meaning = readonly [effect: Effect, values: ReadonlyArray<string>];

const meaningsOfRule = ({ keys, values: [first = ""], scopes = [] }: Entry): Array<Meaning> => {
  const severity = SEVERITIES.find(([pattern]) => pattern.test(first))?.[1];
  if (severity === undefined) return [];
  // Clippy is run with its warnings denied.
  if (severity === 2 || (severity === 1 && keys.includes("lints"))) return [["demands", ["error"]]];
  // A rule that only warns fails nothing, so it is as good as off.
  return [["forgives", scopes.length > 0 ? scopes : ["everywhere"]]];
};

const meaningsOf = (entry: Entry): Array<Meaning> => {
  const keys = plainKeys(entry);
  const { scopes = [] } = entry;
  const items = entry.values.flatMap((value) => value.split(/,(?![^{]*\})\s*/)).filter((value) => !isOff(value));
  const where = scopes.length > 0 ? scopes : ["everywhere"];
  if (/(?:^|\.)(?:formatter|format|assist|organizeimports|vcs|isort|settings|languageoptions)\./.test(keys)) return [];
  if (STRICT_SWITCH.test(keys)) {
    if (items.length === 0) return entry.values.length > 0 ? [["forgives", where]] : [];
    return [["demands", ["on"]]];
  }
  if (LOOSE_SWITCH.test(keys) || (IGNORES.test(keys) && /^true$/i.test(items.join())))
    return items.length > 0 ? [["forgives", where]] : [];
  // A rule's options are not read.
  if (/(?:^|\.)rules\./.test(keys)) return /^(?:true|false)$/.test(entry.values[0] ?? "") ? [] : meaningsOfRule(entry);
  if (IGNORES.test(keys)) return [["excludes", items]];
  if (RULE.test(keys)) return meaningsOfRule(entry);
  if (CHOOSES_FILES.test(keys) && scopes.length === 0) return [["includes", items]];
  return ENABLES.test(keys) ? [["demands", items]] : [];
};

/** These only group other keys, and differ between a tool's versions. */
const GROUPING = /^(?:lint|linter|compilerOptions|overrides|exports|parameters)$/;

const IMPLIED_BY_STRICT: Readonly<Record<string, string>> = {
  tsc: "noImplicitAny noImplicitThis strictNullChecks strictFunctionTypes strictBindCallApply strictPropertyInitialization alwaysStrict useUnknownInCatchVariables",
  mypy: "disallow_any_generics disallow_subclassing_any disallow_untyped_calls disallow_untyped_defs disallow_incomplete_defs disallow_untyped_decorators check_untyped_defs warn_redundant_casts warn_return_any no_implicit_reexport strict_equality",
};

const impliedBy = (tool: string, entries: ReadonlyArray<Entry>): Array<Entry> => {
  const isStrict = entries.some(({ keys, values }) => keys.at(-1) === "strict" && /^true$/i.test(values.join()));
  const implied = isStrict ? (IMPLIED_BY_STRICT[tool]?.split(" ") ?? []) : [];
  return implied.map((key) => ({ keys: [key], values: ["true"] }));
};

/** What a preset holds is not known, so one may take another's place, unless that was a strict one. */
const presetsOf = (tool: string, entries: ReadonlyArray<Entry>): Setting => {
  const presets = entries.flatMap(({ keys, values }) => (keys.length === 0 || keys.at(-1) === "extends" ? values : []));
  const values = [
    ...(presets.length > 0 ? ["any"] : []),
    ...(presets.some((name) => /strict/i.test(name)) ? ["strict"] : []),
  ];
  return { name: `${tool}'s presets`, effect: "demands", values };
};

const nameOf = ({ keys }: Entry) =>
  keys
    .filter((key) => !GROUPING.test(key))
    .join(".")
    .replace(/^extend-|(?<=^ignore)(?:Patterns|s)$/, "");

export const linterSettings = (tool: string, entries: ReadonlyArray<Entry>): Array<Setting> => [
  ...[...entries, ...impliedBy(tool, entries)]
    // In ESLint's list of configs, `files` says only what each is for.
    .filter((entry) => tool !== "eslint" || nameOf(entry) !== "files")
    .flatMap((entry) =>
      meaningsOf(entry).map(([effect, values]) => ({
        name: `${tool}'s "${nameOf(entry)}"`,
        effect,
        values,
        isStatic: true,
      })),
    ),
  presetsOf(tool, entries),
];
