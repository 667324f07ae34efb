import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { project, SHOP } from "../support/project.ts";
import { ALL_HOSTS, HOSTS, pretty, tree } from "./support.ts";

const { ".gravitas/config.json": _, ...UNCONFIGURED } = SHOP;
const lint = { type: "command", command: "npm run lint" };

/** Files as people have them: other tools' entries, tabs, comments, CRLF and a byte order mark. */
const THEIRS = {
  ...SHOP,
  "AGENTS.md": "\uFEFF# Shop\r\n\r\nUse tabs.\r\n",
  "CLAUDE.md": "Be brief.",
  ".agents/hooks.json": pretty({ lint: { Stop: [lint] } }, "\t"),
  ".claude/settings.json": pretty({ model: "x", hooks: { Stop: [{ hooks: [lint] }] } }, 4).replaceAll("\n", "\r\n"),
  ".claude/agents/reviewer.md": "My own reviewer.\n",
  ".claude/skills/gravitas/SKILL.md": "My own skill.\n",
  ".codex/hooks.json": JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [lint] }] } }),
  "opencode.jsonc": '{\n  // Careful.\n  "permission": {\n    "bash": "ask", // always\n  },\n}\n',
};

describe("init and uninstall", () => {
  test("they merge, change no byte twice, and give the person's files back as they were", () => {
    const shop = project(THEIRS, { name: "l'été shop" });
    const original = tree(shop.root);
    expect(shop.gravitas(["init", ...ALL_HOSTS, "--dry-run"]).stdout).toContain(".codex/hooks.json");
    expect(shop.gravitas(["init", "--check"]).code).toBe(1);
    expect([tree(shop.root), tree(shop.home)]).toEqual([original, {}]);

    const first = shop.gravitas(["init", ...ALL_HOSTS]);
    expect(first.stdout).toContain("required for the whole team");
    expect(first.stdout).toMatch(/skip +\.claude\/agents\/reviewer\.md/);
    expect(shop.read("AGENTS.md")).toMatch(
      /^\uFEFF# Shop\r\n\r\nUse tabs\.\r\n\r\n<!-- gravitas:begin[^]*end -->\r\n$/,
    );
    expect(shop.read("CLAUDE.md")).toContain("gravitas prove");
    expect(readdirSync(shop.path(".claude/skills/gravitas"))).toEqual(["SKILL.md"]);
    expect(shop.read(".gravitas/config.json")).toBe(SHOP[".gravitas/config.json"]);
    shop.commit("Add Gravitas");
    expect(shop.git("ls-files", ".gravitas")).toBe(".gravitas/config.json\n");
    expect(spawnSync("git", ["grep", "-F", "-e", shop.base, "-e", process.execPath], { cwd: shop.root }).status).toBe(
      1,
    );

    const installed = [tree(shop.root), tree(shop.home)];
    expect(shop.gravitas(["init", "--json"], { cwd: shop.path("src") }).json()).toMatchObject({
      current: true,
      hosts: HOSTS,
    });
    expect(shop.gravitas(["init", "--check"]).code).toBe(0);
    expect(shop.gravitas(["uninstall", "--dry-run"]).stdout).toContain("would make");
    expect([tree(shop.root), tree(shop.home)]).toEqual(installed);

    shop.write(".gravitas/sessions/one/events.jsonl", "a ledger\n");
    expect(shop.gravitas(["uninstall"]).code).toBe(0);
    const { ".gravitas/.gitignore": _, ...left } = tree(shop.root);
    expect(left).toEqual({ ...original, ".gravitas/sessions/one/events.jsonl": "a ledger\n" });
    expect(tree(shop.home)).toEqual(installed[1]);
  });

  test("a new project gets a config from its own checks, and the hosts that it uses", () => {
    const shop = project({ ...UNCONFIGURED, "opencode.json": "{}" });
    mkdirSync(join(shop.home, ".codex"));
    const env = { PATH: "" };
    expect(shop.gravitas(["init", "--profile", "strict", "--json"], { env }).json().hosts).toEqual([
      "opencode",
      "codex",
    ]);
    const validators = [{ id: "test", command: ["npm", "test"], required: true }];
    expect(JSON.parse(shop.read(".gravitas/config.json"))).toEqual({ profile: "deep", validators });
    expect(shop.read("opencode.json")).toContain("curl");

    shop.gravitas(["init", "--profile", "fast"]);
    expect(JSON.parse(shop.read(".gravitas/config.json"))).toEqual({ profile: "eco", validators });
    expect(shop.read("opencode.json")).not.toContain("curl");

    shop.gravitas(["uninstall", "--host", "codex"]);
    expect(shop.exists(".codex")).toBe(false);
    expect(shop.gravitas(["init", "--check"]).code).toBe(0);
  });

  test.each([
    [".codex/hooks.json", '{"hooks": ', ".codex/hooks.json:1 is not valid JSON"],
    [".gravitas/config.json", '{"profile": "quick"}', "profile"],
    [".opencode/plugins/gravitas.js", "export const mine = 1;\n", "is another plugin"],
    ["AGENTS.md", Buffer.from("Café\n", "latin1"), "AGENTS.md is not UTF-8"],
  ])("a %s that cannot be merged stops everything", (path, content, cause) => {
    const shop = project(SHOP, { git: false });
    shop.write(path, content);
    const before = tree(shop.base);
    const { code, stderr } = shop.gravitas(["init", ...ALL_HOSTS]);
    expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
    expect(tree(shop.base)).toEqual(before);
  });

  test("a write that fails undoes those before it", () => {
    const shop = project({ ...SHOP, "AGENTS.md": "Mine.\n", ".codex": "a file where a folder must go" });
    expect(shop.gravitas(["init", "--host", "antigravity", "--host", "codex"]).code).toBe(2);
    expect(shop.git("status", "--porcelain")).toBe("");
    expect(shop.exists(".agents")).toBe(false);
  });

  test("an unused host's broken file is no obstacle, and linked files stay links", () => {
    const shop = project({ ...SHOP, "AGENTS.md": "Mine.\n", ".codex/hooks.json": "{broken" });
    symlinkSync("AGENTS.md", shop.path("CLAUDE.md"));
    expect(shop.gravitas(["init", "--host", "claude-code"]).code).toBe(0);
    expect(shop.read("CLAUDE.md").match(/gravitas:begin/g)).toHaveLength(1);
    expect(shop.gravitas(["init", "--check"]).code).toBe(0);
    expect(shop.gravitas(["uninstall"]).code).toBe(0);
    expect([shop.read("AGENTS.md"), lstatSync(shop.path("CLAUDE.md")).isSymbolicLink()]).toEqual(["Mine.\n", true]);
  });

  test("--global leaves the project alone, and the runtime goes only on request", () => {
    const shop = project();
    const env = { CODEX_HOME: join(shop.home, "elsewhere") };
    const original = tree(shop.root);
    expect(shop.gravitas(["init", "--global", ...ALL_HOSTS], { env }).code).toBe(0);
    expect(tree(shop.root)).toEqual(original);
    expect(Object.keys(tree(shop.home))).toEqual(
      expect.arrayContaining([
        ".claude/settings.json",
        ".config/opencode/plugins/gravitas.js",
        ".gemini/config/plugins/gravitas-native/hooks.json",
        "elsewhere/hooks.json",
      ]),
    );
    expect(shop.gravitas(["uninstall", "--runtime"], { env }).stderr).toContain("gravitas uninstall --global");
    expect(shop.gravitas(["uninstall", "--global", "--runtime"], { env }).code).toBe(0);
    expect(tree(shop.home)).toEqual({});
    expect(shop.gravitas(["init"], { cwd: shop.home }).stderr).toContain("--global");
  });

  test("--only installs one half", () => {
    const shop = project();
    shop.gravitas(["init", "--host", "claude-code", "--only", "skills"]);
    expect([shop.exists(".claude/settings.json"), shop.read("CLAUDE.md"), tree(shop.home)]).toEqual([
      false,
      expect.stringContaining("@AGENTS.md"),
      {},
    ]);
    shop.gravitas(["init", "--host", "codex", "--only", "hooks"]);
    expect(readdirSync(shop.path(".codex"))).toEqual(["hooks.json"]);
  });

  test("--ci pins a newer build in a workflow that the person has edited", () => {
    const shop = project();
    const args = ["init", "--host", "codex", "--ci", "github"];
    const path = ".github/workflows/gravitas.yml";
    shop.gravitas(args);
    const edited = `${shop.read(path)}      - run: echo ${"a".repeat(64)}\n`;
    shop.write(path, edited.replace(/[0-9a-f]{64}/, "0".repeat(64)).replace(/gravitas@\S+/, "gravitas@0.0.1"));
    shop.gravitas(args);
    expect(shop.read(path)).toBe(edited);
    shop.gravitas(["uninstall"]);
    expect(shop.exists(".github")).toBe(false);
  });
});

test("init names its files that git ignores", () => {
  const init = (files) => project(files).gravitas(["init", "--host", "claude-code"]).stdout;
  expect(init({ ...SHOP, ".gitignore": ".claude\n" })).toContain("git add --force .claude/settings.json\n");
  expect(init(SHOP)).not.toContain("Git ignores");
});

test("a search of the project shows no lines of the agent's copy of the CLI", () => {
  const shop = project();
  shop.gravitas(["init", "--host", "codex"]);
  const search = ["grep", "--no-index", "--no-exclude-standard", "function", ".gravitas/bin"];
  expect(shop.git(...search).length).toBeLessThan(10_000);
});

test("the agent's copy of the CLI runs with no home or PATH to Node, and is never written through a link", () => {
  const shop = project(SHOP, { name: "my shop" });
  const outside = join(shop.base, "outside");
  mkdirSync(outside);
  writeFileSync(join(outside, "gravitas"), "mine");
  symlinkSync(outside, shop.path(".gravitas/bin"));
  shop.gravitas(["init", "--host", "codex"]);
  expect(tree(outside)).toEqual({ gravitas: "mine" });

  const env = { HOME: "/dev/null/home", PATH: "/usr/bin:/bin" };
  const { stdout } = spawnSync("../.gravitas/bin/gravitas", ["--version"], {
    cwd: shop.path("src"),
    env,
    encoding: "utf8",
  });
  expect(stdout).toBe(shop.gravitas(["--version"]).stdout);
  expect(existsSync(shop.path(".gravitas/bin/gravitas.cmd"))).toBe(true);
});
