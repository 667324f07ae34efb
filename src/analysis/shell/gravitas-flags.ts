/**
 * Reads the arguments of a `gravitas` call as Effect's CLI parser does, which no hook can afford to load. That parser
 * never takes a flag for another flag's value, so no table of flags is needed to tell them apart.
 */
import { isOneOf } from "./flags.ts";

const TRUE = "true yes on 1 y";
const FALSE = "false no off 0 n";
const GROUPS = "task panel team service ward bench adapter";
const ALIASES: Readonly<Record<string, string>> = { h: "help", v: "version", u: "url" };
/** A word after one of these is its value, whatever a run would put there. */
const VALUED = "session project panel depth changed content c interval timeout html at host";

/** How the classifier shows what only a run would reveal, and a wildcard, which may match a file named like a flag. */
const HOLE = /[…*?]/;

interface Flag {
  readonly name: string;
  /** What follows its `=`. */
  readonly attached: string | undefined;
  /** The next word, unless that is a flag. */
  readonly following: string | undefined;
}

/** A lone dash, a negative number and text such as `- item` are values. */
const isFlag = (word: string): boolean => /^--?[^\s=-][^\s=]*(?:=|$)/.test(word) && !/^-\.?\d[\d.e+-]*$/i.test(word);

function flagsIn(word: string, next: string | undefined): Flag[] {
  const [, dashes, name = "", attached] = /^(--?)([^=]*)(?:=(.*))?/s.exec(word) ?? [];
  const following = next === undefined || isFlag(next) ? undefined : next;
  // `-hv` is two flags only if each letter is one. Anything else is refused.
  const names = dashes === "-" && /^[hvuc]+$/.test(name) ? [...name] : [name];
  return names.map((each) => ({ name: ALIASES[each] ?? each, attached, following }));
}

export class GravitasFlags {
  readonly #flags: ReadonlyArray<Flag>;
  /** For example `prove` or `task amend`. */
  readonly subcommand: string;
  /** Some word may turn out to be any flag. */
  readonly hasUnknownFlag: boolean;
  /** The words after `--`. */
  readonly trailing: ReadonlyArray<string>;

  constructor(argv: ReadonlyArray<string>) {
    const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
    const words = argv.slice(0, end);
    const isValue = (at: number) => isOneOf(/^--?(.+)/.exec(words[at - 1] ?? "")?.[1], VALUED);
    const [first = "", second = ""] = words.filter((word, at) => !isFlag(word) && !isValue(at));
    this.#flags = words.flatMap((word, at) => (isFlag(word) ? flagsIn(word, words[at + 1]) : []));
    this.subcommand = isOneOf(first, GROUPS) ? `${first} ${second}` : first;
    this.hasUnknownFlag = words.some((word, at) => /^(?:-[\w-]*)?…/.test(word) && !isValue(at));
    this.trailing = argv.slice(end + 1);
  }

  get hasUnknownSubcommand(): boolean {
    return HOLE.test(this.subcommand);
  }

  /** The CLI then prints and does nothing else, whatever value the flag has. */
  get asksForHelp(): boolean {
    return this.#flags.some(({ name }) => isOneOf(name, "help no-help version no-version"));
  }

  #named(name: string): ReadonlyArray<Flag> {
    return this.#flags.filter((flag) => flag.name === name);
  }

  values(name: string): string[] {
    return this.#named(name).flatMap(({ attached, following }) => attached ?? following ?? []);
  }

  mayHave(name: string): boolean {
    return this.hasUnknownFlag || this.#named(name).length > 0;
  }

  /** A switch that is on for certain. */
  isOn(name: string): boolean {
    const isTrue = ({ attached, following = "" }: Flag) =>
      attached === undefined ? !isOneOf(following, FALSE) && !HOLE.test(following) : isOneOf(attached, TRUE);
    const given = this.#named(name);
    return given.length > 0 && given.every(isTrue) && this.#named(`no-${name}`).length === 0;
  }

  /** A switch that is given, and not plainly as false. */
  mayBeOn(name: string): boolean {
    return this.#named(name).some(({ attached, following }) => !isOneOf(attached ?? following, FALSE));
  }
}
