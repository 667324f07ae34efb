import { expect, test } from "vitest";
import { covers, matches } from "../../src/domain/globs.ts";
import { absolutePath, recordedPath } from "../../src/domain/paths.ts";

test.each([
  ["src/../a.js", "/home/dev/shop", "/home/dev/shop/a.js"],
  ["~/x", "/srv", "/home/dev/x"],
  ["a\\b", "/srv", "/srv/a\\b"],
  ["//etc//hosts", "/srv", "/etc/hosts"],
  ["c:\\home\\dev\\shop\\src\\cart.ts", "C:/home/dev/shop", "C:/home/dev/shop/src/cart.ts"],
  ["..\\api\\x.ts", "C:\\work\\shop", "C:/work/api/x.ts"],
  ["/work/x", "d:/shop", "D:/work/x"],
  ["\\\\?\\C:\\long\\x", "C:/shop", "C:/long/x"],
  ["src\\x", "\\\\server\\share\\shop", "//server/share/shop/src/x"],
])("%s in %s is %s", (path, cwd, expected) => {
  expect(absolutePath(path, cwd, "/home/dev")).toBe(expected);
});

test.each([
  ["/home/dev/shop/src/a.js", "/home/dev/shop", "src/a.js"],
  ["/home/dev/shop", "/home/dev/shop", "."],
  ["/home/dev/shop-api/a.js", "/home/dev/shop", "~/shop-api/a.js"],
  ["/home/dev/Shop/a.js", "/home/dev/shop", "~/Shop/a.js"],
  ["/private/tmp/x", "/home/dev/shop", "/private/tmp/x"],
  ["C:/Work/SHOP/src/A.js", "C:/work/shop", "src/A.js"],
])("%s under %s is recorded as %s", (path, root, expected) => {
  expect(recordedPath(path, { root, home: "/home/dev" })).toBe(expected);
});

test.each([
  [["src"], "src/a/b.js", true],
  [["src/"], "src-old/a.js", false],
  [["./src/**"], "src/.env", true],
  [["src/*.js"], "src/a/b.js", false],
  [["src/*.{js,ts}"], "src/a.ts", true],
  [["packages/*/"], "packages/web/src/a.js", true],
  [["app/[id]/(shop)"], "app/[id]/(shop)/page.tsx", true],
  [["**", "!docs"], "docs/a.md", false],
  [["**/*.js"], "~/other/a.js", false],
  [["."], "/etc/hosts", false],
  [["~/notes/**"], "~/notes/a.md", true],
])("%j matches %s: %s", (entries, path, expected) => {
  expect(matches(entries)(path)).toBe(expected);
});

test.each([
  [["src"], "src/**/*.js", true],
  [["src/**"], "src", true],
  [["src/*.js"], "src/a.js", true],
  [["src/*.js"], "src/**", false],
  [["src/*"], "src/lib", false],
  [["src"], "**", false],
  [["**"], "docs", true],
  [["src", "!src/vendor"], "src/vendor/a.js", false],
])("%j covers %s: %s", (entries, entry, expected) => {
  expect(covers(entries, entry)).toBe(expected);
});
