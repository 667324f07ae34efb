import { expect, test } from "vitest";
import { project } from "../support/project.ts";

const jsonl = (...commands: string[]) => commands.map((command) => `${JSON.stringify({ command })}\n`).join("");
const answers = (stdout: string) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("classify explains its answer, exits 0 and runs nothing", () => {
  const shop = project();
  const { code, stdout } = shop.gravitas(["classify", "cat README.md && rm -rf src"]);
  expect(code).toBe(0);
  expect(stdout.split("\n")).toEqual([
    "destructive: it deletes whole folders",
    "  none         cat README.md  (it only reads)",
    "  destructive  rm -rf src  (it deletes whole folders)",
    "  reads        README.md",
    "  writes       src (delete)",
    "",
  ]);
  expect(shop.exists("src/cart.js")).toBe(true);
});

test("--jsonl uses the project's commands, and paths relative to the current folder", () => {
  const config = JSON.stringify({ commands: { readOnly: ["make lint"], destructive: ["make deploy"] } });
  const shop = project({ ".gravitas/config.json": config, "src/a.js": "" });
  const input = jsonl("make lint", "make deploy", "mkdir d; wc -l a.js > ../count.txt");
  const { code, stdout } = shop.gravitas(["classify", "--jsonl"], { input, cwd: shop.path("src") });
  expect(code).toBe(0);
  expect(answers(stdout)).toEqual([
    { level: "none", reads: [], writes: [] },
    { level: "destructive", reads: [], writes: [] },
    { level: "write", reads: ["a.js"], writes: ["../count.txt"] },
  ]);
});

test("a bad line keeps its place, and is named", () => {
  const input = `\ufeff${jsonl("ls")}\r\n{"cmd": "ls"}\r\n${jsonl("ls")}`;
  const { code, stdout, stderr } = project().gravitas(["classify", "--jsonl"], { input });
  expect(answers(stdout).map(({ level }) => level)).toEqual(["none", "unknown", "none"]);
  expect(stderr).toContain("line 3");
  expect(code).toBe(2);
});

test.each([
  [[], "no command"],
  [[`${"$(".repeat(70)}ls${")".repeat(70)}`], "64 levels"],
])("it exits 2 when it cannot tell", (args, cause) => {
  const { code, stderr } = project().gravitas(["classify", ...args]);
  expect(code).toBe(2);
  expect(stderr).toContain(cause);
});
