// What the project's linters and formatters would ask of the files that `init` adds. Their settings are read as text:
// some are programs, and `init` runs none of the project's code.
import * as Effect from "effect/Effect";
import ignore from "ignore";
import { createRequire } from "node:module";
import picomatch from "picomatch";
import { attempt, namesIn, orIfUnreadable, textAt } from "../platform/files.ts";
import { indentOf, type JsonLayout } from "./json-layout.ts";

/** Each tool's config files in the root. A mention in `package.json` or in pre-commit's config also shows it. */
const TOOLS = {
  prettier: /^(?:\.prettier|prettier\.config\.|\.oxfmtrc)/,
  biome: /^\.?biome\.json/,
  deno: /^deno\.json/,
  dprint: /^\.?dprint\.json/,
  eslint: /^(?:eslint\.config\.|\.eslintrc)/,
  xo: /^(?:xo\.config\.|\.xo-config)/,
};
export type StyleTool = keyof typeof TOOLS;

export interface Style extends JsonLayout {
  readonly tools: ReadonlyArray<StyleTool>;
  readonly lineEnd: "\n" | "\r\n";
  /** A linter would fail a script of ours, whatever comments it carries. */
  readonly lintsEveryScript: boolean;
  /** Unless told otherwise, Biome takes the `---` that opens front matter for a rule, and wants a blank line after it. */
  readonly readsHeaderAsProse: boolean;
}

export const hasFormatter = ({ tools }: Style): boolean => tools.some((tool) => tool !== "eslint" && tool !== "xo");

type Texts = ReadonlyMap<string, string>;

/** JSON files that pass the project's formatter, and so show its indentation, wherever the setting comes from. */
const SAMPLES = /^(?:\.?(?:biome|deno|dprint|prettierrc|oxfmtrc|tsconfig|jsconfig|turbo)\.jsonc?)$/;
const MANIFESTS = ["package.json", ".pre-commit-config.yaml"];

const textsOf = (texts: Texts, ...names: ReadonlyArray<RegExp>): Array<string> =>
  [...texts].filter(([name]) => names.some((pattern) => pattern.test(name))).map(([, text]) => text);

/** The sections of `.editorconfig` that apply to a JSON file. The last one wins, so it comes first. */
const editorConfigForJson = (text = ""): Array<string> =>
  [...text.matchAll(/^\[(.+)\]([^[]*)/gm)]
    .filter(([, glob = ""]) => picomatch.isMatch("hooks.json", glob.replace(/^\*\*(?=\.)/, "*")))
    .map(([section]) => section)
    .reverse();

const layoutOf = (texts: Texts, shared: ReadonlyArray<string>) => {
  const own = textsOf(texts, TOOLS.prettier, TOOLS.biome, TOOLS.deno, TOOLS.dprint, /^package\.json$/);
  const formatters = [...own, ...shared];
  const forJson = formatters.flatMap(overridesForJson);
  const settings = [
    ...forJson,
    // What follows is for some files only.
    ...formatters.map((text) => text.split(/\b(?:overrides|javascript)["']?\s*:/)[0]),
    ...editorConfigForJson(texts.get(".editorconfig")),
  ].join("\n");
  const setting = (names: string) => new RegExp(`\\b(?:${names})["']?[ :=]+["']?(\\w+)`).exec(settings)?.[1];
  const numberOf = (names: string) => Number(setting(names)) || undefined;

  const tabWidth = numberOf("tabWidth|tab-width|indentWidth|indent_size");
  const usesTabs = /^(?:true|tab)$/.test(setting("useTabs|indentStyle|indent_style") ?? "");
  const configured = usesTabs ? "\t" : tabWidth && " ".repeat(tabWidth);
  const unformatted = ignore().add(texts.get(".prettierignore") ?? "");
  // A file that a config names may have a rule of its own.
  const indentIn = (name: string) => {
    const isChecked = !unformatted.ignores(name) && !formatters.some((text) => text.includes(`"${name}"`));
    return isChecked ? indentOf(texts.get(name) ?? "") : undefined;
  };
  const [sampled] = [...texts.keys()].filter((name) => SAMPLES.test(name)).flatMap((name) => indentIn(name) ?? []);
  return {
    // `package.json` comes last, because projects often give it a rule of its own.
    indent: sampled || configured || indentIn("package.json") || "  ",
    tabWidth: tabWidth ?? 2,
    width: numberOf("printWidth|print-width|lineWidth|max_line_length") ?? 80,
    lineEnd: setting("endOfLine|end-of-line|lineEnding|newLineKind|end_of_line") === "crlf" ? "\r\n" : "\n",
  } as const;
};

/** Any other import may bring typed rules or another parser. Their errors are of parsing, which no comment turns off. */
const BEYOND_PLAIN_ESLINT = [
  /(?:from |require\(|import\()["'](?!(?:@eslint\/js|globals|eslint\/config|eslint-config-prettier)["'/])/,
  /\bsourceType\W+(?:commonjs|script)|\becmaVersion\W+(?!latest|20[2-9][2-9])\w|noInlineConfig|no-inline-config/,
];

/** Prettier adds or drops the semicolon even of a statement that it is told to ignore. A shared config may ask that. */
const MAY_DROP_SEMICOLONS = /\bsemi\b|\bimport |\brequire\(|prettier-config|^["']@?\w|"prettier": "[@a-z]/;

const styleOf = (texts: Texts, shared: ReadonlyArray<string>): Style => {
  const manifests = MANIFESTS.map((name) => texts.get(name)).join("\n");
  const isUsed = (tool: StyleTool) =>
    textsOf(texts, TOOLS[tool]).length > 0 || new RegExp(`\\b${tool}\\b`).test(manifests);
  const tools = (Object.keys(TOOLS) as Array<StyleTool>).filter(isUsed);
  const flatConfigs = textsOf(texts, /^eslint\.config\./);
  const eslintSettings = flatConfigs.length > 0 ? [...flatConfigs, manifests].join("\n") : "";
  const lintsEveryScript =
    tools.includes("biome") ||
    tools.includes("xo") ||
    [...textsOf(texts, TOOLS.prettier), manifests].some((text) => MAY_DROP_SEMICOLONS.test(text)) ||
    BEYOND_PLAIN_ESLINT.some((pattern) => pattern.test(eslintSettings));
  const knowsHeaders = tools.includes("prettier") || /"frontmatter": *true/.test(textsOf(texts, TOOLS.biome).join());
  return {
    ...layoutOf(texts, shared),
    tools,
    lintsEveryScript,
    readsHeaderAsProse: tools.includes("biome") && !knowsHeaders,
  };
};

export const readStyle = Effect.fnUntraced(function* (root: string) {
  const isWanted = (name: string) =>
    [...MANIFESTS, ".editorconfig"].includes(name) ||
    [SAMPLES, ...Object.values(TOOLS)].some((each) => each.test(name));
  // A file that cannot be read shows no style.
  const names = yield* namesIn(root).pipe(orIfUnreadable([]));
  const texts = new Map<string, string>();
  for (const name of names.filter(isWanted).sort()) {
    texts.set(name, yield* textAt(`${root}/${name}`).pipe(orIfUnreadable("")));
  }
  const sharedNames = textsOf(texts, TOOLS.prettier, /^package\.json$/).flatMap(sharedConfigNames);
  return styleOf(texts, yield* Effect.forEach(sharedNames, (name) => sharedConfigText(root, name)));
});

// The parts of a Prettier config that its plain options do not show. It is read as text, in any of its formats.

/** The options of the `overrides` that cover a JSON file. The last one wins, so it comes first. */
const overridesForJson = (text: string): Array<string> => {
  const [, overrides = ""] = text.split(/\boverrides["']?\s*:/);
  const coversJson = (glob: string) => picomatch.isMatch("hooks.json", glob);
  return overrides
    .split(/\bfiles["']?\s*:/)
    .flatMap((override) => {
      const [files = ""] = override.split(/\b(?:options|excludeFiles)["']?\s*:/);
      const globs = files.match(/\*[\w*./]*(?:\{[^}]*\})?/g) ?? [];
      return globs.some(coversJson) ? [override.slice(files.length)] : [];
    })
    .reverse();
};

/** An import, a `require`, package.json's `prettier` key, or a whole `.prettierrc` that is one string. */
const SHARED_CONFIG = /(?:\bfrom |\brequire\(|"prettier": *(?="[@a-z.])|^)["']([^"'\s]+)["']/g;

const sharedConfigNames = (text: string) =>
  Array.from(text.matchAll(SHARED_CONFIG), ([, name = ""]) => name).filter((name) => name !== "prettier");

/** A shared config that is not installed shows no style. */
const sharedConfigText = Effect.fnUntraced(function* (root: string, name: string) {
  return yield* textAt(yield* attempt("find", name, () => createRequire(`${root}/package.json`).resolve(name)));
}, orIfUnreadable(""));
