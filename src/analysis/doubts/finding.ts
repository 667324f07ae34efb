import { maskSecrets } from "../secrets/mask.ts";
import type { SyntaxNode } from "../syntax/tree.ts";

/** Something doubtful in one file, whether or not the change brought it. */
export interface Finding {
  readonly node: SyntaxNode;
  readonly line?: number;
  readonly message: string;
  /** The code that it is about. The same code elsewhere in the baseline means that it only moved. */
  readonly code: string;
  /** What stays the same when that code is reworded. */
  readonly gist: string;
  /** For a suppression: its directive, and then the rules that it names. With none, it silences all. */
  readonly silences?: ReadonlyArray<string>;
}

const MOST_QUOTED = 60;

export const quoted = (text: string): string => {
  const line = maskSecrets(text).replace(/\s+/g, " ").trim();
  return line.length > MOST_QUOTED ? `${line.slice(0, MOST_QUOTED - 1)}…` : line;
};

export const withoutLayout = (code: string): string => code.replace(/[\s;,()]/g, "").replace(/['`]/g, '"');

/** Strikes off the pairs that have the same key, and gives what is left of each list. */
const unpaired = <Found>(
  before: ReadonlyArray<Found>,
  after: ReadonlyArray<Found>,
  keyOf: (found: Found) => string,
) => {
  const waiting = new Map<string, Array<Found>>();
  for (const found of before) waiting.set(keyOf(found), [...(waiting.get(keyOf(found)) ?? []), found]);
  const added = after.filter((found) => waiting.get(keyOf(found))?.pop() === undefined);
  return { gone: [...waiting.values()].flat(), added };
};

const isNoWider = ([directive, ...rules]: ReadonlyArray<string>, [oldDirective, ...old]: ReadonlyArray<string> = []) =>
  directive === oldDirective && (old.length === 0 || (rules.length > 0 && rules.every((rule) => old.includes(rule))));

/** Those of `after` that `before` has neither as they are, nor reworded, nor in a wider form. */
export const onlyNew = <Found extends Pick<Finding, "code" | "gist" | "silences">>(
  before: ReadonlyArray<Found>,
  after: ReadonlyArray<Found>,
): Array<Found> => {
  const exact = unpaired(before, after, ({ code }) => withoutLayout(code));
  const { gone, added } = unpaired(exact.gone, exact.added, ({ gist }) => withoutLayout(gist));
  return added.filter(({ silences }) => {
    const wider = silences ? gone.findIndex((old) => isNoWider(silences, old.silences)) : -1;
    if (wider >= 0) gone.splice(wider, 1);
    return wider < 0;
  });
};

export const shown = (values: ReadonlyArray<unknown>) =>
  quoted(values.map((value) => JSON.stringify(value)).join(", "));
