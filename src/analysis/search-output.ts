// Reads what `grep`, `rg` and the hosts' search tools print. It may be mixed with any other output, so each result is
// only a claim, which the file itself has to bear out.
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";

export interface SearchOutput {
  /** The texts that were printed under each file name. */
  readonly byName: ReadonlyMap<string, ReadonlyArray<string>>;
  /** Every line less its number, for a search that prints no names. */
  readonly unnamed: ReadonlyArray<string>;
}

const MOST_LINES = 5000;

// oxlint-disable-next-line no-control-regex -- Colours are escape sequences.
const COLOUR = /\u001b\[[\d;]*[mK]/g;
/** `12:text`, `12:3:text`, `12-context`, or OpenCode's `Line 12: text`. */
const NUMBER = /^(?:\s*Line )?\d+(?::\d+:|[:-])/;
const NAMED = /^((?:[A-Za-z]:)?[^:]+):(.*)$/;

/** Antigravity prints an object for each match. */
const decodeMatch = Schema.decodeUnknownOption(
  Schema.fromJsonString(Schema.Struct({ File: Schema.String, LineContent: Schema.String })),
);

const withoutNumber = (line: string): string => line.replace(NUMBER, "").trim();

/** A count, or a line of brackets, is in almost any file. */
const isTelling = (text: string): boolean => /\p{L}/u.test(text);

const namedMatch = (line: string): { readonly name: string; readonly text: string } | undefined => {
  const match = line.startsWith("{") ? Option.getOrUndefined(decodeMatch(line)) : undefined;
  if (match) return { name: match.File, text: match.LineContent.trim() };
  const [, name, rest = ""] = NAMED.exec(line) ?? [];
  return name === undefined ? undefined : { name, text: withoutNumber(rest) };
};

export function readSearchOutput(output: string): SearchOutput {
  const lines = output.replace(COLOUR, "").split(/\r?\n/, MOST_LINES);
  const byName = new Map<string, Array<string>>();
  let heading = "";
  for (const line of lines.filter((each) => each !== "--")) {
    const isNumbered = NUMBER.test(line);
    if (!isNumbered) heading = line.replace(/:$/, "");
    const match = isNumbered && heading !== "" ? { name: heading, text: withoutNumber(line) } : namedMatch(line);
    if (match === undefined || !isTelling(match.text)) continue;
    const texts = byName.get(match.name);
    if (texts) texts.push(match.text);
    else byName.set(match.name, [match.text]);
  }
  return { byName, unnamed: lines.map(withoutNumber).filter(isTelling) };
}
