/** Masks secrets in what the ledger keeps of commands, URLs and reasons. The work is linear in the text. */
import { isReference } from "./names.ts";
import { secretSpans } from "./script.ts";
import { merged, type Span, withMasks } from "./spans.ts";
import { secretPlaces } from "./words.ts";

export { MASK } from "./spans.ts";

export const maskSecrets = (text: string): string => withMasks(text, secretSpans(text));

export function maskArgv(argv: ReadonlyArray<string>): Array<string> {
  const spans: Span[][] = argv.map(secretSpans);
  for (const { index, from, to } of secretPlaces(argv)) {
    const secret = argv[index]?.slice(from, to) ?? "";
    if (secret !== "" && !isReference(secret)) spans[index]?.push({ start: from, end: from + secret.length });
  }
  return argv.map((word, index) => withMasks(word, spans[index] ?? []));
}

/** The secrets in a command, without their quoting, and the command with them masked. */
export function secretsIn(command: string): { readonly secrets: ReadonlyArray<string>; readonly masked: string } {
  const spans = merged(secretSpans(command));
  const secrets: string[] = [];
  for (const { start, end, continues } of spans) {
    const before = continues ? (secrets.pop() ?? "") : "";
    secrets.push(before + command.slice(start, end).replace(/\\(.)/gs, "$1"));
  }
  return { secrets: [...new Set(secrets)], masked: withMasks(command, spans) };
}
