import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { realPathOf } from "../../src/platform/files.ts";
import { onDisk } from "../../src/platform/names.ts";
import { project } from "../support/project.ts";

// Only Linux allows such names. U+DCE9 stands for the byte E9, which is é in Latin-1.
test.runIf(process.platform === "linux").each([
  ["caf\udce9", "absent.txt"],
  ["link", "caf\udce9"],
])("the dangling link %j leads to %j, though one name is not UTF-8", (link, target) => {
  const root = realPathOf(project({}, { git: false }).root);
  symlinkSync(onDisk(target), onDisk(`${root}/${link}`));
  expect(realPathOf(`${root}/${link}`)).toBe(`${root}/${target}`);
});
