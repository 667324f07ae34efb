import fc from "fast-check";
import { mkdirSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parseWard } from "../../../src/analysis/ward/parser.ts";
import { mayRead, writeBreach } from "../../../src/policy/ward/files.ts";
import { fetch, governed, list, read, remove, shell, tool, withWard, write } from "./support.ts";

const denying = (...rules: string[]) =>
  withWard(`## Filesystem\ndeny:\n${rules.map((rule) => `  - ${rule}\n`).join("")}default: allow\n`);

describe("which file applies", () => {
  test("none means no rule", async () => expect(await governed({}).load()).toBeUndefined());

  test("the first that exists, and a missing WEAVE_WARD_PATH is skipped", async () => {
    const shop = governed({ ".weave/WARD.md": "# Policy" }, { WEAVE_WARD_PATH: "team.md" });
    expect((await shop.load()).ward.file).toBe(".weave/WARD.md");
    for (const file of [".agents/WARD.md", "WARD.md", "team.md"]) {
      shop.write(file, "# Policy");
      expect((await shop.load()).ward.file).toBe(file);
    }
  });

  test("the user's own file comes last, and an edit takes effect at once", async () => {
    const shop = governed({ "../home/.gemini/antigravity-cli/WARD.md": "## Tools\ndeny: [shell_exec]" });
    expect((await shop.decide(shell())).reason).toContain("~/.gemini/antigravity-cli/WARD.md:2 denies shell_exec");
    shop.write("../home/.gemini/antigravity-cli/WARD.md", "## Tools\ndeny: []");
    expect(await shop.answer(shell())).toBe("allow");
  });

  test("loading one clears out what was kept long ago, for other workspaces too", async () => {
    const folder = "../home/.local/state/gravitas/policies";
    const shop = governed({ "WARD.md": "# Policy", [`${folder}/old.json`]: "{}", [`${folder}/recent.json`]: "{}" });
    shop.env.XDG_STATE_HOME = `${shop.home}/.local/state`;
    utimesSync(shop.path(`${folder}/old.json`), 0, 0);
    await shop.load();
    expect(readdirSync(shop.path(folder)).filter((name) => /^(old|recent)/.test(name))).toEqual(["recent.json"]);
  });

  test("the agent can neither change it nor put another before it", async () => {
    const shop = governed({ ".agents/WARD.md": "## Filesystem\nallow:\n - write: '**'\n - delete: '**'" });
    const calls = [write(".agents/WARD.md"), write("WARD.md"), remove(".agents", "folder"), remove(".weave", "folder")];
    expect(await shop.answers(...calls)).toBe("deny deny deny allow");
  });
});

describe("Filesystem", () => {
  test("deny rules, then allow rules, then the default; operations are independent", async () => {
    const shop = withWard("## Filesystem\nallow:\n  - write: src/**\ndeny:\n  - write: src/vendor/**\n");
    const calls = [write("src/a.js"), write("src/vendor/a.js"), read("src/a.js"), list("src"), remove("src/a.js")];
    expect(await shop.answers(...calls, fetch("https://example.org"))).toBe("allow deny deny deny deny allow");
  });

  test("an absolute pattern is recorded without the machine's paths", async () => {
    const shop = governed({});
    shop.write("WARD.md", `## Filesystem\nallow:\n  - read: ${shop.root}/src/**\n  - read: ${shop.home}/notes/*\n`);
    expect((await shop.load()).ward.filesystem.allow.map(({ globs }) => globs)).toEqual([["./src/**"], ["~/notes/*"]]);
  });

  test("a link leads neither into a denied folder nor out of an allowed one", async () => {
    const shop = withWard("## Filesystem\nallow: [read: src/**]\ndeny: [read: src/keys/**]");
    const calls = [
      read("src/keys/a", { alias: "src/a" }),
      read("src/a", { alias: "src/keys/a" }),
      read("/etc/a", { alias: "src/a" }),
    ];
    expect(await shop.answers(...calls)).toBe("deny deny deny");
  });

  test("a denied folder that is itself a link is denied where it really is", async () => {
    const shop = denying("read: ~/.ssh/**");
    mkdirSync(`${shop.home}/dotfiles`);
    symlinkSync(`${shop.home}/dotfiles`, `${shop.home}/.ssh`);
    expect(await shop.answer(read("~/dotfiles/id"))).toBe("deny");
  });

  test("searching is reading, and removing a folder removes what is in it", async () => {
    const shop = denying("read: secrets/**", "write: src/vendor/**");
    const calls = [list("secrets", "grep_search"), list("secrets"), remove("src", "folder"), remove("lib", "folder")];
    expect(await shop.answers(...calls)).toBe("deny allow deny allow");
  });

  test("temp folders and /dev/null face no default", async () => {
    const shop = withWard("## Filesystem\ndeny:\n - write: /scratch/keep/**");
    const calls = [
      write("/scratch/a", { zone: "free" }),
      write("/dev/null"),
      write("/scratch/keep/a", { zone: "free" }),
    ];
    expect(await shop.answers(...calls)).toBe("allow allow deny");
  });

  test("the gate and the panel get the same answers", async () => {
    const policy = await denying("write: vendor/**", "read: '**/.env'").load();
    expect(writeBreach(policy, "vendor/a.js", "added")).toContain("WARD.md:3");
    expect(writeBreach(policy, "WARD.md", "deleted")).toContain("only a person");
    expect(writeBreach(policy, "src/a.js", "modified")).toBeUndefined();
    expect([mayRead(policy, ".env"), mayRead(policy, "api/.env"), mayRead(policy, "a.js")]).toEqual([
      false,
      false,
      true,
    ]);
  });
});

describe("Network", () => {
  const POLICY = `## Network
allow:
  - https://*.Example.org:443/**
  - url: https://**.example.net/**
    methods:
      - POST
  - docs.example.com
deny:
  - {url: "*://*.example.org/admin/**"}
`;

  test.each([
    ["https://user:pw@API.example.org:443/a#b", "GET", "allow"],
    ["https://api.example.org", "GET", "allow"],
    ["https://api.example.org./x/../%61dmin", "GET", "deny"],
    ["https://api.example.org@other.test/", "GET", "deny"],
    ["https://other.test/api.example.org/", "GET", "deny"],
    ["https://a.example.net/", "post", "allow"],
    ["https://a.example.net/", "GET", "deny"],
    ["https://other.test/a.example.net/", "POST", "deny"],
    ["http://docs.example.com/a?b", "GET", "allow"],
    ["not a url", "GET", "deny"],
  ])("%s by %s: %s", async (url, method, expected) => {
    expect(await withWard(POLICY).answer(fetch(url, method))).toBe(expected);
  });

  test("another port does not get round a deny rule", async () => {
    const shop = withWard("## Network\ndeny: [https://example.org/**]\ndefault: allow");
    expect(await shop.answers(fetch("https://example.org:8443/"), fetch("https://example.com/"))).toBe("deny allow");
  });
});

describe("Capabilities and limits", () => {
  test("a section with no allow list allows the rest, and Weave's first tool names still count", async () => {
    const shop = withWard("## Capabilities\ndeny: [Bash, mcp__db__*]\nrequire_approval: [file_write]");
    expect(await shop.answers(shell(), tool("mcp__db__drop"), write("a"), read("a"))).toBe("deny deny ask allow");
  });

  test("a listed name beats the default, and the stricter listing wins", async () => {
    const shop = withWard("## Capabilities\nallow: [view_file, file_write]\nrequireApproval: [write_to_file]");
    const calls = [read("a"), write("a"), list("."), tool("TodoWrite", "inert")];
    expect(await shop.answers(...calls)).toBe("allow ask deny allow");
  });

  test("a command is held to what it evidently does", async () => {
    const shop = withWard("## Capabilities\ndeny: [file_delete, http_request]");
    const download = shell({ requests: [{ url: "https://example.org", method: "GET" }] });
    expect(await shop.answers(remove("a"), download, shell())).toBe("deny deny allow");
  });

  test("a limit denies once it is used up", async () => {
    const shop = withWard("## Limits\nmax_tool_calls: 3\nmaxRuntimeSeconds: 60\nmaxExternalServices: 1");
    expect(await shop.answer(read("a"), { toolCalls: 2, firstCallAt: -59_000 })).toBe("allow");
    expect(await shop.answer(read("a"), { toolCalls: 3 })).toBe("deny");
    expect(await shop.answer(read("a"), { firstCallAt: -60_000 })).toBe("deny");
    expect(await shop.answer(fetch("https://a.test/x"), { hosts: ["a.test"] })).toBe("allow");
    expect(await shop.answer(fetch("https://b.test/x"), { hosts: ["a.test"] })).toBe("deny");
  });

  test("a spending limit on one run's tool calls is enforced", async () => {
    const shop = withWard(
      "spending_limits:\n  - window: run\n    on_exceeded: require_approval\n    budget:\n      tool_calls: 2\n",
    );
    expect([await shop.answer(read("a"), { toolCalls: 1 }), await shop.answer(read("a"), { toolCalls: 2 })]).toEqual([
      "allow",
      "ask",
    ]);
  });
});

describe("faults of Weave 0.1 that are not shared", () => {
  test("a `methods:` line ends no list", async () => {
    const shop = withWard(
      "## Network\nallow:\n  - url: https://a.test/**\n    methods: [POST]\n  - url: https://b.test/**\n",
    );
    expect(
      await shop.answers(fetch("https://a.test/"), fetch("https://a.test/", "POST"), fetch("https://b.test/")),
    ).toBe("deny allow allow");
  });

  test("quotes are no part of a glob, and an unindented list counts", async () => {
    expect(await withWard('## Filesystem\ndeny:\n- delete: "**"\ndefault: allow').answer(remove("a"))).toBe("deny");
  });

  test("a trailing comment is no part of a value", async () => {
    const shop = withWard("## Filesystem\nallow:\n  - read: src/** # ours\ndefault: Deny # strict");
    expect(await shop.answers(read("src/a"), read("b"))).toBe("allow deny");
  });

  test("an unquoted version is valid", () =>
    expect(parseWard("---\nward: 1.0\n---\n## Network\n").findings).toEqual([]));

  test("`~` and `..` are resolved", async () => {
    const shop = denying("read: ~/x/../.ssh/**");
    expect(await shop.answers(read(`${shop.home}/.ssh/id`), read("../home/.ssh/id"))).toBe("deny deny");
  });

  test("a required policy that is missing denies", async () => {
    expect((await governed({}, {}, { requireWard: true }).decide(write("a"))).reason).toContain("no WARD.md");
  });

  test("a deny of ** beside allow rules denies all, with a warning", async () => {
    const text = '## Network\nallow: [https://a.test/**]\ndeny: ["**"]';
    expect(await withWard(text).answer(fetch("https://a.test/"))).toBe("deny");
    expect(parseWard(text).findings).toMatchObject([{ line: 3, severity: "warning" }]);
  });
});

describe("a broken policy", () => {
  test.each([
    ["## Filesystem\ndeny:\n  - wirte: a", 3],
    ["## Filesystem\n\ndefault: denied", 3],
    ["## Capabilities\ndenny:\n  - shell_exec", 2],
    ["## Capabilities\ndeny\n  - shell_exec", 3],
    ["## Capabilities\ndeny: [a, b", 2],
    ['## Filesystem\ndeny:\n  - read: "a', 3],
    ["## Network\nallow:\n  - url: a\n    methods: [FETCH]", 4],
    ["## Limits\nmaxToolCalls: many", 2],
    ["---\nward: 2.0\n---", 2],
    ["---\nward: 1.0\n## Network", 1],
    ["```\n## Network", 1],
    ["\n## Filesytem\ndeny: [read: a]", 2],
    ["# Policy\n### Network\n\ndefault: deny", 2],
    ["\n", 1],
    ["## Tools\n<<<<<<< HEAD\ndeny: [a]", 2],
  ])("%j names line %i", async (text, line) => {
    expect((await withWard(text).load()).broken).toMatch(new RegExp(`^WARD.md:${line}: `));
  });

  test("denies mutations, the network and reads elsewhere", async () => {
    const calls = [write("a"), fetch("https://a.test"), read("/etc/hosts"), read("a")];
    expect(await withWard("## Network\ndefault: maybe").answers(...calls)).toBe("deny deny deny allow");
  });

  test("a file over the limit is broken", async () => {
    expect((await withWard("#".repeat(5 * 1024 * 1024)).load()).broken).toContain("4 MiB");
  });
});

describe("syntax", () => {
  const PLAIN = "## Filesystem\ndeny:\n  - read: a/**\n  - write: b\ndefault: allow\n";
  const meaning = ({ deny, default: fallback }) => [deny.map(({ op, pattern }) => `${op} ${pattern}`), fallback];

  test.each([
    ["CRLF and a BOM", `\uFEFF${PLAIN.replaceAll("\n", "\r\n")}`],
    ["UTF-16", Buffer.from(`\uFEFF${PLAIN}`, "utf16le")],
    ["tabs, capitals and blank lines", "## FILE SYSTEM\n\nDeny:\n\n\t- Read: a/**  \n\n\t- write: b\nDefault: ALLOW"],
    [
      "a fence among prose",
      "## Filesystem\nNote: see below.\n```yaml\ndeny: [{op: read, path: a/**}, {write: b}]\ndefault: allow\n```\n- more",
    ],
    [
      "prose and bullets",
      "## Filesystem\nWhy: keys leak.\n\ndeny:\n  - op: read\n    path: a/**\n  - write: b\n\n- Ask if unsure.\n\ndefault: allow",
    ],
    ["a list over several lines", "## Filesystem\ndeny: [\n  read: a/**,\n  write: b\n]\ndefault: allow"],
    ["a repeated section", `## Filesystem\ndeny: [read: z]\n${PLAIN}`],
  ])("%s", async (_, content) => {
    const shop = governed({});
    writeFileSync(shop.path("WARD.md"), content);
    expect(meaning((await shop.load()).ward.filesystem)).toEqual([["read a/**", "write b"], "allow"]);
  });

  test("any text parses, and every finding names one of its lines", () => {
    const pieces = [
      "## Filesystem",
      "## Network",
      "## Tools",
      "## Limits",
      "deny:",
      "allow: [",
      "]",
      "  - ",
      "- ",
      "read: ",
      "url: ",
      "methods:",
      "{",
      "}",
      '"',
      "```yaml",
      "---",
      "#",
      "**",
      "\n",
      "\n",
      "\n  ",
    ];
    const texts = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ maxLength: 3 })), {
      maxLength: 40,
      size: "max",
    });
    const holds = (parts: string[]) => {
      const text = parts.join("");
      return parseWard(text).findings.every(({ line }) => line >= 1 && line <= text.split("\n").length);
    };
    fc.assert(fc.property(texts, holds), { seed: 3, numRuns: 1500 });
  });
});
