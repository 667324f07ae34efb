/** Ways to find a secret among a program's arguments. */
import { hasWord, isOneOf } from "../shell/flags.ts";

export type Words = ReadonlyArray<string>;

/** A secret in the word at `index`, which runs from `from` to `to` or to the word's end. */
export interface SecretPlace {
  readonly index: number;
  readonly from: number;
  readonly to?: number;
}

export type Finder = (args: Words) => SecretPlace[];

export const isFlag = (word: string): boolean => /^-(?:-|[a-zA-Z]$)/.test(word);

export const shifted = (places: ReadonlyArray<SecretPlace>, by: number): SecretPlace[] =>
  places.map((place) => ({ ...place, index: place.index + by }));

export const all =
  (...finders: ReadonlyArray<Finder>): Finder =>
  (args) =>
    finders.flatMap((find) => find(args));

/** Where the flag in a word ends, if it is one of `names`. A short one may follow the letters in `switches`. */
function endOfFlag(word: string, names: string, switches: string): number | undefined {
  const name = /^[-/][\w-]+(?=[=:]|$)/.exec(word)?.[0];
  if (name !== undefined && isOneOf(name, names)) return name.length;
  if (!word.startsWith("-")) return undefined;
  let at = 1;
  while (at < word.length && switches.includes(word.charAt(at))) at++;
  return isOneOf(`-${word.charAt(at)}`, names) ? at + 1 : undefined;
}

/** The value of a flag, in its word or as the next one. */
export const flag =
  (names: string, switches = ""): Finder =>
  (args) =>
    args.flatMap((word, index) => {
      const end = endOfFlag(word, names, switches);
      if (end === undefined) return [];
      if (end < word.length) return [{ index, from: /[=:]/.test(word.charAt(end)) ? end + 1 : end }];
      return isFlag(args[index + 1] ?? "--") ? [] : [{ index: index + 1, from: 0 }];
    });

/** A flag that prompts unless its value is attached, as `mysql -p` does. */
export const attached =
  (names: string, switches = ""): Finder =>
  (args) =>
    flag(names, switches)(args).filter(({ from }) => from > 0);

/** The words that are neither flags nor values of the flags in `valued`. */
export const operands =
  (valued = "", first = 0, last = Infinity): Finder =>
  (args) =>
    args
      .flatMap((word, index) => (word.startsWith("-") || isOneOf(args[index - 1], valued) ? [] : [{ index, from: 0 }]))
      .slice(first, last);

/** Narrows each place to the pattern's group, with which its match must end. */
export const part =
  (pattern: RegExp, find: Finder): Finder =>
  (args) =>
    find(args).flatMap(({ index, from }) => {
      const match = pattern.exec(args[index]?.slice(from) ?? "");
      if (match?.[1] === undefined) return [];
      const to = from + match.index + match[0].length;
      return [{ index, from: to - match[1].length, to }];
    });

/** Where the arguments go on after one of the verbs, which commas separate, as in `login, secret set`. */
export function endOfVerb(verbs: string, args: Words): number | undefined {
  for (const verb of verbs.split(", ")) {
    const words = verb.split(" ");
    const start = args.findIndex((_, at) => words.every((word, offset) => args[at + offset] === word));
    if (start >= 0) return start + words.length;
  }
  return undefined;
}

export const after =
  (verbs: string, find: Finder): Finder =>
  (args) => {
    const end = endOfVerb(verbs, args);
    return end === undefined ? [] : shifted(find(args.slice(end)), end);
  };

export const given =
  (pattern: RegExp, find: Finder): Finder =>
  (args) =>
    hasWord(args, pattern) ? find(args) : [];
