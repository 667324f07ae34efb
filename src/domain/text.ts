import { quote } from "shell-quote";

/** As in `HEAD~1`. No shell expands a tilde inside a word, and a backslash there only puzzles the reader. */
const COMMIT_BEFORE = /^\w[\w./-]*~\d*$/;

/** Every command that Gravitas writes or shows goes through here, so that other people's text stays one word. */
export const commandLine = (argv: ReadonlyArray<string>): string =>
  argv.map((word) => (COMMIT_BEFORE.test(word) ? word : quote([word]))).join(" ");

// Control characters drive a terminal, and bidirectional overrides reorder what a reader sees.
// A lone surrogate stands for a byte of a file name that is not UTF-8.
const UNPRINTABLE = /[^ -~\u00a0-\u2027\u202f-\u2065\u206a-\ud7ff\ue000-\u{10ffff}]/gu;

export const unicodeEscape = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Other people's text, made safe to print on one line. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (character) => (character === "\n" ? "\\n" : unicodeEscape(character)));

export const printableLines = (text: string): string => text.split("\n").map(printable).join("\n");

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** "a, b, c and 4 more" */
export const someOf = (items: ReadonlyArray<string>, most = 5): string => {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
};

export const firstRepeated = (ids: ReadonlyArray<string>): string | undefined => {
  const seen = new Set<string>();
  return ids.find((id) => seen.size === seen.add(id).size);
};
