import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { receiptText } from "../../src/receipts/excerpt.ts";
import { replayReceipt } from "../../src/receipts/replay.ts";
import { scrubbed } from "../../src/receipts/scrub.ts";
import { agent } from "../support/agent.ts";
import { FIXED_CART, project, SHOP } from "../support/project.ts";

const TEST = { id: "test", command: ["node", "test/cart.test.js"], required: true };
const configured = (config: object) => ({
  ...SHOP,
  ".gravitas/config.json": JSON.stringify({ validators: [TEST], ...config }),
});
const eventsIn = (text: string) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

function branch(files = SHOP) {
  const shop = project(files);
  shop.git("checkout", "-qb", "change");
  const gate = (...flags: string[]) => shop.gravitas(["verify-chain", "--base", "main", ...flags]);
  const uncovered = () =>
    gate("--json")
      .json()
      .uncovered.map(({ path, reason }) => `${reason} ${path}`);
  const sealBranch = (...flags: string[]) => shop.gravitas(["seal", "--base", "main", ...flags]);
  return { ...shop, gate, uncovered, sealBranch };
}

describe("an agent's session", () => {
  test("gives a receipt that holds nothing private, stands alone, and shows any changed byte", () => {
    const shop = branch();
    const token = `ghp_${"a1B2".repeat(9)}`;
    const command = [process.execPath, shop.path("test/cart.test.js"), `--token=${token}`, `${shop.home}/plans/x`];
    shop.write(
      ".gravitas/config.json",
      JSON.stringify({ validators: [{ ...TEST, command, env: { PIN: "plain-word" } }] }),
    );
    const bot = agent(shop, { sandboxed: true });
    bot.run(`gravitas task start "Round the total in ${shop.root}/src" --scope src`);
    bot.run("echo private-remark");
    bot.fix();
    shop.write("diary.txt", "The person's own.\n");
    expect(bot.run("gravitas seal")).toMatchObject({
      code: 1,
      output: expect.stringContaining("has no run that counts"),
    });
    bot.prove();
    expect(bot.run("gravitas seal").code).toBe(0);

    const path = `.gravitas/receipts/${bot.id}.jsonl`;
    const text = shop.read(path);
    for (const secret of [shop.base, process.execPath, token, "plain-word", "plans", "private-remark", "diary"])
      expect(text).not.toContain(secret);
    expect(text.length).toBeLessThan(8000);
    const hashes = text.split("\n").map((line) => createHash("sha256").update(line).digest("hex"));
    expect(
      eventsIn(text)
        .slice(1)
        .map(({ prev }) => prev),
    ).toEqual(hashes.slice(0, -2));
    expect(shop.gravitas(["verify-chain", shop.path(path)], { cwd: shop.temp }).code).toBe(0);

    const faultOf = (receipt: string) => replayReceipt(Buffer.from(receipt)).fault;
    const flipped = (at: number) => text.slice(0, at) + (text[at] === "1" ? "2" : "1") + text.slice(at + 1);
    const lastLine = text.lastIndexOf("\n", text.length - 2);
    const places = [...text].flatMap((_, at) => (at % 41 === 0 || at > lastLine ? [at] : []));
    expect(places.filter((at) => faultOf(flipped(at)) === undefined)).toEqual([]);
    expect(faultOf(text.slice(0, lastLine + 1))).toContain("cut");

    const drafts = eventsIn(text)
      .slice(0, -1)
      .map(({ seq: _seq, prev: _prev, ...draft }) => draft);
    expect(receiptText(drafts)).toBe(text);
    expect(faultOf(receiptText(drafts.filter(({ type }) => type !== "ValidatorRan")))).toContain(
      "replays to unverified",
    );
  });

  test("the agent's own check still counts in the receipt, which the agent can commit", () => {
    const shop = branch();
    const bot = agent(shop);
    bot.start(`--scope src --check "node test/cart.test.js --own"`);
    bot.fix();
    bot.prove();
    bot.run("gravitas seal");
    expect(bot.run("git add .gravitas/receipts src && git commit -qm Round").code).toBe(0);
    expect(shop.gate().code).toBe(0);
    expect(bot.stop().decision).not.toBe("continue");
  });

  test("sealing again replaces the receipt, and still covers the session's earlier task", () => {
    const shop = branch();
    for (const [file, content] of [
      ["src/cart.js", FIXED_CART],
      ["README.md", "# The shop\n"],
    ]) {
      shop.gravitas(["task", "start", `Change ${file}`, "--scope", file]);
      shop.write(file, content);
      shop.gravitas(["prove"]);
      expect(shop.gravitas(["seal"]).code).toBe(0);
      shop.commit();
    }
    expect(readdirSync(shop.path(".gravitas/receipts"))).toHaveLength(1);
    expect(shop.gate().code).toBe(0);
  });
});

describe("a person's branch", () => {
  test("its receipt survives a rebase, a squash and converted line ends, in a fresh clone", () => {
    const shop = branch();
    shop.git("config", "core.autocrlf", "true");
    shop.write("src/cart.js", FIXED_CART.replace("\n", "\r\n"));
    shop.commit();
    shop.write('src/ä "new"\n.js', "export {};\r\n");
    symlinkSync("cart.js", shop.path("src/link.js"));
    rmSync(shop.path("README.md"));
    expect(shop.sealBranch("--json").json().files).toHaveLength(4);
    expect(readdirSync(shop.path(".gravitas")).sort()).toEqual(["config.json", "receipts"]);
    shop.commit();

    shop.git("checkout", "-q", "main");
    shop.write("NOTES.md", "The base moved on.\n");
    shop.commit();
    shop.git("checkout", "-q", "change");
    shop.git("rebase", "-q", "main");
    shop.git("reset", "-q", "--soft", "main");
    shop.commit();
    const cwd = `${shop.base}/clone`;
    shop.git("clone", "-q", "-c", "core.autocrlf=true", shop.root, cwd);
    const inClone = (...args: string[]) => shop.gravitas(["verify-chain", ...args], { cwd }).code;
    expect([inClone("--base", "origin/main"), inClone()]).toEqual([0, 0]);
  });

  test("the gate names what is not covered, and a broken receipt fails even with --rerun", () => {
    const shop = branch();
    shop.write("src/cart.js", FIXED_CART);
    const { receipt } = shop.sealBranch("--json").json();
    shop.write("src/cart.js", `${FIXED_CART}// later\n`);
    shop.write("README.md", "# Later\n");
    shop.commit();
    expect(shop.uncovered()).toEqual(["no-receipt README.md", "changed-since src/cart.js"]);
    expect(shop.gate()).toMatchObject({ code: 1, stdout: expect.stringContaining("gravitas seal --base main") });
    shop.write(receipt, shop.read(receipt).replace("PASS", "FAIL"));
    shop.commit();
    expect(shop.gate("--rerun")).toMatchObject({ code: 1, stdout: expect.stringMatching(/jsonl:\d+: It is broken/) });
  });

  test("a red or weakened one is not sealed, and a waiver shows in CI", () => {
    const shop = branch();
    shop.write("src/cart.js", "export const total = () => 0;\n");
    expect(shop.sealBranch().code).toBe(1);
    shop.write("test/cart.test.js", SHOP["test/cart.test.js"].replace(/ *assert\.equal.*\n/, ""));
    expect(shop.sealBranch()).toMatchObject({ code: 1, stdout: expect.stringContaining("--allow-test-change") });
    expect(existsSync(shop.path(".gravitas/receipts"))).toBe(false);
    expect(shop.sealBranch("--allow-test-change", "test/cart.test.js").code).toBe(0);
    shop.commit();
    expect(shop.gate("--rerun")).toMatchObject({ code: 0, stdout: expect.stringMatching(/Waived: [^]*Weakened: /) });

    shop.write("test/cart.test.js", `${shop.read("test/cart.test.js")}// The waiver was for other content.\n`);
    shop.commit();
    expect(shop.gate("--rerun")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("error: test/cart.test.js"),
    });
  });

  test("a change to the config alone can be sealed", () => {
    const shop = branch({ ...SHOP, "src/cart.js": FIXED_CART });
    shop.write(".gravitas/config.json", configured({ profile: "deep" })[".gravitas/config.json"]);
    expect(shop.sealBranch().code).toBe(0);
    shop.commit();
    expect(shop.gate()).toMatchObject({ code: 0, stdout: expect.stringContaining("other validators than the base's") });
  });

  test("so can a config that is not yet added, and a file beside the receipts", () => {
    const { ".gravitas/config.json": config, ...files } = SHOP;
    const shop = branch({ ...files, "src/cart.js": FIXED_CART });
    shop.write(".gravitas/receipts/.gitkeep", "");
    shop.commit();
    shop.write(".gravitas/config.json", config);
    expect(shop.sealBranch().code).toBe(0);
    shop.commit();
    expect(shop.uncovered()).toEqual([]);
  });

  test("the command that seal prints adds a receipt that the project ignores", () => {
    const shop = branch();
    shop.write(".gitignore", ".gravitas/\n");
    shop.write("src/cart.js", FIXED_CART);
    shop.git(...shop.sealBranch().stdout.split(": git ")[1].trim().split(" "));
    shop.commit();
    expect(shop.uncovered()).toEqual([]);
  });
});

describe("--rerun", () => {
  test("runs the base's validators, whatever the change makes of the config", () => {
    const shop = branch();
    shop.write(".gravitas/config.json", JSON.stringify({ validators: [{ id: "test", command: ["node", "-v"] }] }));
    shop.commit();
    expect(shop.gate("--rerun")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("(node test/cart.test.js) failed"),
    });
  });

  test.each([
    ["lists and passes files with no receipt", {}, 0],
    ["refuses them where the base requires receipts", { requireReceipts: true }, 1],
    ["refuses them where there is nothing to run", { validators: [] }, 1],
  ])("%s, and attests to that", (_, config, code) => {
    const shop = branch(configured(config));
    shop.write("src/cart.js", FIXED_CART);
    shop.commit();
    const file = `${shop.temp}/statement.json`;
    expect(shop.gate("--rerun", "--attestation", file)).toMatchObject({
      code,
      stdout: expect.stringContaining("src/cart.js: No receipt"),
    });
    expect(JSON.parse(readFileSync(file, "utf8"))).toMatchObject({
      _type: "https://in-toto.io/Statement/v1",
      subject: [{ digest: { gitCommit: shop.git("rev-parse", "HEAD").trim() } }],
      predicate: { passed: code === 0 },
    });
  });

  test("cannot tell on files other than the commit's, or from an unknown base", () => {
    const shop = branch();
    shop.write("src/cart.js", "export const total = () => 0;\n");
    shop.commit();
    shop.write("src/cart.js", FIXED_CART);
    expect(shop.gate("--rerun")).toMatchObject({ code: 2, stderr: expect.stringContaining("Commit or stash") });
    expect(shop.gravitas(["verify-chain", "--base", "trunk"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("git fetch"),
    });
  });
});

test.each([
  ["node /app/test/a.js src/app/a.js", "node ./test/a.js src/app/a.js"],
  ["--sdk=/opt/acme/bin/cc -I/opt/acme/include", "--sdk=…/cc …/include"],
  ["/home/a b/notes/x and /home/c", "…/x and …/"],
  [String.raw`C:\Users\c\tool.exe file:///opt/a/b`, "…/tool.exe …/b"],
  [
    "GET /api/users at https://example.org/opt/a/b 2>/dev/null",
    "GET /api/users at https://example.org/opt/a/b 2>/dev/null",
  ],
  ["src/**/opt/*.js app/[id]/opt/a.js", "src/**/opt/*.js app/[id]/opt/a.js"],
])("a receipt holds %s as %s", (text, expected) => {
  expect(scrubbed(text, { root: "/app", homes: ["/home/a b"], topFolders: ["opt", "home", "dev"] })).toBe(expected);
});
