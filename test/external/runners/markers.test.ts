// Markers and idle functions, on each language's real compiler.
import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import which from "which";
import { doingNothing } from "../../../src/analysis/code/doing-nothing.ts";
import { awkwardSource, markedEverywhere } from "../../support/markers.ts";
import { treeOf } from "../../support/syntax.ts";
import { RUNNER_VARIABLES, runnerProject } from "./support.ts";

const TSC = `node "${join(import.meta.dirname, "../../../node_modules/typescript/bin/tsc")}"`;
const STRICT =
  "--strict --noUnusedLocals --noImplicitReturns --noFallthroughCasesInSwitch --allowUnreachableCode false";

const PROGRAMS = [
  {
    needs: "node",
    file: "awkward.ts",
    build: `${TSC} ${STRICT} --target es2022 --module commonjs awkward.ts`,
    run: "node awkward.js",
  },
  {
    needs: "python",
    file: "awkward.py",
    build: "python -W error -m py_compile awkward.py",
    run: "python -W error awkward.py",
  },
  { needs: "go", file: "awkward.go", build: "go vet awkward.go", run: "go run awkward.go" },
  { needs: "rustc", file: "awkward.rs", build: "rustc --edition 2021 awkward.rs", run: "./awkward" },
  { needs: "javac", file: "Awkward.java", build: "javac -Xlint:all -Werror Awkward.java", run: "java -cp . Awkward" },
  { needs: "ruby", file: "awkward.rb", build: "ruby -c awkward.rb", run: "ruby -w awkward.rb" },
  { needs: "php", file: "awkward.php", build: "php -l awkward.php", run: "php awkward.php" },
];

const workspace = (files: Record<string, string> = {}) => {
  const made = runnerProject(files);
  const output = (command: string) =>
    execSync(`(${command}) 2>&1 || echo failed`, { cwd: made.path("."), env: made.env, encoding: "utf8" });
  return {
    output,
    sink: made.path("lines reached"),
    write: (name: string, text: string) => writeFileSync(made.path(name), text),
  };
};

for (const { needs, file, build, run } of PROGRAMS) {
  describe.runIf(which.sync(needs, { path: RUNNER_VARIABLES.PATH, nothrow: true }))(file, () => {
    const source = awkwardSource(file);

    it("does the same with markers, which note once each place that ran", () => {
      const { output, write, sink } = workspace({ [file]: source });
      const expected = output(`${build} && ${run}`);
      expect(expected).not.toContain("failed");
      const { text, noted, missedLines, deadLines } = markedEverywhere(file, source, sink);
      write(file, text);
      expect(output(`${build} && ${run}`)).toBe(expected);
      expect(missedLines()).toEqual(deadLines);
      expect(new Set(noted()).size).toBe(noted().length);

      write(file, markedEverywhere(file, source, join(sink, "no", "folder")).text);
      expect(output(`${build} && ${run}`)).toBe(expected);
    });

    it("compiles when its functions do nothing, and when they are put back", () => {
      const { output, write } = workspace();
      const edited = treeOf(
        file,
        source.replace(/\b100\b|"few";/g, (old) => (old === "100" ? "99" : '"many";')),
      );
      for (const before of [undefined, treeOf(file, source)]) {
        const text = doingNothing(before, edited, { undoesTheRest: true });
        expect(text).not.toBe(edited.text);
        write(file, text);
        expect(output(build)).not.toContain("failed");
      }
    });
  });
}

describe("where tests have mocked fs", () => {
  const source = "exports.twice = (n) => n * 2;\n";
  const check = "expect(twice(2)).toBe(4); expect(fs.writeSync).not.toHaveBeenCalled();";

  it.each([
    ["Jest", "jest", `jest.mock("fs"); const fs = require("fs"), { twice } = require("./twice.js");`],
    [
      "Jest, with a spy",
      "jest",
      `const fs = require("fs"), { twice } = require("./twice.js"); jest.spyOn(fs, "writeSync").mockReturnValue(0);`,
    ],
    ["Vitest", "vitest run --globals", `import fs from "fs"; import { twice } from "./twice.js"; vi.mock("fs");`],
  ])("a marker still writes in %s", (_runner, command, setup) => {
    const { output, write, sink } = workspace({
      "package.json": "{}",
      "twice.test.js": `${setup}\ntest("twice", () => { ${check} });`,
    });
    const { text, missedLines } = markedEverywhere("twice.js", source, sink);
    write("twice.js", text);
    expect(output(`node_modules/.bin/${command}`)).not.toContain("failed");
    expect(missedLines()).toEqual([]);
  });
});
