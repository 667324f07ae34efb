import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { subcommandsOf } from "../../src/domain/commands.ts";
import { project } from "../support/project.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));
const markdownIn = (folder: string) =>
  readdirSync(join(root, folder)).filter((name) => name.endsWith(".md")).map((name) => join(root, folder, name));
const pages = [...markdownIn("."), ...markdownIn("docs")];

const INTRODUCTION = `# Commands

This page is generated from \`--help\`. Exit 0 means yes, 1 means no (unverified, broken, denied), and 2 means that Gravitas could not
tell or was used wrongly. \`rails-guard\` keeps ADLC's codes instead.
`;

test("the command reference is the CLI's own help", async () => {
  const { gravitas } = project({}, { git: false });
  const sections = (words: string[]): string[] => {
    const { stdout, code } = gravitas([...words, "--help"]);
    expect(code).toBe(0);
    const help = stdout.replace(/GLOBAL FLAGS\n(?: .*\n)+\n?/, "").replace(/ +$/gm, "").trimEnd();
    const section = `## ${["gravitas", ...words].join(" ")}\n\n\`\`\`text\n${help}\n\`\`\`\n`;
    return [section, ...subcommandsOf(words.join(" ")).flatMap((name) => sections(name.split(" ")))];
  };
  await expect([INTRODUCTION, ...sections([])].join("\n")).toMatchFileSnapshot("../../docs/commands.md");
});

test("the published JSON Schema is the current one", async () => {
  const { stdout } = project({}, { git: false }).gravitas(["replay", "--schema"]);
  await expect(stdout).toMatchFileSnapshot("../../docs/event.schema.json");
});

test("every link between pages leads to a file", () => {
  const links = pages.flatMap((page) =>
    Array.from(readFileSync(page, "utf8").matchAll(/\]\((?!https?:|#)([^)#]+)/g), ([, target]) => join(dirname(page), target)),
  );
  expect(links.length).toBeGreaterThan(50);
  expect(links.filter((path) => !existsSync(path))).toEqual([]);
});
