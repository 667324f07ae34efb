/** Secrets among the words of one command. Unlike in plain text, a secret here runs to the end of its word. */
import { hasWord, isOneOf } from "../shell/flags.ts";
import { finderFor, inputTestFor, isClient } from "./clients.ts";
import { isSecretValue, secrecyOf } from "./names.ts";
import { isFlag, type SecretPlace, shifted, type Words } from "./places.ts";

const programName = (word: string): string =>
  word
    .slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1)
    .toLowerCase()
    .replace(/\.(?:exe|cmd)$|[:@].*/s, "");

/** After one of these, a client's name was a container's or a host's: `docker exec mongo mkdir -p /data`. */
const OTHER_PROGRAMS = "mkdir cp ls ps ssh scp install";

/** Each client with its arguments. It is looked for in every word, so that no wrapper needs to be known. */
function clientsIn(words: Words): Array<{ readonly name: string; readonly start: number }> {
  const starts = new Map<string, number>();
  for (const [index, word] of words.entries()) {
    // The text of `--check="mysql -p…"` starts with its flag.
    const isAfterName = index === 0 && (word.startsWith("-") || words[1]?.startsWith("-"));
    const name = programName(isAfterName ? word.slice(word.indexOf("=") + 1) : word);
    if (!isClient(name) || words[index - 1] === "--name" || isOneOf(words[index + 1], OTHER_PROGRAMS)) continue;
    // In `docker exec vault vault login`, the second is the program.
    if (!starts.has(name) || starts.get(name) === index) starts.set(name, index + 1);
  }
  return Array.from(starts, ([name, start]) => ({ name, start }));
}

const PORT_MAPPING = /^(?:-p)?(?:[\d.]+:)?\d+:\d+$/;

const clientPlaces = (words: Words): SecretPlace[] =>
  clientsIn(words)
    .flatMap(({ name, start }) => shifted(finderFor(name)?.(words.slice(start)) ?? [], start))
    .filter(({ index }) => !PORT_MAPPING.test(words[index] ?? ""));

function namesSecret(name: string, value: string): boolean {
  const secrecy = secrecyOf(name.slice(-80));
  return secrecy !== undefined && isSecretValue(secrecy, value);
}

/** `NAME=`, `--flag=`, `--env=NAME=` or `-Password:` at the start of a word. */
const INTRODUCTION = /^(?:--[\w-]+=)?([\w.-]+)=(?!=)|^[-/](\w*password):/i;
/** The word after one of these is a command line, in which a secret ends where the shell says. */
const SCRIPT_FLAG = /^(?:-[a-z]?c|--command|--check)$/;
const SCRIPT_RUNNERS = "ssh eval watch";

/** Whether the word at `index` is the value in `npm config set NAME value`, `git config a.b value` or `setx NAME value`. */
function isSetValue(words: Words, index: number): boolean {
  const name = words[index - 1] ?? "";
  const before = words.slice(Math.max(0, index - 6), index - 1).filter((word) => !word.startsWith("-"));
  if (index < 2 || !/^[\w./:@-]+$/.test(name)) return false;
  if (before.at(-1) === "config") return name.includes(".");
  if (!isOneOf(before.at(-1)?.toLowerCase(), "set setx setenv")) return false;
  // In a sentence, such as "set API_KEY in the tests", more words follow.
  const isLast = /^[-/]/.test(words[index + 1] ?? "-");
  return isOneOf(before.at(-2)?.toLowerCase(), "config configure npm pnpm") || (before.length === 1 && isLast);
}

function namedPlaces(words: Words): SecretPlace[] {
  const runsScripts = hasWord(words, SCRIPT_RUNNERS);
  return words.flatMap((word, index) => {
    const previous = words[index - 1] ?? "";
    const isValue = !isFlag(word) && !/^-[\w-]*$/.test(word) && namesSecret(previous, word);
    if (isValue && (/^--?\w[\w-]{3,}$/.test(previous) || isSetValue(words, index))) return [{ index, from: 0 }];

    const isScript = (runsScripts || SCRIPT_FLAG.test(previous) || word.startsWith("--check=")) && /\s/.test(word);
    const [introduction, name, flagName] = (isScript ? undefined : INTRODUCTION.exec(word)) ?? [];
    if (introduction === undefined) return [];
    const value = word.slice(introduction.length);
    // The patterns for text end a field of a form or a connection string where the next one starts.
    const hasMoreFields = /[;&] ?\w[\w ]{1,32}=/.test(value) && !/^-|^[A-Z\d_]+=/.test(introduction);
    return !hasMoreFields && namesSecret(name ?? flagName ?? "", value) ? [{ index, from: introduction.length }] : [];
  });
}

export const secretPlaces = (words: Words): SecretPlace[] => [...namedPlaces(words), ...clientPlaces(words)];

/** A flag that takes a secret from a file, such as `--password-file`. */
export const isSecretFileFlag = (word: string): boolean =>
  /^--?[\w-]{0,32}(?:pass|token|secret|key)[a-z]{0,8}-?(?:file|fd)(?:=|$)/.test(word);

const STDIN_FLAG =
  /^--(?:[\w-]{0,32}(?:pass|token|secret|key)[a-z]{0,8}(?:-from)?-stdin|stdin-?pass\w*|with-(?:token|api-key))\b/;
const STDIN = /(?:^|=)(?:-|0|\/dev\/stdin)$/;

/** Whether a command reads a secret from its input. Quoted words are split, since `ssh` and `sh -c` pass it on. */
export function readsSecret(argv: Words): boolean {
  const words = argv.flatMap((word) => word.split(/\s+/));
  const namesInput = (word: string, index: number) =>
    STDIN_FLAG.test(word) ||
    (/^--(?:password|token)$/.test(word) && words[index + 1] === "-") ||
    (isSecretFileFlag(word) && (STDIN.test(word) || STDIN.test(words[index + 1] ?? "")));
  if (words.some(namesInput)) return true;
  // `/etc/passwd` is a file, and `/usr/bin/passwd` a program.
  const programs = words.map((word) => (word.includes("/") && !/bin\/[^/]+$/.test(word) ? "" : word));
  return clientsIn(programs).some(({ name, start }) => inputTestFor(name)?.(words.slice(start)));
}

export const mentionsClient = (text: string): boolean => (text.toLowerCase().match(/[\w-]+/g) ?? []).some(isClient);
