import { expect, test } from "vitest";
import { inShop } from "./support.ts";

const nested = (open: string, close: string, depth: number) => `${open.repeat(depth)}ls${close.repeat(depth)}`;

test("a command past 1 MiB is refused, counting bytes", () => {
  expect(inShop(`echo ${"a".repeat(1024 * 1024 - 5)}`).level).toBe("none");
  expect(inShop(`echo ${"é".repeat(512 * 1024)}`)).toMatchObject({
    level: "unknown",
    refused: "it is longer than 1 MiB",
  });
});

test.each([
  ["echo $(", ")"],
  ["( ", " )"],
  ["{ ", "; }"],
  ["if true; then ", "; fi"],
  ["sudo ", ""],
  ["eval ", ""],
  ["echo ${x:-", "}"],
])("`%s` nests 64 deep and no further", (open, close) => {
  expect(inShop(nested(open, close, 64)).level).toBe("none");
  for (const depth of [65, open === "eval " ? 100 : 5000])
    expect(inShop(nested(open, close, depth)).refused).toContain("64");
});

test.each([
  ["doubling variables", `a=xx; ${"a=$a$a; ".repeat(200)}`],
  ["nested loops", `${"for i in 1 2 3 4 5 6 7 8; do ".repeat(30)}ls${"; done".repeat(30)};`],
  ["braces", `echo ${"{a,b}".repeat(200)};`],
  [
    "functions",
    `f0() { ls; }; ${Array.from({ length: 28 }, (_, n) => `f${n + 1}() { f${n}; f${n}; };`).join(" ")} f28;`,
  ],
  ["a long list", "ls; ".repeat(10_000)],
])("%s neither explode nor hide what follows", (_, text) => {
  expect(inShop(`${text} sh -c 'rm -rf src'`).level).toBe("destructive");
});
