import type { Findings, Program, ProgramRun, ShellFinding } from "../findings.ts";
import { changes, loses, runs } from "../findings.ts";
import { type Arguments, hasWord, isSoleArgument, parseArguments, type Syntax } from "../flags.ts";

export const readOnly: Program = () => [];

export const always =
  (...findings: ShellFinding[]): Program =>
  () =>
    findings;

export const destroys = (reason: string): Program => always(loses(reason));

type Rule = (args: Arguments, invocation: ProgramRun) => Findings;

/** A program that is judged by its parsed arguments. A string as syntax lists the flags that take a value. */
export function program(syntax: Syntax | string, rule: Rule): Program {
  const full = typeof syntax === "string" ? { valued: syntax } : syntax;
  return (invocation) => rule(parseArguments(invocation.args, full), invocation);
}

/** A program whose own flags end at its first operand. */
export const ordered = (valued: string, rule: Rule): Program => program({ valued, ordered: true }, rule);

/** A program that does one thing if it has any of `flags`. Without them it does `otherwise`, or only reads. */
export const ifFlag = (flags: string, given: ShellFinding, otherwise?: ShellFinding, valued = ""): Program =>
  program(valued, (args) => {
    const finding = args.has(flags) ? given : otherwise;
    return finding ? [finding] : [];
  });

/** Runs the rest of its arguments, after its own flags and `skip` operands. */
export const wrapper = (valued = "", skip = 0, ...also: ShellFinding[]): Program =>
  ordered(valued, ({ operands }) => [...also, runs(operands.slice(skip))]);

/** A program with subcommands. Lists of verbs are separated by commas, and `*` stands for any one word. */
export interface ToolShape extends Syntax {
  readonly reads?: string;
  /** Verbs by the harm that they do. */
  readonly loses?: Readonly<Record<string, string>>;
  /** Verbs that need a rule of their own, which gets the arguments after the verb. */
  readonly verbs?: Readonly<Record<string, Program>>;
  /** What any other verb does. */
  readonly otherwise?: ShellFinding;
}

/** Verbs as a tree of words. */
interface Verb {
  entry: Program | undefined;
  readonly next: Map<string, Verb>;
}

function verbTree({ reads = "", loses: harms = {}, verbs = {} }: ToolShape): Verb {
  const root: Verb = { entry: undefined, next: new Map() };
  const add = (list: string, entry: Program) => {
    for (const phrase of list.split(",")) {
      let verb = root;
      for (const word of phrase.match(/\S+/g) ?? []) {
        const longer = verb.next.get(word) ?? { entry: undefined, next: new Map() };
        verb.next.set(word, longer);
        verb = longer;
      }
      if (verb !== root) verb.entry = entry;
    }
  };
  add(reads, readOnly);
  for (const [reason, list] of Object.entries(harms)) add(list, losesUnlessRehearsed(reason));
  for (const [list, entry] of Object.entries(verbs)) add(list, entry);
  return root;
}

export const isRehearsal = (args: ReadonlyArray<string>): boolean =>
  hasWord(args, /^(--dry-?run(=(client|server|true))?|--help|-help|--pretend|-whatif)$/i);

export const REHEARSES = changes("it rehearses a change");

export const losesUnlessRehearsed =
  (reason: string, rehearsal = REHEARSES): Program =>
  ({ args }) => [isRehearsal(args) ? rehearsal : loses(reason)];

export const asksForVersion = (args: ReadonlyArray<string>, flags = "-v -V -version"): boolean =>
  isSoleArgument(args, flags);

export function tool(spec: ToolShape): Program {
  let tree: Verb | undefined;
  const syntax = { ...spec, ordered: true };

  /** The longest verb wins. Flags may come before each of its words. */
  const follow = (verb: Verb, { name, args, stdin }: ProgramRun): Findings | undefined => {
    const operands = verb.next.size > 0 ? parseArguments(args, syntax).operands : [];
    const longer = operands.length > 0 ? (verb.next.get(operands[0] ?? "") ?? verb.next.get("*")) : undefined;
    return (longer && follow(longer, { name, args: operands.slice(1), stdin })) ?? verb.entry?.({ name, args, stdin });
  };

  return (invocation) => {
    if (asksForVersion(invocation.args)) return [];
    tree ??= verbTree(spec);
    return (
      follow(tree, invocation) ?? [spec.otherwise ?? changes(`it runs ${invocation.name}, which may change files`)]
    );
  };
}
