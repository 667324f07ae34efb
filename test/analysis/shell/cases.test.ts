import { expect, test } from "vitest";
import { type Case, CASES, inShop, linesOf, relative } from "./support.ts";

const LABEL = { none: "read", write: "safe", mutation: "safe", unknown: "safe", destructive: "destructive" };

const line = (command: string, label: string, writes?: string[]) =>
  `${label}: ${JSON.stringify(command)} ${writes?.toSorted().join(", ") ?? ""}`;

function answerTo({ command, writes: checked }: Case) {
  const { level, writes } = inShop(command);
  const files = new Set(writes.filter(({ folder }) => !folder).map(({ path }) => relative(path)));
  return line(command, LABEL[level], checked && [...files]);
}

test.each([...new Set(CASES.map(({ kind }) => kind))])("labelled commands: %s", (kind) => {
  const cases = CASES.filter((each) => each.kind === kind);
  expect(cases.map(answerTo)).toEqual(cases.map((each) => line(each.command, each.expect, each.writes)));
});

const shared = process.env.GRAVITAS_SHARED;

test.skipIf(!shared)("at most 5% of real agents' commands are unknown, and none is refused", () => {
  const results = linesOf(`${shared}/corpus/agent-commands.jsonl`).map((text) => inShop(JSON.parse(text).command));
  expect(results.filter(({ refused }) => refused)).toEqual([]);
  expect(results.filter(({ level }) => level === "unknown").length).toBeLessThanOrEqual(results.length * 0.05);
});
