import { parseArgv, type ParsedArgv, textsOf } from "../../../domain/argv.ts";
import { hasTrait } from "../../../domain/commands.ts";
import { BOOLEAN, type Parameter } from "../../../domain/parameters.ts";
import { delivers, type Findings, outputs, type ProgramTable, when } from "../findings.ts";
import { hasWord } from "../flags.ts";

/** How the classifier shows what only a run would reveal, where that may turn out to be a flag. */
const HIDDEN_FLAG = /^(?:-[\w-]*)?…/;

/** A flag that is given, and not plainly as false. */
export const isGiven = ({ spec, flags }: ParsedArgv, name: string): boolean =>
  flags.some(
    (flag) => flag.name === name && (spec?.flags?.[name]?.type !== BOOLEAN || BOOLEAN.parse(flag.text ?? "") !== false),
  );

/** The flags that a run may turn out to have. A word that only a run would reveal may be any of them. */
export function possibleFlags(parsed: ParsedArgv): string[] {
  const mayHideAny = hasWord([...parsed.operands, ...parsed.strangers], HIDDEN_FLAG);
  return Object.keys(parsed.spec?.flags ?? {}).filter((name) => mayHideAny || isGiven(parsed, name));
}

/** The toggles that are on for certain. Any loose word may turn out to be the `false` that follows one. */
export function certainToggles(parsed: ParsedArgv): string[] {
  if (parsed.operands.length > 0) return [];
  return Object.entries(parsed.spec?.flags ?? {}).flatMap(([name, { type }]) => {
    const texts = type === BOOLEAN ? textsOf(parsed, name) : [];
    return texts.length > 0 && texts.every((text) => BOOLEAN.parse(text)) ? [name] : [];
  });
}

export const flagsInRole = ({ spec }: ParsedArgv, role: Parameter["role"]): string[] =>
  Object.entries(spec?.flags ?? {}).flatMap(([name, flag]) => (flag.role === role ? [name] : []));

/** The arguments are data. The hook itself judges any command that they ask Gravitas to run. */
export function gravitasCall(argv: ReadonlyArray<string>, program?: string): Findings {
  const parsed = parseArgv(argv);
  const runsChecks = flagsInRole(parsed, "runsChecks").some((name) => isGiven(parsed, name));
  const onlyReads = argv.length === 0 || (hasTrait(parsed.name, "onlyReads") && !runsChecks) || parsed.asksFor;
  return [
    { kind: "gravitas", program, argv },
    ...when(!onlyReads, delivers("it runs Gravitas, which keeps its own record")),
    ...outputs(flagsInRole(parsed, "outputFile").flatMap((name) => textsOf(parsed, name))),
  ];
}

export const isGravitas = (path: string): boolean => /(^|[\\/])gravitas(\.[cm]?js|\.cmd|@[\w.^~-]+)?$/.test(path);

export const gravitas: ProgramTable = {
  "gravitas gravitas.js gravitas.mjs gravitas.cjs": ({ args }) => gravitasCall(args),
};
