import fc from "fast-check";
import { expect, test } from "vitest";
import { patchWrites } from "../../../src/analysis/shell/patch.ts";
import { CASES, inShop } from "./support.ts";

const LEVELS = ["none", "write", "mutation", "unknown", "destructive"];
const rank = (command: string) => LEVELS.indexOf(inShop(command).level);
const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

const holds = (property: Parameters<typeof fc.assert>[0], numRuns = 500) => fc.assert(property, { seed: 7, numRuns });

const COMMANDS = CASES.map(({ command }) => command);
const isValid = (command: string) => !inShop(command).segments.some(({ reason }) => reason.includes("not valid"));
const command = fc.constantFrom(...COMMANDS.filter(isValid));

const SYNTAX = [
  "'",
  '"',
  "`",
  "$(",
  "${",
  "$((",
  ")",
  "(",
  "{",
  "}",
  "|",
  "&",
  ";",
  "\n",
  "<<",
  ">",
  "\\",
  "[[",
  "*",
  "--",
  "\ufdd0",
  "\ufdd3",
  "__proto__",
  "constructor",
];
const token = fc.oneof(
  fc.constantFrom(...new Set(COMMANDS.flatMap((text) => text.split(" ")))),
  fc.constantFrom(...SYNTAX),
  fc.string(),
);
const soup = fc.array(token, { maxLength: 12 }).map((tokens) => tokens.join(" "));
const damaged = fc
  .tuple(command, fc.nat(60), token)
  .map(([text, at, extra]) => text.slice(0, at) + extra + text.slice(at));
const anyText = fc.oneof(soup, damaged, fc.string({ unit: "binary" }));

test("no text makes it throw, or puts one of its marks in a path", () => {
  holds(
    fc.property(anyText, (text) => {
      const { level, canonical, bodies, reads, uses, writes } = inShop(text);
      expect(LEVELS).toContain(level);
      expect(canonical).toBeTypeOf("string");
      for (const { start, end } of bodies) expect(start <= end && end <= text.length).toBe(true);
      for (const { path } of [...reads, ...uses, ...writes]) expect(path).toMatch(/^(\w:)?\/[^\ufdd0-\ufdd3]*$/);
    }),
    2000,
  );
});

test("adding a segment never lowers the level", () => {
  holds(
    fc.property(command, command, fc.constantFrom("\n", " && ", " || "), (first, second, separator) => {
      expect(rank(`(${first}\n)${separator}(${second}\n)`)).toBeGreaterThanOrEqual(Math.max(rank(first), rank(second)));
      expect(rank(`${first}\n${second}`)).toBeGreaterThanOrEqual(rank(first));
    }),
  );
});

const WRAPPERS = [
  "",
  "sudo",
  "env A=1",
  "A=1",
  "timeout 5",
  "nice -n 5",
  "nohup",
  "ssh box",
  "docker exec web",
  "xargs",
  "npx",
];

test("adding a wrapper never lowers the level", () => {
  holds(
    fc.property(command, fc.constantFrom(...WRAPPERS), (text, wrapper) => {
      const inner = `sh -c ${quoted(text)}`;
      // ssh joins its arguments into text for another shell.
      const wrapped = `${wrapper} ${wrapper === "ssh box" ? quoted(inner) : inner}`;
      expect(rank(wrapped)).toBeGreaterThanOrEqual(rank(text));
      for (const form of [`eval ${quoted(text)}`, `echo ${quoted(text)} | bash`, `f() { ${text}\n}; f`]) {
        expect(rank(form)).toBeGreaterThanOrEqual(rank(text));
      }
    }),
  );
});

test("quoted data never raises the level", () => {
  holds(
    fc.property(fc.oneof(command, anyText), (text) => {
      expect(inShop(`echo ${quoted(text)} | grep -e ${quoted(text)}`).level).toBe("none");
      expect(inShop(`git commit -m ${quoted(text)}`).level).toBe("mutation");
      expect(inShop(`cat > notes.md <<'END_OF_NOTES'\n${text}\nEND_OF_NOTES`).level).toBe("write");
    }),
  );
});

test("any sed, awk, SQL, Python or PowerShell text can be scanned", () => {
  holds(
    fc.property(fc.constantFrom("sed", "awk", "psql -c", "python -c", "pwsh -c"), anyText, (program, text) => {
      expect(LEVELS).toContain(inShop(`${program} ${quoted(text)} a.txt`).level);
    }),
  );
});

test("a patch's content is never taken for its headers", () => {
  const line = fc.oneof(fc.constant("*** Delete File: b.ts"), fc.string());
  holds(
    fc.property(fc.array(fc.tuple(fc.constantFrom(" ", "+", "-"), line)), (hunk) => {
      const body = hunk.map((parts) => parts.join("")).join("\n");
      expect(patchWrites(`*** Begin Patch\n*** Update File: a.ts\n${body}\n*** End Patch`)).toEqual([
        { path: "a.ts", how: "edit" },
      ]);
    }),
    200,
  );
});
