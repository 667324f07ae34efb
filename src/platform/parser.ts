import * as Effect from "effect/Effect";
import { GRAMMARS, grammarOf } from "../analysis/syntax/grammars.ts";
import type { Parse } from "../analysis/syntax/tree.ts";
import { FileError, messageOf } from "../domain/problem.ts";
import { cacheOf } from "./caches.ts";
import type { loadGrammar } from "./tree-sitter.ts";

type GrammarParser = Awaited<ReturnType<typeof loadGrammar>>;

/** A larger file is generated, and its tree would take seconds and hundreds of megabytes. */
export const MOST_PARSED_CHARACTERS = 1024 * 1024;

const loadedGrammars = cacheOf<GrammarParser>(GRAMMARS.length);

const load = async (name: string) => (await import("./tree-sitter.ts")).loadGrammar(name);

/** Loads the grammars of these files, and no others. The parser that it gives knows every grammar loaded so far. */
export const parserFor = Effect.fnUntraced(function* (paths: Iterable<string>) {
  const loaded = yield* loadedGrammars;
  for (const name of new Set(Array.from(paths, (path) => grammarOf(path)?.name))) {
    if (name === undefined || loaded.get(name)) continue;
    const failure = (cause: unknown) =>
      new FileError({
        message: `Could not load the ${name} grammar: ${messageOf(cause)}.`,
        next: "Install Gravitas again.",
      });
    loaded.set(name, yield* Effect.tryPromise({ try: () => load(name), catch: failure }));
  }
  const parse: Parse = (path, text) => {
    const grammar = text.length > MOST_PARSED_CHARACTERS ? undefined : grammarOf(path);
    const parsed = grammar && loaded.get(grammar.name)?.(text);
    return grammar && parsed && { path, language: grammar.language, text, ...parsed };
  };
  return parse;
});
