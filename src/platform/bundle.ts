import { readFileSync } from "node:fs";
import { join } from "node:path";
import { GRAMMARS, wasmFileOf } from "../analysis/syntax/grammars.ts";

/** The build defines it. Source that a test imports directly has none, and uses the last build. */
declare const BUNDLE_FOLDER: string | undefined;

/** The folder of the running bundle: `dist`, or a copy of it. */
export const bundleFolder = typeof BUNDLE_FOLDER === "string" ? BUNDLE_FOLDER : join(import.meta.dirname, "../../dist");

export const CLI_FILE = "gravitas.js";
export const PARSER_FILE = "tree-sitter.js";

/** All that a copy of the bundle needs. */
export const BUNDLE_FILES = [
  CLI_FILE,
  "hook.js",
  "everyday.js",
  "network.js",
  "tools.js",
  PARSER_FILE,
  ...["tree-sitter", ...GRAMMARS.map(({ name }) => name)].map(wasmFileOf),
  "package.json",
];

export interface Build {
  readonly version: string;
  /** A digest of the bundle, which tells two builds of one version apart. */
  readonly build: string;
}

export const thisBuild = (): Build => {
  const { version, build }: Build = JSON.parse(readFileSync(join(bundleFolder, "package.json"), "utf8"));
  return { version, build };
};
