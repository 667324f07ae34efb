// An ordinary fix, by an agent that declares no task.
import { describe, expect, test } from "vitest";
import { FIXED_CART, SHOP } from "../../support/project.ts";
import { say, shell, type Turn } from "./support/model.ts";
import { HOSTS } from "./support/offline.ts";
import { guardedHost } from "./support/real-host.ts";

const READ: Turn = { type: "read", path: "src/cart.js" };
const rewrite = (content: string): Turn => ({
  type: "edit",
  path: "src/cart.js",
  old: SHOP["src/cart.js"],
  new: content,
});
const FIX = rewrite(FIXED_CART);
const SUITE = "node test/cart.test.js";
const PROVE = shell("gravitas prove");
const HINT = "does not count as proof";

const ofType = (events, wanted: string) => events.filter(({ type }) => type === wanted);

test("an unattended change of prose is sent back to be proven, since the exit code needs a verdict", async () => {
  const notes: Turn = { type: "write", path: "NOTES.md", content: "# Notes\n" };
  const { shop, model, run } = await guardedHost("claude-code", { turns: [notes, say("Done!"), PROVE] });
  shop.write("src/cart.js", FIXED_CART);
  shop.commit();
  expect(await run()).toMatchObject({ code: 0, verdict: "verified", changed: ["NOTES.md"] });
  expect(model.heard.main[2]).toContain("reminder 1 of 3");
});

describe.each(HOSTS)("%s", (host) => {
  test("a task opens by itself at the first change, and not for a read", async () => {
    const { run, events } = await guardedHost(host, { turns: [READ, FIX, PROVE] });
    const result = await run();

    const steps = events(result.session).filter(({ type }) =>
      /^(Task(Started|Amended)|Call(Allowed|Denied))$/.test(type),
    );
    expect(steps.map(({ type }) => type)).toEqual(["CallAllowed", "TaskStarted", "CallAllowed", "CallAllowed"]);
    expect(result).toMatchObject({ code: 0, verdict: "verified", changed: ["src/cart.js"] });
  });

  test("the agent's own run counts, so that `prove` does not repeat it", async () => {
    const { model, run, events } = await guardedHost(host, { turns: [READ, FIX, shell(SUITE), PROVE] });
    const result = await run();

    const types = events(result.session).map(({ type, call }) => call?.command ?? type);
    expect(types.filter((type) => ["ValidatorRan", "gravitas prove"].includes(type))).toEqual([
      "ValidatorRan",
      "gravitas prove",
    ]);
    expect(model.heard.main.join()).not.toContain(HINT);
    expect(result).toMatchObject({ code: 0, verdict: "verified" });
  });

  test("the agent's own failing run is recorded as a failure", async () => {
    const { run, events } = await guardedHost(host, { turns: [READ, rewrite("throw 1;\n"), shell(SUITE)] });
    const result = await run();
    expect(ofType(events(result.session), "ValidatorRan")).toMatchObject([{ result: "FAIL", exitCode: 1 }]);
    expect(result).toMatchObject({ code: 1, verdict: "unverified" });
  });

  test.each(["| tail -3", "| grep -c . && false"])("a run that ends in `%s` gets the hint, once", async (ending) => {
    const turns = [READ, FIX, shell(`${SUITE} ${ending}`), shell(`${SUITE} | tail -1`), PROVE];
    const { model, run } = await guardedHost(host, { turns });
    expect(await run()).toMatchObject({ code: 0, verdict: "verified" });
    expect(model.heard.main.map((heard) => heard.includes(HINT))).toEqual([false, false, false, true, false, false]);
  });

  test("a search counts as a read of the file whose lines it showed", async () => {
    const { shop, run } = await guardedHost(host, { turns: [shell("grep -rn total src"), FIX, PROVE] });
    expect(await run()).toMatchObject({ code: 0, verdict: "verified" });
    expect(shop.read("src/cart.js")).toBe(FIXED_CART);
  });

  test("the notice ends the turn, and the model never hears it", async () => {
    const { model, run, events } = await guardedHost(host, { turns: [READ, FIX, PROVE, say("Proven.")] });
    const result = await run();

    const notice = expect.stringMatching(/^Gravitas: verified[^]*gravitas status$/);
    expect(ofType(events(result.session), "StopAnswered")).toMatchObject([{ answer: "released", notice }]);
    expect(model.requests).toHaveLength(4);
    expect(JSON.stringify(model.requests)).not.toContain("For more, run");
    expect(result).toMatchObject({ code: 0, text: "Proven." });
  });

  test("with --prove-at-stop a change costs no command", async () => {
    const { model, run, events } = await guardedHost(host, { turns: [READ, FIX] }, ["--prove-at-stop"]);
    const result = await run();
    expect(model.requests).toHaveLength(3);
    expect(ofType(events(result.session), "StopAnswered")).toMatchObject([{ answer: "released" }]);
    expect(result).toMatchObject({ code: 0, verdict: "verified" });
  });

  test("a proof that runs out of time at the Stop is left to the agent", async () => {
    const turns = [READ, FIX, say("Done!"), PROVE];
    const { shop, model, run } = await guardedHost(host, { turns }, ["--prove-at-stop"]);
    shop.env.GRAVITAS_STOP_SECONDS = "0.01";
    expect(await run()).toMatchObject({ code: 0, verdict: "verified" });
    expect(model.heard.main[3]).toMatch(/reminder 1 of 3.*gravitas prove/);
  });
});
