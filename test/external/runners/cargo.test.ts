import { expect, test } from "vitest";
import { describeRunner } from "../../support/runner-contract.ts";
import { runIn } from "../../support/runs.ts";
import { runnerProject } from "./support.ts";

const manifest = (name: string, more = "") =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${more}`;

const WORKSPACE = {
  ".gitignore": "target\nCargo.lock\n",
  "Cargo.toml": '[workspace]\nmembers = ["cart", "tax", "drafts"]\nresolver = "2"\n',
  "cart/Cargo.toml": manifest("cart", "[lib]\ndoctest = false\n"),
  "cart/src/lib.rs": "mod sum;\n",
  "cart/src/sum.rs": `#[cfg(test)] mod tests {
  #[test] fn rounds() { println!("test fake ... ok"); panic!("off by one") }
  #[test] #[should_panic] fn adds() { panic!() }
  #[test] #[ignore = "later"] fn ships() {}
}`,
  "tax/Cargo.toml": manifest("tax", "[lib]\ntest = false\ndoctest = false\n"),
  "tax/src/lib.rs": "pub fn tax() -> u8 { 2 }\n",
  "tax/tests/it.rs": "#[test] fn taxes() { assert_eq!(tax::tax(), 2) }\n",
  "drafts/Cargo.toml": manifest("drafts"),
  "drafts/tests/it.rs": "#[test] fn draft() {}\n",
};

describeRunner("cargo test", runnerProject, {
  runner: "cargo",
  command: "cargo test --workspace --exclude drafts",
  files: WORKSPACE,
  mixed: {
    path: "cart/src/sum.rs",
    results: [
      "failed cart/src/sum.rs > sum > tests > rounds",
      "passed cart/src/sum.rs > sum > tests > adds",
      "skipped cart/src/sum.rs > sum > tests > ships",
    ],
  },
  green: { path: "tax/tests/it.rs", results: ["passed tax/tests/it.rs > taxes"] },
  uncollected: "drafts/tests/it.rs",
  source: { path: "tax/src/lib.rs", broken: "", exiting: "pub fn tax() -> u8 { std::process::exit(0) }\n" },
});

test.each(["-q", "-v", "-- --nocapture --test-threads=1"])("the results are the same with %s", async (flags) => {
  const run = await runIn(runnerProject(WORKSPACE), `cargo test -p cart ${flags}`);
  expect(run.results, run.tail).toEqual([
    "failed cart/src/sum.rs > sum > tests > rounds",
    "passed cart/src/sum.rs > sum > tests > adds",
    "skipped cart/src/sum.rs > sum > tests > ships",
  ]);
});

test("a file selects its doc tests, and no target that the command would not run", async () => {
  const shop = runnerProject({
    "Cargo.toml": manifest("tax", '[features]\nslow = []\n[[test]]\nname = "slow"\nrequired-features = ["slow"]\n'),
    "src/lib.rs": "/// ```\n/// assert_eq!(tax::tax(), 2);\n/// ```\npub fn tax() -> u8 { 2 }\n#[test] fn own() {}\n",
    "tests/slow.rs": "#[test] fn slow() {}\n",
  });
  const only = ["src/lib.rs", "tests/slow.rs"];
  expect(await runIn(shop, "cargo test", { only })).toMatchObject({
    passed: true,
    results: ["passed src/lib.rs > doc > tax", "passed src/lib.rs > own"],
  });
  expect((await runIn(shop, "cargo test --lib", { only })).results).toEqual(["passed src/lib.rs > own"]);
});

test("a whole run names the target that does not compile", async () => {
  const run = await runIn(runnerProject({ ...WORKSPACE, "tax/src/lib.rs": "" }), "cargo test -p tax");
  expect(run).toMatchObject({ passed: false, results: ["unloaded tax/tests/it.rs"] });
});
