import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { pretty, tree } from "./support.ts";

// `npm run test:linters` holds the same files to the real tools.

const MANIFEST = { scripts: { test: "node --test" } };
const OPENCODE = ["init", "--host", "opencode"];

test.each([
  ["no settings", {}, '\n      "command": ["npm", "test"],\n'],
  [
    "Prettier's options",
    { ".prettierrc": "useTabs: true\nendOfLine: crlf\n" },
    '\r\n\t\t\t"command": ["npm", "test"],\r\n',
  ],
  ["a narrow width", { ".prettierrc": '{ "printWidth": 30 }' }, '"command": [\n        "npm",\n'],
  [
    "an override for JSON",
    {
      ".prettierrc": '{ "tabWidth": 4, "overrides": [{ "files": ["*.json", "*.yml"], "options": { "tabWidth": 3 } }] }',
    },
    '\n   "profile"',
  ],
  [
    "the options, and not an override for other files or an ignored file",
    {
      ".prettierrc": "useTabs: true\noverrides:\n  - files: '*.{md,yml}'\n    options:\n      useTabs: false\n",
      ".prettierignore": "tsconfig*.json\n",
      "tsconfig.json": pretty({ files: [] }),
    },
    '\n\t"profile"',
  ],
  [
    "a shared config",
    {
      "prettier.config.js": 'export { default } from "house-style";\n',
      "node_modules/house-style/index.js": "module.exports = { printWidth: 30 };\n",
    },
    '"command": [\n        "npm",\n',
  ],
  ["a formatted file", { "tsconfig.json": pretty({ files: [] }, 4) }, '\n    "profile"'],
  [
    ".editorconfig",
    { ".editorconfig": "[*]\nindent_style = tab\n[package.json]\nindent_style = space\n" },
    '\n\t"profile"',
  ],
])("new JSON follows %s", (_name, files, layout) => {
  const shop = project({ "package.json": pretty(MANIFEST), ...files });
  shop.gravitas(OPENCODE);
  expect(shop.read(".gravitas/config.json")).toContain(layout);
  expect(shop.gravitas(["init", "--check"]).code).toBe(0);
});

test("init lays out again what it wrote itself, and leaves the layout of the person's files", () => {
  const theirs = pretty({ model: "x" });
  const shop = project({ "package.json": pretty(MANIFEST), ".claude/settings.json": theirs });
  shop.gravitas(["init", "--host", "claude-code", "--host", "codex"]);
  const config = JSON.parse(shop.read(".gravitas/config.json"));
  shop.write(".gravitas/config.json", pretty(config));
  const [hooks, settings] = [shop.read(".codex/hooks.json"), shop.read(".claude/settings.json")];

  shop.write(".prettierrc", '{ "useTabs": true }\n');
  shop.gravitas(["init"]);
  expect(shop.read(".codex/hooks.json")).toBe(pretty(JSON.parse(hooks), "\t"));
  expect(shop.read(".gravitas/config.json")).toMatch(/^\t+"command": \["npm", "test"\]/m);
  expect(JSON.parse(shop.read(".gravitas/config.json"))).toEqual(config);
  expect(shop.read(".claude/settings.json")).toBe(settings);
});

test("OpenCode's plugin leaves the name that typed lint rules would reach, and uninstall takes all of it back", () => {
  const shop = project({
    "eslint.config.js": 'import js from "@eslint/js";\nexport default [js.configs.recommended];\n',
    "opencode.json": pretty({ model: "x" }),
  });
  shop.gravitas(OPENCODE);
  expect(shop.read(".opencode/plugins/gravitas.js")).toContain("/* eslint-disable */");

  shop.write("eslint.config.js", 'import typed from "typescript-eslint";\nexport default typed.configs.strict;\n');
  shop.gravitas(["init"]);
  expect(Object.keys(tree(shop.path(".opencode/plugins")))).toEqual(["gravitas"]);
  expect(JSON.parse(shop.read("opencode.json")).plugin).toEqual(["./.opencode/plugins/gravitas"]);
  expect(shop.gravitas(["doctor"]).code).toBe(0);

  shop.gravitas(["uninstall"]);
  expect([shop.exists(".opencode"), shop.read("opencode.json")]).toEqual([false, pretty({ model: "x" })]);
});
