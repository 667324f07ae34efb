// The parts of a Prettier config that its plain options do not show. It is read as text, in any of its formats.
import * as Effect from "effect/Effect";
import { createRequire } from "node:module";
import picomatch from "picomatch";
import { Files } from "../platform/files.ts";

/** The options of the `overrides` that cover a JSON file. The last one wins, so it comes first. */
export const overridesForJson = (text: string): Array<string> => {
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

/** The texts of the shared configs that a config names. One that is not installed shows no style. */
export const sharedConfigs = Effect.fnUntraced(function* (root: string, text: string) {
  const files = yield* Files;
  const { resolve } = createRequire(`${root}/package.json`);
  const names = Array.from(text.matchAll(SHARED_CONFIG), ([, name = ""]) => name).filter((name) => name !== "prettier");
  const read = (name: string) =>
    Effect.flatMap(
      Effect.try(() => resolve(name)),
      (path) => files.readText(path),
    );
  const texts = yield* Effect.forEach(names, (name) => Effect.orElseSucceed(read(name), () => undefined));
  return texts.filter((shared) => shared !== undefined);
});
