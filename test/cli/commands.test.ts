import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { commands, subcommandsOf } from "../../src/domain/commands.ts";
import { BOOLEAN } from "../../src/domain/parameters.ts";
import { BUNDLE_FILES } from "../../src/platform/bundle.ts";

const SOURCE = fileURLToPath(new URL("../../src", import.meta.url));
const sources = readdirSync(SOURCE, { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".ts"))
  .map((path) => ({ path: path.replaceAll("\\", "/"), text: readFileSync(join(SOURCE, path), "utf8") }));

test("each command has one handler, in the file of its first word", () => {
  const handlers = sources.flatMap(({ path, text }) =>
    Array.from(text.matchAll(/^export const \w+ = handler\(\s*"(.+?)"/gm), ([, name]) => `${path} ${name}`),
  );
  const runnable = [...commands().keys()].filter((name) => subcommandsOf(name).length === 0);
  expect(handlers.toSorted()).toEqual(
    runnable.map((name) => `cli/commands/${name.split(" ")[0]}.ts ${name}`).toSorted(),
  );
});

test("each command's bundle is installed", () => {
  const bundles = subcommandsOf("").map((name) => `${commands().get(name).bundle ?? "tools"}.js`);
  expect(BUNDLE_FILES).toEqual(expect.arrayContaining(bundles));
});

test("a consent depends only on flags that its command has", () => {
  for (const [name, { consent, flags = {} }] of commands()) {
    for (const flag of consent?.when ?? []) expect(flags, name).toHaveProperty(flag);
    for (const flag of consent?.unless ?? []) expect(flags[flag]?.type, name).toBe(BOOLEAN);
  }
});

test("no code but the table knows a command by its name", () => {
  const comparesName =
    /(?:subcommand|parsed\.name) (?:===|!==) "|includes\((?:\w+\.)?subcommand\)|switch \(\S*subcommand\)/;
  const twoWordNames = [...commands().keys()].filter((name) => name.includes(" ")).map((name) => `"${name}"`);
  const others = sources.filter(({ path }) => path !== "domain/commands.ts" && !path.startsWith("cli/commands/"));
  const knowing = others.filter(
    ({ text }) => comparesName.test(text) || twoWordNames.some((name) => text.includes(name)),
  );
  expect(knowing.map(({ path }) => path)).toEqual([]);
});
