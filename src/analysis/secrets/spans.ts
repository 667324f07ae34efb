/** One plain word, so that it needs no quoting when a masked command is shown. */
export const MASK = "REDACTED";

/** Where a secret lies in a text. Its quotes lie outside, so that the masked command still parses. */
export interface Span {
  readonly start: number;
  readonly end: number;
  /** It is a later piece of a secret that quotes cut in two, and needs no mask of its own. */
  readonly continues?: boolean;
}

/** In order, with those that overlap made one. */
export function merged(spans: ReadonlyArray<Span>): Span[] {
  const result: Span[] = [];
  for (const span of spans.toSorted((one, other) => one.start - other.start)) {
    const last = result.at(-1);
    if (last === undefined || span.start > last.end) result.push(span);
    else result[result.length - 1] = { ...last, end: Math.max(last.end, span.end) };
  }
  return result;
}

export function withMasks(text: string, spans: ReadonlyArray<Span>): string {
  let masked = "";
  let from = 0;
  for (const { start, end, continues } of merged(spans)) {
    masked += text.slice(from, start) + (continues ? "" : MASK);
    from = end;
  }
  return masked + text.slice(from);
}

/** A word of a command: as it is written at `pos`, and as its program gets it. */
export interface Spelling {
  readonly pos: number;
  readonly text: string;
  readonly value: string;
}

/** Where each character of the value is written. Quoting only adds characters, except for escapes such as `$'\n'`. */
function offsetsOf({ text, value }: Spelling): number[] | undefined {
  const offsets: number[] = [];
  for (let at = 0; at < text.length && offsets.length < value.length; at++) {
    if (text[at] === value[offsets.length]) offsets.push(at);
  }
  return offsets.length === value.length ? offsets : undefined;
}

/** Turns spans of a word's value into spans of the command that holds the word. */
export function asWritten(word: Spelling, spans: ReadonlyArray<Span>): Span[] {
  if (spans.length === 0) return [];
  const { pos, text } = word;
  const offsets = offsetsOf(word);
  if (offsets === undefined) return [{ start: pos, end: pos + text.length }];

  const pieces: Array<{ start: number; end: number; continues: boolean }> = [];
  for (const span of merged(spans)) {
    for (let index = span.start; index < span.end; index++) {
      const at = offsets[index] ?? 0;
      const quoting = text.slice((offsets[index - 1] ?? -1) + 1, at);
      const last = index > span.start ? pieces.at(-1) : undefined;
      if (last !== undefined && !/["']/.test(quoting)) last.end = pos + at + 1;
      else {
        const start = pos + (quoting.endsWith("\\") ? at - 1 : at);
        pieces.push({ start, end: pos + at + 1, continues: last !== undefined || span.continues === true });
      }
    }
  }
  return pieces;
}

/** The span of each match, or of its first group, with which the match must end. */
export const spansOf = (text: string, pattern: RegExp): Span[] =>
  Array.from(text.matchAll(pattern), ({ 0: whole, 1: secret = whole, index }) => ({
    start: index + whole.length - secret.length,
    end: index + whole.length,
  }));

export const anyOf = (patterns: ReadonlyArray<RegExp>): string =>
  `(?:${patterns.map(({ source }) => source).join("|")})`;
