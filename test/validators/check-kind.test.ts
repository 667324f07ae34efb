import { expect, test } from "vitest";
import { checkKind } from "../../src/validators/check-kind.ts";
import { runSync } from "../support/platform.ts";
import { project } from "../support/project.ts";

const FILES = {
  "package.json": JSON.stringify({
    scripts: {
      test: "npm run lint && vitest run",
      lint: "eslint . && tsc",
      pretext: "echo hi",
      text: "grep -q a b",
      loop: "npm run loop",
    },
  }),
  Makefile: "GO ?= go\nvet:\n\t@$(GO) vet ./...\nall: vet\n\t$(GO) test ./...\n",
  justfile: "lint:\n    npm run lint\n\ncheck: lint\n    uv run pytest\n",
  "mise.toml": '[tasks.lint]\nrun = ["ruff check", "mypy src"]\n',
  "Taskfile.yml": "tasks:\n  docs:\n    cmds:\n      - test -f README.md\n",
};

test.each([
  ["tests", "npm test"],
  ["tests", "make all"],
  ["tests", "just check"],
  ["tests", "node -e 'require(\"./a\")'"],
  ["tests", "python -c 'import a'"],
  ["tests", "./test"],
  ["tests", "npm run missing"],
  ["tests", 'test "$(node cli.js)" = 3'],
  ["tests", "node cli.js | grep 3"],
  ["tests", "find test -exec node {} +"],
  ["static", "npm run lint"],
  ["static", "pnpm eslint ."],
  ["static", "make"],
  ["static", "just lint"],
  ["static", "mise run lint"],
  ["static", "npx tsc --noEmit && grep a b"],
  ["static", "cargo clippy && cargo build"],
  ["static", 'test -z "$(gofmt -l .)"'],
  ["static", "node --check a.js"],
  ["static", "python -m mypy src"],
  ["static", "mvn -q compile"],
  ["text", "grep -q ceil lib/ship.js"],
  ["text", "! git grep TODO && cat a | wc -l"],
  ["text", "npm run text"],
  ["text", "npm run loop"],
  ["text", "task docs"],
])("%s: %s", (kind, command) => {
  const { root } = project(FILES, { git: false });
  expect(runSync(checkKind(root, { command: ["sh", "-c", command] }))).toBe(kind);
});
