import { BLOCK_COMMENT, either, type Language, mark, NEVER_RUNS, QUOTED } from "./language.ts";

export const go: Language = {
  extension: /\.go$/,
  // A name that ends in a platform is a build constraint.
  collected: /^(?!(?:.*\/)?[_.]).*(?<!_(?:windows|darwin|plan9|js|wasm))_test\.go$/,
  comment: either(/\/\/(?!go:build| \+build).*/, BLOCK_COMMENT),
  string: either(QUOTED, /`[^`]*`/),
  test: /^func (?:\([^()]{0,80}\) )?((?:Test(?!Main\b)|Fuzz|Example)(?![a-z])\w*)|\b(?:t\.Run|It)\(("[^"]{0,400}|[\w.]{1,80})/gm,
  assertion: /\b(?:t|tb|f)\.(?:Error|Fatal|Fail)\w*\(|\b(?:assert|require)\.?[A-Z]\w*\(|\bExpect\(/g,
  expectation: /\bif .{0,200}[!=]=|^\t{1,8}\{(?=.)/gm,
  loop: /:= range (?:\[\](?:struct ?\{(?:[^{}]|\{\}){0,2000}\}|\w+))?/g,
  marks: [
    mark("maySkip", "enclosing", /\b(?:t|tb|tt|s\.T\(\))\.Skip(?:f|Now)?\(/g),
    mark("skipped", "next", /\b[XP](?:It|Describe|Context)\(/g),
    mark("focused", "next", /\bF(?:It|Describe|Context)\(/g),
    mark("constrained", "file", /^\/\/(?:go:build| \+build) .*/gm),
    mark("exits", "file", /\bos\.Exit\(0\)|^func TestMain\((?![\s\S]{0,4000}?(?:\.Run\(\)|[( ]m[,)]))\w+ /gm),
    NEVER_RUNS,
  ],
};
