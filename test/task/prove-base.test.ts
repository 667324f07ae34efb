import { chmodSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { agent } from "../support/agent.ts";
import { FIXED_CART, project, SHOP } from "../support/project.ts";

const CONFIG = ".gravitas/config.json";
const { [CONFIG]: SHOP_CONFIG, ...NEWCOMER } = SHOP;
const GREEN = { ...SHOP, "src/cart.js": FIXED_CART };
const TAX = "export function tax(price) {\n  return price * 0.2;\n}\n";
const running = (...command: string[]) => JSON.stringify({ validators: [{ id: "test", command }] });

function branch(files: Record<string, string>) {
  const shop = project(files);
  shop.git("checkout", "-qb", "change");
  const prove = (...flags: string[]) => shop.gravitas(["prove", "--base", "main", ...flags]);
  const verdict = () => prove("--json").json();
  /** Runs the last `gravitas` command of the first gap. */
  const followAdvice = () => shop.gravitas([...verdict().gaps[0].next.split("gravitas ").at(-1).split(" "), "--json"]);
  return { ...shop, prove, verdict, followAdvice };
}

const stampsIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((path) => ({ path, stats: statSync(`${folder}/${path}`) }))
    .map(({ path, stats }) => `${path} ${stats.isFile() ? stats.ctimeMs : ""}`)
    .sort();

describe("a repository that has never seen init", () => {
  test("gets a verdict that explains itself, from any folder, and is left as it was", () => {
    const shop = branch(NEWCOMER);
    shop.write("src/cart.js", FIXED_CART);
    // `git diff` would refresh the index for this.
    utimesSync(shop.path("README.md"), 1, 1);
    const before = stampsIn(shop.root);
    const { code, stdout } = shop.gravitas(["prove", "--base", "main"], { cwd: shop.path("src") });
    expect(stdout).toMatch(/^Comparing change and its working tree with main \(\w{7}\): 1 file changed\./);
    expect(stdout).toMatch(/found in the project:\n {2}test +npm test +\(package\.json/);
    expect(stdout).toMatch(/verified: shown by 1 test[^]*fail when the change is taken out/);
    expect(code).toBe(0);
    expect(stampsIn(shop.root)).toEqual(before);
  });

  test("with nothing changed runs nothing, and says what to compare instead", () => {
    const { code, stdout } = branch(NEWCOMER).prove();
    expect(stdout).toContain("--base HEAD~1");
    expect(stdout).not.toContain("Running");
    expect(code).toBe(0);
  });

  test("with no check cannot tell, until it has the config that it is shown", () => {
    const shop = branch({ "main.c": "int main() {}\n" });
    shop.write("README.md", "# Main\n");
    const { code, stdout } = shop.prove();
    expect(code).toBe(2);
    const [example] = /\{"validators".*\]\}/.exec(stdout);
    shop.write(CONFIG, example.replace('"make","test"', '"node","-v"'));
    expect(shop.prove()).toMatchObject({ code: 0, stdout: expect.stringContaining("CI does not go by it yet") });
  });

  test("without its dependencies cannot tell, and says how to install them", () => {
    const manifest = { scripts: { test: "no-such-runner" }, devDependencies: { "no-such-runner": "1" } };
    const shop = branch({ ...NEWCOMER, "package.json": JSON.stringify(manifest), "package-lock.json": "{}" });
    shop.write("src/cart.js", FIXED_CART);
    expect(shop.prove()).toMatchObject({ code: 2, stdout: expect.stringContaining("Install them with `npm ci`") });
  });
});

test("a discovered script that was red before can be left out as it says", () => {
  const scripts = { test: "node test/cart.test.js", lint: "node --check missing.js" };
  const shop = branch({ ...NEWCOMER, "package.json": JSON.stringify({ type: "module", scripts }) });
  shop.write("src/cart.js", FIXED_CART);
  const { code, stdout } = shop.prove();
  expect(code).toBe(1);
  shop.write(CONFIG, /\{"validators".*\]\}/.exec(stdout)[0]);
  expect(shop.verdict()).toMatchObject({ verdict: "verified", validators: [{ id: "test" }] });
});

test("old failures are named, and count no more once they are recorded as it says", () => {
  const failing = 'import { test } from "node:test";\ntest("was red", () => { throw new Error("red"); });\n';
  const manifest = JSON.stringify({ type: "module", scripts: { test: "node --test" } });
  const shop = branch({ ...NEWCOMER, "package.json": manifest, "test/old.test.js": failing });
  shop.write("src/cart.js", FIXED_CART);
  const [gap, ...others] = shop.verdict().gaps;
  expect([gap.kind, others]).toEqual(["old-failures", []]);
  expect(shop.gravitas(/`gravitas (.*)`/.exec(gap.next)[1].split(" ")).code).toBe(0);
  expect(shop.verdict()).toMatchObject({ verdict: "verified", knownFailures: [expect.stringContaining("was red")] });
});

test("a validator that rewrites a file is run again on what it wrote", () => {
  const formatting = 'require("fs").writeFileSync("README.md", require("fs").readFileSync("README.md", "utf8").trim())';
  const shop = branch({ ...GREEN, [CONFIG]: running("node", "--input-type=commonjs", "-e", formatting) });
  shop.write("README.md", "  # The shop");
  expect(shop.verdict()).toMatchObject({ verdict: "verified", runs: [{ result: "VOID" }, { result: "PASS" }] });
});

describe("the change", () => {
  test("is all since the merge base, committed or not, and none of the base's later work", () => {
    const shop = branch({ ...GREEN, "old.md": "Old\n", "gone.md": "Gone\n", "hidden.md": "", "mode.md": "" });
    shop.git("checkout", "-q", "main");
    shop.write("later.md", "The base moved on.\n");
    shop.commit();
    shop.git("checkout", "-q", "change");
    shop.git("mv", "old.md", "renamed.md");
    shop.commit();
    shop.write("staged.md", "Staged\n");
    shop.git("add", "staged.md");
    shop.git("update-index", "--assume-unchanged", "hidden.md");
    for (const path of ["README.md", "untracked.md", "hidden.md"]) shop.write(path, "New\n");
    chmodSync(shop.path("mode.md"), 0o755);
    rmSync(shop.path("gone.md"));
    expect(shop.verdict().changed.sort().join(" ")).toBe(
      "README.md gone.md hidden.md mode.md old.md renamed.md staged.md untracked.md",
    );
  });

  test("is not what git converts or filters, and a trial gets the old file as git would write it", () => {
    const shop = project({ "README.md": "# Shop\n" });
    shop.git("config", "core.autocrlf", "true");
    for (const side of ["clean", "smudge"]) shop.git("config", `filter.rot.${side}`, "tr a-z n-za-m");
    shop.write(".gitattributes", "*.js filter=rot\n");
    for (const [path, text] of Object.entries(GREEN)) shop.write(path, text.replaceAll("\n", "\r\n"));
    shop.commit();
    shop.write("test/cart.test.js", shop.read("test/cart.test.js"));
    expect(shop.gravitas(["prove", "--base", "main", "--json"]).json().verdict).toBe("idle");
    shop.write("src/cart.js", shop.read("src/cart.js").replace("sum + price", "price + sum"));
    expect(shop.gravitas(["prove", "--base", "main", "--json"]).json()).toMatchObject({
      changed: ["src/cart.js"],
      backing: "exercised",
    });
  });

  test("is not what the suite writes, the second time either", () => {
    const writing = `${SHOP["test/cart.test.js"]}(await import("node:fs")).writeFileSync("totals.json", "[]");\n`;
    const shop = branch({ ...GREEN, "test/cart.test.js": writing });
    shop.write("README.md", "# The shop\n");
    for (const verdict of [shop.verdict(), shop.verdict()])
      expect(verdict).toMatchObject({ verdict: "verified", changed: ["README.md"] });
  });

  test("holds a submodule as one file, once it moves", () => {
    const [shop, library] = [project(GREEN), project({ "index.js": TAX })];
    shop.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.root, "vendor/library");
    shop.commit();
    const verdict = () => shop.gravitas(["prove", "--base", "main", "--json"]).json();
    expect(verdict().verdict).toBe("idle");
    shop.git("checkout", "-qb", "change");
    shop.write("vendor/library/index.js", TAX.replace("0.2", "0.3"));
    shop.git("-C", "vendor/library", "commit", "-qam", "Raise");
    expect(verdict()).toMatchObject({ verdict: "verified", changed: ["vendor/library"] });
    shop.gravitas(["seal", "--base", "main"]);
    shop.commit();
    expect(shop.gravitas(["verify-chain", "--base", "main"]).code).toBe(0);
  });
});

describe("the config", () => {
  test("is the base's, even with an uncommitted edit on top of the branch's own", () => {
    const shop = branch(SHOP);
    shop.write(CONFIG, running("node", "-v"));
    expect(shop.prove()).toMatchObject({ code: 0, stdout: expect.stringContaining("uncommitted edit") });
    shop.commit();
    shop.write(CONFIG, running("node", "--version"));
    expect(shop.prove()).toMatchObject({ code: 1, stdout: expect.stringContaining("cannot set its own checks") });
  });

  test("excuses untested code only once the base has it", () => {
    const shop = branch(GREEN);
    shop.write(CONFIG, JSON.stringify({ ...JSON.parse(SHOP_CONFIG), untested: ["src/tax.js"] }));
    shop.commit();
    shop.write("src/tax.js", TAX);
    expect(shop.prove().code).toBe(1);
    expect(shop.gravitas(["prove", "--base", "HEAD"]).code).toBe(0);
  });

  test("may hold a secret, which is used and neither shown nor kept", () => {
    const token = `ghp_${"a1B2".repeat(9)}`;
    const shop = branch({
      ...GREEN,
      [CONFIG]: running("node", "-e", "process.exit(process.argv[1].length - 40)", token),
    });
    shop.write("README.md", "# The shop\n");
    const { code, stdout, stderr } = shop.prove("--json");
    expect(stdout + stderr).not.toContain(token);
    expect(readdirSync(shop.path(".gravitas"))).toEqual(["config.json"]);
    expect(code).toBe(0);
  });
});

test.each([
  ["untested code", GREEN, "src/tax.js", TAX],
  ["weakened checks", SHOP, "test/cart.test.js", SHOP["test/cart.test.js"].replace("0.3)", "0.1 + 0.2)")],
])("the next step for %s works as printed, and is listed as a waiver", (what, files, path, text) => {
  const shop = branch(files);
  shop.write(path, text);
  expect(shop.prove()).toMatchObject({ code: 1, stdout: expect.not.stringContaining("task ") });
  expect(shop.followAdvice().json()).toMatchObject({ verdict: "verified", waivers: [`allow ${what} in ${path}`] });
});

test("an agent needs no consent for it, and earns no evidence by it", () => {
  const shop = branch(SHOP);
  const bot = agent(shop);
  bot.start("--scope src");
  bot.fix();
  expect(bot.run("gravitas prove --base main --allow-untested src")).toMatchObject({ decision: "allow", code: 0 });
  expect(shop.gravitas(["status", "--json"]).json().validators).toMatchObject([{ status: "PENDING" }]);
  expect(Object.keys(shop.verdict())).toEqual(Object.keys(shop.gravitas(["prove", "--json"]).json()));
});

describe("it cannot tell", () => {
  test("without git, a commit or a base that is there", () => {
    const shop = project(NEWCOMER, { git: false });
    const refusal = (...flags: string[]) => {
      const { code, stderr } = shop.gravitas(["prove", ...flags]);
      return `${code} ${stderr}`;
    };
    expect(refusal("--base", "main")).toMatch(/^2 .*not a git repository/);
    shop.git("init", "-qb", "master");
    expect(refusal("--base", "main")).toMatch(/^2 .*no commit/);
    shop.commit();
    expect(refusal("--base", "main")).toMatch(/^2 [^]*this clone has master/);
    expect(refusal("--base", "origin/master")).toMatch(/^2 [^]*`--base master`/);
    expect(refusal("--allow-untested", "src")).toMatch(/^2 .*need --base/);
  });

  test("in a shallow clone, unless that reaches the merge base", () => {
    const shop = branch(GREEN);
    shop.write("README.md", "# The shop\n");
    shop.commit();
    const cwd = `${shop.base}/clone`;
    shop.git("clone", "-q", "--depth=1", "--no-single-branch", `file://${shop.root}`, cwd);
    const prove = (base: string) => shop.gravitas(["prove", "--base", base], { cwd });
    expect(prove("origin/main")).toMatchObject({ code: 2, stderr: expect.stringContaining("git fetch --unshallow") });
    expect(prove("HEAD").code).toBe(0);
  });
});
