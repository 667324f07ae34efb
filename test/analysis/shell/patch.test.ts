import { expect, test } from "vitest";
import { patchWrites } from "../../../src/analysis/shell/patch.ts";

const PATCH = `*** Begin Patch
*** Add File: docs/new notes.md
+hello
*** Update File: src/a.ts
*** Move to: src/b.ts
@@
-a
+b
*** Delete File: old.ts
*** End Patch`;

test.each([PATCH, PATCH.replaceAll("\n", "\r\n")])("every kind of header gives its write", (text) => {
  expect(patchWrites(text)).toEqual([
    { path: "docs/new notes.md", how: "replace" },
    { path: "src/a.ts", how: "edit" },
    { path: "src/a.ts", how: "delete" },
    { path: "src/b.ts", how: "move", from: "src/a.ts" },
    { path: "old.ts", how: "delete" },
  ]);
});
