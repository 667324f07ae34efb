import { readFileSync } from "node:fs";
import { classify } from "../../../src/analysis/shell/classify.ts";

const SHOP = { cwd: "/home/dev/shop", home: "/home/dev" };

export const inShop = (command: string, context = {}) => classify(command, { ...SHOP, ...context });

export const relative = (path: string) => path.replace(`${SHOP.cwd}/`, "").replace(SHOP.cwd, ".");

export const linesOf = (file: string | URL) => readFileSync(file, "utf8").trim().split(/\r?\n/);

export interface Case {
  command: string;
  expect: string;
  kind: string;
  writes?: string[];
}

const LABELS: Record<string, string> = { r: "read", s: "safe", d: "destructive" };

function moreCases(): Case[] {
  let kind = "";
  return linesOf(new URL("../../fixtures/shell-more-cases.txt", import.meta.url)).flatMap((line) => {
    if (line.startsWith("# ")) kind = line.slice(2);
    if (!/^[rsd] /.test(line)) return [];
    const [command, writes] = line.slice(2).replaceAll("⏎", "\n").split(/ ⇒ ?/);
    return [{ command, expect: LABELS[line[0]], kind, writes: writes?.split(", ").filter(Boolean) }];
  });
}

export const CASES: Case[] = [
  ...linesOf(new URL("../../fixtures/shell-cases.jsonl", import.meta.url)).map((line) => JSON.parse(line)),
  ...moreCases(),
];
