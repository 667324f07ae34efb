import { cpSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fetch, governed, list, read, remove, shell, tool, withWard, write } from "./support.ts";

const SAMPLES = process.env.GRAVITAS_SHARED && `${process.env.GRAVITAS_SHARED}/samples`;

const WARD_CASES = {
  basic: [
    [[read("/workspace/input/a.csv"), write("/workspace/output/a.md"), tool("RunCode", "code")], "allow"],
    [[read("/workspace/secrets/a"), write("/workspace/input/a"), shell(), fetch("https://a.test")], "deny"],
  ],
  browser: [
    [[read("a")], "allow"],
    [[fetch("https://docs.python.org/3/"), write("a"), tool("send_email")], "ask"],
    [[fetch("https://a.tk/"), fetch("https://a.test/"), shell()], "deny"],
  ],
  compliance: [
    [[read("/records/active/1"), tool("ehr_query")], "allow"],
    [[tool("phi_export")], "ask"],
    [[read("/records/archived/1"), write("/records/active/1"), fetch("https://ehr.hospital.internal/")], "deny"],
  ],
  "mcp-proxy": [
    [[read("/workspace/a"), write("/workspace/output/a")], "allow"],
    [[tool("deploy")], "ask"],
    [[read("~/.aws/credentials"), write("/workspace/a"), tool("eval")], "deny"],
  ],
  msaf: [
    [[write("/Users/me/projects/a/b.cs")], "allow"],
    [[shell(), fetch("https://shop.openai.azure.com/v1"), tool("Task", "subagent")], "ask"],
    [[remove("/Users/me/projects/a"), read("~/.azure/a"), list("/etc")], "deny"],
  ],
  "starter-strict": [
    [[read("/workspace/input/a")], "allow"],
    [[fetch("https://api.company.com/a")], "ask"],
    [[fetch("https://api.company.com/a", "POST"), write("/etc/hosts"), shell()], "deny"],
  ],
};

describe.skipIf(!SAMPLES)("other people's files", () => {
  test.each(Object.entries(WARD_CASES))("%s.WARD.md decides as its author meant", async (name, cases) => {
    const shop = withWard(readFileSync(`${SAMPLES}/ward/${name}.WARD.md`, "utf8"));
    for (const [calls, expected] of cases)
      expect(await shop.answers(...calls)).toBe(calls.map(() => expected).join(" "));
  });

  test.each([
    ["example", "T1", "src/contracts/export.schema.json", "deny allow"],
    ["sharded", "T56", "packages/rails-guard/test/version-only.test.mjs", "deny allow"],
    ["rhizomatic", "gh:bombadil-labs/rhizomatic#7", ".adlc/tickets.json", "deny allow"],
  ])("the %s ticket store freezes its rails", async (name, id, frozen, expected) => {
    const shop = governed({}, { ADLC_P4_ENFORCEMENT: "1", ADLC_TICKET: id });
    cpSync(`${SAMPLES}/adlc/${name}`, shop.path(".adlc"), { recursive: true });
    expect(await shop.answers(write(frozen), write("src/a.js"))).toBe(expected);
  });
});
