import * as Effect from "effect/Effect";
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compareWith } from "../../src/observe/git/branch.ts";
import { guardRails } from "../../src/ci/rails/guard.ts";
import { Environment } from "../../src/platform/environment.ts";
import { runPromise } from "../support/platform.ts";
import { project } from "../support/project.ts";
import { shardedStore, singleStore } from "../policy/ward/support.ts";

const RAILED = { id: "T1", title: "Totals", rails: ["test/**", "package.json"] };
const PLAIN = { id: "T2", title: "Docs", body: "allow-suppression: @ts-expect-error" };
const DONE = { id: "T3", title: "Old", rails: ["src/**"], completed: true };
const TICKETS = [RAILED, PLAIN, DONE];
const FILES = { "test/a.js": "the first test\n", "src/a.js": "the source\n", "package.json": '{"version":"1.0.0"}' };

function branch(files: object = singleStore(TICKETS)) {
  const shop = project({ ...FILES, ...files });
  shop.git("checkout", "-qb", "change");
  const writeAll = (changed: object) => Object.entries(changed).forEach(([path, text]) => shop.write(path, text));
  const violations = async (options = {}) => {
    const all = { trustRoots: [], liftTrustRoots: false, allowedMarkers: [], ...options };
    const guard = Effect.flatMap(compareWith(shop.root, "main"), (comparison) => guardRails(comparison, all));
    const result = await runPromise(Effect.provideService(guard, Environment, shop.env));
    return result.violations.map(({ type, file, lineNo }) => `${type} ${file}${lineNo ? `:${lineNo}` : ""}`);
  };
  const after = (changed: object = {}, options = {}) => {
    writeAll(changed);
    shop.commit();
    return violations(options);
  };
  return { ...shop, writeAll, violations, after };
}

describe("rails", () => {
  test("honest work passes: a completed ticket's rail, a new test, a version bump and a new ticket", async () => {
    const changed = { "src/a.js": "b", "test/new.js": "c", "package.json": '{ "version": "1.1.0" }' };
    const store = singleStore([...TICKETS, { id: "T4", title: "New", rails: ["src/**"] }]);
    expect(await branch().after({ ...changed, ...store })).toEqual([]);
  });

  test.each([
    ["an edit", (shop) => shop.write("test/a.js", "b"), "test/a.js"],
    ["a deletion", (shop) => rmSync(shop.path("test/a.js")), "test/a.js"],
    ["a change of mode", (shop) => chmodSync(shop.path("test/a.js"), 0o755), "test/a.js"],
    ["a move out, which ADLC misses", (shop) => shop.git("mv", "test/a.js", "src/b.js"), "test/a.js"],
    ["a move in", (shop) => shop.git("mv", "src/a.js", "test/b.js"), "test/b.js"],
    ["more than a version", (shop) => shop.write("package.json", '{"version":"2.0.0","main":"a"}'), "package.json"],
  ])("%s is a violation", async (_, change, file) => {
    const shop = branch();
    change(shop);
    expect(await shop.after()).toEqual([`rail-edit ${file}`]);
  });

  test("an edit counts while it is unstaged, and when it is staged and then undone", async () => {
    const shop = branch();
    shop.write("test/a.js", "b");
    expect(await shop.violations()).toEqual(["rail-edit test/a.js"]);
    shop.git("add", "-A");
    shop.write("test/a.js", FILES["test/a.js"]);
    expect(await shop.violations()).toEqual(["rail-edit test/a.js"]);
  });

  test("unlike in ADLC, a branch that is behind is not blamed, and is held to the tip's rails", async () => {
    const shop = branch();
    shop.git("checkout", "-q", "main");
    await shop.after({ "test/a.js": "b", ...singleStore([{ ...RAILED, rails: ["test/**", "lib/**", "src/a.js"] }]) });
    shop.git("checkout", "-q", "change");
    expect(await shop.after({ ".adlc/notes.md": "a" })).toEqual([]);
    expect(await shop.after({ "src/a.js": "b" })).toEqual(["rail-edit src/a.js"]);
  });

  test("with no store and no protected path at the base, nothing is frozen", async () => {
    expect(await branch({}).after({ "test/a.js": "it.skip(", ...singleStore(TICKETS) })).toEqual([]);
  });

  test("the base's config protects paths, and the change cannot lift that", async () => {
    const shop = branch({ ".gravitas/config.json": '{"protected":["test"]}' });
    const changed = { "test/new.js": "a", ".gravitas/config.json": "{}" };
    expect(await shop.after(changed)).toEqual(["trust-root .gravitas/config.json", "rail-edit test/new.js"]);
    expect(await shop.violations({ liftTrustRoots: true })).toEqual(["rail-edit test/new.js"]);
  });

  test("trust roots are frozen, and a manifest may only grow", async () => {
    const shop = branch({ ...singleStore(TICKETS), ".adlc/manifest.jsonl": "1\n" });
    const changed = { ".github/CODEOWNERS": "*", Makefile: "", ".adlc/manifest.jsonl": "1\n2\n" };
    expect(await shop.after(changed, { trustRoots: ["Makefile"] })).toEqual([
      "trust-root .github/CODEOWNERS",
      "trust-root Makefile",
    ]);
    expect(await shop.after({ ".adlc/manifest.jsonl": "2\n" })).toContain("manifest .adlc/manifest.jsonl");
  });
});

describe("the store is compared by meaning", () => {
  const VIOLATION = ["ticket-store .adlc/tickets.json"];

  test.each([
    ["reordered", TICKETS.toReversed(), []],
    ["a ticket without rails completed", [RAILED, { ...PLAIN, completed: true }, DONE], []],
    ["a ticket with rails completed", [{ ...RAILED, completed: true }, PLAIN, DONE], VIOLATION],
    ["a ticket altered", [{ ...RAILED, rails: [] }, PLAIN, DONE], VIOLATION],
    ["a ticket removed", [PLAIN, DONE], VIOLATION],
  ])("%s", async (_, tickets, expected) => expect(await branch().after(singleStore(tickets))).toEqual(expected));

  test("it may not be removed, and moves to shards only in a change of its own", async () => {
    const shop = branch();
    rmSync(shop.path(".adlc/tickets.json"));
    expect(await shop.after()).toEqual(VIOLATION);
    expect(await shop.after(shardedStore(TICKETS))).toEqual([]);
    expect(await shop.after({ "src/a.js": "b" })).toEqual(VIOLATION);
  });
});

test("an added suppression is a violation, unless a base ticket allows it, which ADLC ignores", async () => {
  const shop = branch({
    ...singleStore(TICKETS),
    "src/old.js": "// eslint-disable\n",
    ".gitattributes": "*.js -diff\n",
  });
  shop.git("mv", "src/old.js", "src/moved.js");
  const changed = { 'src/a "b"\n.js': "++ b/x.md\n// @ts-expect-error\nit.only(\n", "README.md": "xfail" };
  expect(await shop.after(changed)).toEqual(['suppression src/a "b"\n.js:3']);
});

describe("the command", () => {
  test("exits 0, then 2, and keeps names as text in annotations and the summary", () => {
    const name = "test/a,b:%\n::error::<img>|[x](y)##[error].js";
    const shop = branch({ ...singleStore(TICKETS), [name]: "a" });
    expect(shop.gravitas(["rails-guard", "--base", "main"]).code).toBe(0);
    shop.write(name, "b");
    const env = { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: `${shop.base}/summary`, RAILS_BASE: "main" };
    const { code, stdout } = shop.gravitas(["rails-guard"], { env });
    const [annotation, ...others] = stdout.trimEnd().split("\n");
    expect(code).toBe(2);
    expect(annotation).toMatch(
      /^::error file=test\/a%2Cb%3A%25%0A%3A%3Aerror%3A%3A<img>.*,title=rails-guard::It was modified/,
    );
    expect(others.join("\n")).not.toMatch(/^\s*::|##\[/m);
    expect(readFileSync(env.GITHUB_STEP_SUMMARY, "utf8")).toContain("&#60;img&#62;&#124;&#91;x&#93;(y)");
  });

  test("exits 1, with the fix, for an unknown base, a shallow clone and a corrupt store", () => {
    const shop = branch();
    const failure = (text: string) => ({ code: 1, stderr: expect.stringContaining(text) });
    expect(shop.gravitas(["rails-guard", "--base", "origin/trunk"])).toMatchObject(failure("git fetch origin"));
    shop.write(".adlc/tickets.json", "{\n,");
    shop.commit();
    expect(shop.gravitas(["rails-guard", "--base", "main"])).toMatchObject(failure(".adlc/tickets.json:2"));
    shop.git("clone", "-q", "--depth=1", `file://${shop.root}`, `${shop.base}/clone`);
    expect(shop.gravitas(["rails-guard", "--base", "HEAD"], { cwd: `${shop.base}/clone` })).toMatchObject(
      failure("--unshallow"),
    );
  });
});
