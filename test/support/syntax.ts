import * as Effect from "effect/Effect";
import { parserFor } from "../../src/platform/parser.ts";
import { nodePlatform } from "../../src/platform/node.ts";

const ONE_FILE_EACH = ["js", "ts", "tsx", "py", "go", "rs", "java", "rb", "php"].map((extension) => `a.${extension}`);

/** Parses any language that has a grammar, with the last build's parser. */
export const parse = await Effect.runPromise(Effect.provide(parserFor(ONE_FILE_EACH), nodePlatform({})));

export const treeOf = (path: string, text: string) => {
  const tree = parse(path, text);
  if (tree === undefined) throw new Error(`${path} has no grammar`);
  return tree;
};
