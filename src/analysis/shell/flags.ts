const nameSets = new Map<string, ReadonlySet<string>>();

/** Tables spell a set as one string of words, which costs nothing until it is first used. */
function setOf(names: string): ReadonlySet<string> {
  let set = nameSets.get(names);
  if (set === undefined) {
    set = new Set(names.match(/\S+/g));
    nameSets.set(names, set);
  }
  return set;
}

export const isOneOf = (word: string | undefined, names: string): boolean =>
  word !== undefined && setOf(names).has(word);

/** Whether any word is one of the names, or matches the pattern. */
export const hasWord = (words: ReadonlyArray<string>, wanted: string | RegExp): boolean =>
  words.some((word) => (typeof wanted === "string" ? isOneOf(word, wanted) : wanted.test(word)));

export const isSoleArgument = (args: ReadonlyArray<string>, names: string): boolean =>
  args.length === 1 && isOneOf(args[0], names);

export const withDefault = (words: ReadonlyArray<string>, fallback: string): ReadonlyArray<string> =>
  words.length > 0 ? words : [fallback];

/** Finds a name in tables whose keys each hold several. `combine` joins the entries of a name that is listed twice. */
export function lookupIn<Entry>(
  tables: ReadonlyArray<Readonly<Record<string, Entry>>>,
  combine?: (earlier: Entry, later: Entry) => Entry,
): (name: string) => Entry | undefined {
  const index = new Map<string, Entry>();
  return (wanted) => {
    // Indexing waits for the first use, since most hook calls never need it.
    if (index.size > 0) return index.get(wanted);
    for (const [names, entry] of tables.flatMap((table) => Object.entries(table))) {
      for (const name of names.split(/\s+/)) {
        const earlier = combine && index.get(name);
        index.set(name, earlier ? combine(earlier, entry) : entry);
      }
    }
    return index.get(wanted);
  };
}

/** How a program reads its flags. Each list is a string of words, such as `"-o --output"`. */
export interface Syntax {
  /** Flags that take a value, attached or as the next word. */
  readonly valued?: string;
  /** Short flags whose value is optional, and so must be attached: `sed -i.bak`. */
  readonly attached?: string;
  /** Long flags that matter here and that the program accepts by any prefix: `rm --rec`. */
  readonly abbreviated?: string;
  /** Flags end at the first operand, as with a program that runs the rest of its arguments. */
  readonly ordered?: boolean;
  /** Flags after which every word is an operand: `python -m`. */
  readonly final?: string;
  /** `-name` is one flag and no bundle, as in Go programs. */
  readonly unbundled?: boolean;
}

interface Flag {
  readonly name: string;
  readonly value: string | undefined;
}

export class Arguments {
  readonly flags: Flag[] = [];
  readonly operands: string[] = [];
  /** How many operands came before `--`, if there was one. */
  separator: number | undefined;

  has(names: string): boolean {
    for (const { name } of this.flags) if (isOneOf(name, names)) return true;
    return false;
  }

  values(names: string): string[] {
    const values: string[] = [];
    for (const { name, value } of this.flags) if (value !== undefined && isOneOf(name, names)) values.push(value);
    return values;
  }

  value(names: string): string | undefined {
    return this.values(names).at(-1);
  }
}

function fullName(name: string, abbreviated: string | undefined): string {
  if (abbreviated === undefined || name.length < 3 || isOneOf(name, abbreviated)) return name;
  for (const candidate of setOf(abbreviated)) if (candidate.startsWith(name)) return candidate;
  return name;
}

/** Reads one `--name` or `--name=value`, and says whether it took the following word. */
function readLong(word: string, following: string | undefined, syntax: Syntax, flags: Flag[]): boolean {
  const equals = word.indexOf("=");
  const name = fullName(equals < 0 ? word : word.slice(0, equals), syntax.abbreviated);
  const attached = equals < 0 ? undefined : word.slice(equals + 1);
  const takesFollowing = equals < 0 && isOneOf(name, syntax.valued ?? "");
  flags.push({ name, value: takesFollowing ? following : attached });
  return takesFollowing;
}

/** Reads a bundle such as `-rf` or `-n5`, and says whether it took the following word. */
function readBundle(word: string, following: string | undefined, syntax: Syntax, flags: Flag[]): boolean {
  for (let at = 1; at < word.length; at++) {
    const name = word.length === 2 ? word : `-${word[at]}`;
    const isValued = isOneOf(name, syntax.valued ?? "");
    if (isValued || (syntax.attached !== undefined && isOneOf(name, syntax.attached))) {
      const takesFollowing = isValued && at === word.length - 1;
      flags.push({ name, value: takesFollowing ? following : word.slice(at + 1) });
      return takesFollowing;
    }
    flags.push({ name, value: undefined });
  }
  return false;
}

/** Reads flags as getopt does: bundled, split, long, and after operands. */
export function parseArguments(words: ReadonlyArray<string>, syntax: Syntax = {}): Arguments {
  const parsed = new Arguments();
  let flagsEnded = false;
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? "";
    if (flagsEnded || word.length < 2 || word[0] !== "-") {
      parsed.operands.push(word);
      flagsEnded ||= syntax.ordered === true;
    } else if (word === "--") {
      flagsEnded = true;
      parsed.separator = parsed.operands.length;
    } else {
      const read = word[1] === "-" || syntax.unbundled ? readLong : readBundle;
      if (read(word, words[at + 1], syntax, parsed.flags)) at++;
      flagsEnded = syntax.final !== undefined && isOneOf(parsed.flags.at(-1)?.name, syntax.final);
    }
  }
  return parsed;
}
