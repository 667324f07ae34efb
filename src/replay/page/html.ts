import { printable } from "../../domain/text.ts";

/** Markup that is ours. Every other value in a template is text, whatever it holds. */
export interface Markup {
  readonly markup: string;
}

type Part = Markup | string | number | false | undefined | ReadonlyArray<Part>;

const escaped = (text: string) => printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

const render = (part: Part): string => {
  if (part === undefined || part === false) return "";
  if (typeof part !== "object") return escaped(String(part));
  return "markup" in part ? part.markup : part.map(render).join("");
};

export const markup = (strings: TemplateStringsArray, ...parts: ReadonlyArray<Part>): Markup => ({
  markup: strings.map((text, index) => text + render(parts[index])).join(""),
});
