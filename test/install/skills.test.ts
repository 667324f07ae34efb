import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { commands } from "../../src/domain/commands.ts";
import { CLI, project } from "../support/project.ts";
import { tree } from "./support.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const skills = tree(join(ROOT, "skills"));

test("every file in skills/ is shipped", () => {
  const shipped = tree(join(dirname(CLI), "gravitas-native"));
  for (const [name, text] of Object.entries(skills)) {
    const copy = name.startsWith("agents/") ? shipped[name] : shipped[`skills/${name}`];
    expect(copy, name).toContain(text.split(/^---$/m).at(-1));
  }
});

test("every link in a skill leads to a file", () => {
  const links = Object.entries(skills).flatMap(([name, text]) =>
    [...text.matchAll(/\]\((.+?)\)/g)].map(([, link]) => join(ROOT, "skills", dirname(name), link)),
  );
  expect(links.length).toBeGreaterThan(4);
  expect(links.filter((path) => !existsSync(path))).toEqual([]);
});

test("every command and flag that the skills and the install pages name exists", () => {
  const pages = ["plugin/rules/AGENTS.md", "docs/install.md", "docs/quickstart.md"];
  const text = [...Object.values(skills), ...pages.map((page) => readFileSync(join(ROOT, page), "utf8"))].join("\n");
  const flagsByCommand = new Map<string, string[]>();
  for (const [, command, rest] of text.matchAll(/(?:^ *|`)gravitas (task [a-z]+|[a-z][a-z-]+)([^`\n]*)/gm)) {
    const own = rest.replace(/"[^"]*"/g, "").split(/ -- |#/)[0];
    flagsByCommand.set(command, [...(flagsByCommand.get(command) ?? []), ...(own.match(/--[a-z-]+/g) ?? [])]);
  }
  expect(flagsByCommand.size).toBeGreaterThan(10);

  const shop = project({}, { git: false });
  for (const [command, flags] of flagsByCommand) {
    expect([...commands().keys()]).toContain(command);
    const help = shop.gravitas([...command.split(" "), "--help"]).stdout;
    for (const word of [`gravitas ${command}`, ...flags]) expect(help, command).toContain(word);
  }
});
