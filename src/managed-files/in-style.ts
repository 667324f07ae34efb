import * as Effect from "effect/Effect";
import { parse, stripComments } from "jsonc-parser";
import { spreadHalfOpen } from "./json-file.ts";
import { layoutIn, renderJson } from "./json-layout.ts";
import { holdsNothing, type ManagedFile } from "./managed-file.ts";
import { hasFormatter, type Style, type StyleTool } from "./style.ts";

// Comments that tell the project's linters and formatters to leave our text alone. No config of theirs is edited.

interface Fence {
  /** Without one, it is always written: the tool runs well with no config that would show it. */
  readonly tool?: StyleTool;
  readonly open: string;
  readonly close: string;
}

/** Innermost first. `markdownlint-enable` would also turn on the rules that the project has turned off. */
const FENCES: ReadonlyArray<Fence> = [
  { open: "<!-- markdownlint-capture --><!-- markdownlint-disable -->", close: "<!-- markdownlint-restore -->" },
  { open: "<!-- prettier-ignore-start -->", close: "<!-- prettier-ignore-end -->" },
  { tool: "deno", open: "<!-- deno-fmt-ignore-start -->", close: "<!-- deno-fmt-ignore-end -->" },
  { tool: "dprint", open: "<!-- dprint-ignore-start -->", close: "<!-- dprint-ignore-end -->" },
];

// Prettier and Biome have no comment for a whole YAML file, only one for the key that follows.
const PRETTIER_IGNORE = "# prettier-ignore\n";

/** Keeps formatters off the workflow's nested keys, the only ones whose layout depends on their options. */
export const exemptWorkflow = (yaml: string): string =>
  yaml.replace(
    /(?<!# prettier-ignore\n)^(?=(?:permissions|jobs):$)/gm,
    `# biome-ignore format: generated\n${PRETTIER_IGNORE}`,
  );

/** No comment can come before front matter, so each formatter needs its own treatment. */
const exemptHeader = (header: string, { tools, readsHeaderAsProse }: Style): string => {
  const keys = tools.includes("prettier") ? header.replace(/^(?=\w+:)/gm, PRETTIER_IGNORE) : header;
  return [
    readsHeaderAsProse ? keys.replace("---\n", "---\n\n") : keys,
    ...(tools.includes("deno") ? ["<!-- deno-fmt-ignore-file -->\n"] : []),
    ...(tools.includes("dprint") ? ["<!-- dprint-ignore-file -->\n"] : []),
  ].join("\n");
};

/** Outside a project there is no `style`, and nothing to be exempt from. */
export const exemptMarkdown = (markdown: string, style: Style | undefined): string => {
  if (style === undefined) return markdown;
  const [, header, body = ""] = /^(---\n[^]*?\n---\n)?([^]*)/.exec(markdown) ?? [];
  const fenced = FENCES.filter(({ tool }) => tool === undefined || style.tools.includes(tool)).reduce(
    (text, { open, close }) => `${open}\n\n${text}\n\n${close}`,
    body.trim(),
  );
  return header === undefined ? `${fenced}\n` : `${exemptHeader(header, style)}\n${fenced}\n`;
};

/** ESLint warns of a comment that silences nothing. A bundle always has a `var`, so `no-var` gives it something. */
const SCRIPT_HEADER = `/* eslint-disable */
/* eslint no-var: "error" */
// deno-lint-ignore-file
// deno-fmt-ignore-file
// dprint-ignore-file
// @ts-nocheck
`;

/** `bundle` is esbuild's output, where only a statement of the top level starts a line with a keyword. */
export const exemptScript = (bundle: string): string =>
  SCRIPT_HEADER + bundle.replace(/^(?=(?:import|export|var|async|function|class) )/gm, "// prettier-ignore\n");

/** What hook entries and OpenCode's rules hold. */
const OUR_MEMBERS = /gravitas|"bash\*"/;

/** Whether the text has the layout of `JSON.stringify`, so that no person or formatter has laid it out. */
const isUnformatted = (text: string) =>
  stripComments(text) === text && text === `${JSON.stringify(parse(text), undefined, 2)}\n`;

const isOnlyOurs = Effect.fnUntraced(function* (file: ManagedFile, text: string) {
  if (file.part === "config") return /^profile(?:,validators)?$/.test(Object.keys(parse(text)).join());
  return holdsNothing(yield* file.withoutOurs(text));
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
