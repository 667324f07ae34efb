import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { ALL_HOSTS, pretty } from "../../install/support.ts";
import { project } from "../../support/project.ts";

const PINNED = {
  "@biomejs/biome": "2.6.12",
  "@eslint/js": "9.39.5",
  eslint: "9.39.5",
  "markdownlint-cli2": "0.22.1",
  prettier: "3.10.3",
  typescript: "5.9.3",
  "typescript-eslint": "8.79.0",
};

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "gravitas", "test-linters");
const folder = join(cache, Object.values(PINNED).join("_"));

beforeAll(() => {
  if (existsSync(join(folder, "installed"))) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), pretty({ private: true, dependencies: PINNED }));
  execFileSync("npm", ["install", "--prefix", folder, "--no-audit", "--no-fund"], { cwd: folder, stdio: "pipe" });
  writeFileSync(join(folder, "installed"), "");
});

const BASE = {
  ".gitignore": "node_modules\n",
  "package.json": pretty({ name: "shop", version: "1.0.0", type: "module", scripts: { test: "node --test" } }),
};

/** Files that `init` shares with the person. A formatter leaves the short ones on one line. */
const THEIRS = {
  "AGENTS.md": "# Shop\n\nBe brief.\n",
  "CLAUDE.md": "# Shop\n\nBe brief.\n",
  ".claude/settings.json": '{"permissions": {"allow": ["Read"]}}',
  "opencode.jsonc": '{\n"plugin": ["x"], "permission": {"bash": "ask"}}',
};

const PRETTIER = ["prettier --write .", "prettier --check ."];
const BIOME = ["biome check --write .", "biome check --error-on-warnings ."];
const ESLINT = ["true", "eslint . --max-warnings 0"];
const MARKDOWNLINT = ["true", "markdownlint-cli2 '**/*.md' '#node_modules'"];

const eslintConfig = (source: string, configs: string) => ({
  "eslint.config.js": `import preset from "${source}";\nexport default [${configs}];\n`,
});
const TYPED = "...preset.configs.strictTypeChecked, { languageOptions: { parserOptions: { projectService: true } } }";

test.each([
  ["Prettier with no config", PRETTIER, {}],
  [
    "Prettier with every option turned",
    PRETTIER,
    { ".prettierrc": pretty({ useTabs: true, singleQuote: true, semi: false, printWidth: 30, proseWrap: "always" }) },
  ],
  [
    "Prettier on the person's files",
    PRETTIER,
    { ...THEIRS, "prettier.config.js": 'export default { tabWidth: 4, endOfLine: "crlf" };\n' },
  ],
  ["ESLint with all of its rules", ESLINT, eslintConfig("@eslint/js", "preset.configs.all")],
  ["ESLint with no rules", ESLINT, { "eslint.config.js": "export default [{}];\n" }],
  [
    "typed ESLint and tsc",
    ["true", "eslint . --max-warnings 0 && tsc"],
    {
      ...eslintConfig("typescript-eslint", TYPED),
      "tsconfig.json": pretty({
        compilerOptions: {
          strict: true,
          allowJs: true,
          noEmit: true,
          skipLibCheck: true,
          types: [],
          module: "nodenext",
        },
        include: ["**/*"],
      }),
    },
  ],
  ["Biome", BIOME, { ...THEIRS, "biome.json": "{}" }],
  ["Biome with spaces", BIOME, { "biome.json": pretty({ formatter: { indentStyle: "space", indentWidth: 4 } }) }],
  ["markdownlint", MARKDOWNLINT, {}],
  ["markdownlint on the person's files", MARKDOWNLINT, THEIRS],
  [
    "npm pack, which takes no private file",
    ["true", "! npm pack --dry-run 2>&1 | grep -E 'sessions/|objects/|bin/'"],
    {},
  ],
])("%s passes after init, a task and uninstall", (_name, [format, check], files) => {
  const shop = project({ ...BASE, ...files });
  symlinkSync(join(folder, "node_modules"), shop.path("node_modules"));
  const env = { ...shop.env, PATH: [shop.path("node_modules/.bin"), shop.env.PATH].join(delimiter) };
  const expectPass = (command: string) => {
    const { status, stdout, stderr } = spawnSync(command, { shell: true, cwd: shop.root, env, encoding: "utf8" });
    expect(status, stdout + stderr).toBe(0);
  };
  expectPass(`${format} && ${check}`);
  shop.commit();

  expect(shop.gravitas(["init", ...ALL_HOSTS, "--ci", "github"]).code).toBe(0);
  expect(shop.gravitas(["ward", "init"]).code).toBe(0);
  expect(shop.gravitas(["task", "start", "Look", "--scope", "src"]).code).toBe(0);
  expectPass(check);
  expect(shop.gravitas(["init", "--check"]).code).toBe(0);
  expect(shop.gravitas(["ward", "validate"]).stdout).toBe("WARD.md is valid.\n");

  expect(shop.gravitas(["uninstall"]).code).toBe(0);
  expectPass(check);
});
