import { expect, test } from "vitest";
import { needsCheck, unseenBy } from "../../src/analysis/projects/unseen.ts";
import { stepsIn } from "../../src/analysis/scripts/steps.ts";

const MANIFESTS = new Map(
  Object.entries({
    "go.mod": "replace lib => ./lib\n",
    "lib/go.mod": "",
    "tools/go.mod": "",
    "Cargo.toml": '[package]\nname = "top"\n[workspace]\nmembers = ["crates/*"]\nexclude = ["xtask"]\n',
    "crates/a/Cargo.toml": '[package]\nname = "a"\n',
    "xtask/Cargo.toml": '[package]\nname = "xtask"\n',
    "package.json": "",
    "web/package.json": "",
  }),
);

const sight = (script: string, path: string) => {
  const unseen = unseenBy([{ id: "test", isInput: () => true, steps: stepsIn(script) }], path, MANIFESTS);
  if (unseen === undefined) return "seen";
  return unseen.isCertain ? "unseen" : "left to the trials";
};

test.each([
  ["go test ./...", "cart/a.go", "seen"],
  ["go test ./...", "tools/a.go", "unseen"],
  ["go test ./... && gofmt -l .", "tools/a.go", "unseen"],
  ["go test ./...", "lib/a.go", "left to the trials"],
  ["go test ./...", "lib/a_test.go", "unseen"],
  ["go test ./... ./tools/...", "tools/a.go", "seen"],
  ["go test ./... && cd tools && go vet", "tools/a.go", "seen"],
  ["go test -C tools ./...", "tools/a.go", "seen"],
  ["go test -coverprofile ./c.out ./pkg/...", "cmd/a_test.go", "unseen"],
  ["go test $(go list ./...)", "cmd/a_test.go", "seen"],
  ["for m in . tools; do cd $m; go test ./...; done", "tools/a.go", "seen"],
  ["./scripts/test.sh", "tools/a.go", "seen"],
  ["cargo test --workspace", "crates/a/src/lib.rs", "seen"],
  ["cargo test --workspace", "xtask/src/main.rs", "unseen"],
  ["cargo test", "crates/a/tests/a.rs", "unseen"],
  ["cargo test -p a", "crates/a/tests/a.rs", "seen"],
  ["cargo test --manifest-path xtask/Cargo.toml", "xtask/src/main.rs", "seen"],
  ["jest", "web/a.test.js", "seen"],
  ["pnpm -r test", "web/a.test.js", "seen"],
  ["node --test test/", "src/a.js", "seen"],
  ["node --test test/", "web/a.js", "left to the trials"],
  ["node --test 'test/*.test.js'", "test/a.test.js", "seen"],
  ["node --test test/", "web/a.test.js", "unseen"],
  ["node test/all.test.js", "test/a.test.js", "seen"],
  ["mocha --require test/setup.js", "src/a.test.js", "seen"],
  ["cd web && jest", "src/a.js", "left to the trials"],
  ["pytest -q tests/unit", "tests/unit/test_a.py", "seen"],
  ["pytest -q tests/unit", "tests/slow/test_a.py", "unseen"],
  ["pytest -q tests/unit", "shop/a.py", "seen"],
])("`%s` and %s: %s", (script, path, expected) => {
  expect(sight(script, path)).toBe(expected);
});

test("examples, fixtures, helpers and settings need no check", () => {
  const paths = ["examples/a/main.go", "testdata/m/a.go", "test/helper.js", "vitest.config.ts", "README.md", "a.go"];
  expect(paths.filter(needsCheck)).toEqual(["a.go"]);
});
