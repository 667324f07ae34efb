import * as Effect from "effect/Effect";
import { parse, stripComments } from "jsonc-parser";
import { layoutIn, renderJson, spreadHalfOpen } from "../managed-files/json-layout.ts";
import type { ManagedFile } from "../managed-files/managed-file.ts";
import { hasFormatter, type Style } from "../managed-files/style.ts";

/** What hook entries and OpenCode's rules hold. */
const OUR_MEMBERS = /gravitas|"bash\*"/;

/** Whether the text has the layout of `JSON.stringify`, and so has met neither a person nor a formatter that minds. */
const isUnformatted = (text: string) =>
  stripComments(text) === text && text === `${JSON.stringify(parse(text), undefined, 2)}\n`;

const isOnlyOurs = Effect.fnUntraced(function* (file: ManagedFile, text: string) {
  if (file.part === "config") return /^profile(?:,validators)?$/.test(Object.keys(parse(text)).join());
  return /^\s*(?:\{\s*\})?\s*$/.test(yield* file.withoutOurs(text));
});

const laidOut = Effect.fnUntraced(function* (file: ManagedFile, style: Style, before: string) {
  const after = yield* file.withOurs(before);
  if (after === "") return after;
  const isOursToLayOut =
    before === "" || (hasFormatter(style) && isUnformatted(before) && (yield* isOnlyOurs(file, before)));
  if (isOursToLayOut) return `${renderJson(parse(after), style)}\n`;
  return hasFormatter(style) ? spreadHalfOpen(after, OUR_MEMBERS, layoutIn(before, style)) : after;
});

/** The same file, written as the project's formatter wants it. What the person wrote keeps its own layout. */
export const inStyle = (file: ManagedFile, style: Style): ManagedFile => ({
  ...file,
  lineEnd: style.lineEnd,
  withOurs: /\.jsonc?$/.test(file.path) ? (text) => laidOut(file, style, text) : file.withOurs,
});
