// What Gravitas costs in the agent's context for an ordinary fix, the skills and their subagents aside.
import { describe, expect, test } from "vitest";
import { allKits, type HostKit } from "../../src/hosts/kit.ts";
import { type AgentAction, type ScriptStep, stage } from "../../src/hosts/script.ts";
import { runPromise } from "../support/platform.ts";
import { FIXED_CART, project, SHOP } from "../support/project.ts";

const MOST_CHARACTERS = 1500;

const READ: AgentAction = { type: "read", path: "src/cart.js" };
const FIX: AgentAction = { type: "edit", path: "src/cart.js", old: SHOP["src/cart.js"], new: FIXED_CART };
/** The pipe earns the one hint, which is the most that an honest fix is told. */
const PIPED_RUN: AgentAction = { type: "shell", command: "node test/cart.test.js | tail -3" };
const PROVE: AgentAction = { type: "shell", command: "gravitas prove" };

/** `gravitas` is not on PATH here, so each message has the longer spelling. */
async function textsOfAFix({ adapter, script }: HostKit) {
  const shop = project();
  expect(shop.gravitas(["init", "--host", adapter.id]).code).toBe(0);
  shop.commit("Install Gravitas");
  const guidance = ["AGENTS.md", "CLAUDE.md"].filter(shop.exists).map(shop.read);

  const conversation = { session: "one", root: shop.root, hostFolder: shop.temp, prompt: "Fix the total" };
  const contexts: string[] = [];
  const fire = async (step: ScriptStep) => {
    const delivery = script.delivery(conversation, step);
    await runPromise(stage(delivery));
    const { event, payload } = delivery;
    const reply = script.replyIn(event, shop.hook(adapter.id, event, JSON.stringify(payload)));
    expect(["silent", "context", "notice"]).toContain(reply.type);
    if (reply.type === "context") contexts.push(reply.text);
  };
  let calls = 0;
  const act = async (action: AgentAction, perform = () => {}) => {
    const call = (calls += 1);
    await fire({ type: "before", call, action });
    perform();
    await fire({ type: "after", call, action });
  };

  let proof = "";
  await fire({ type: "start" });
  await fire({ type: "prompt" });
  await act(READ);
  await act(FIX, () => shop.write("src/cart.js", FIXED_CART));
  await act(PIPED_RUN);
  await act(PROVE, () => {
    const { code, stdout, stderr } = shop.gravitas(["prove"]);
    expect(code).toBe(0);
    proof = stdout + stderr;
  });
  await fire({ type: "stop" });
  return { guidance: guidance.join(""), contexts: contexts.join(""), proof };
}

describe.each(await runPromise(allKits))("$adapter.id", (kit) => {
  test(`an ordinary fix puts at most ${MOST_CHARACTERS} characters in the context`, async ({ annotate }) => {
    const { guidance, contexts, proof } = await textsOfAFix(kit);
    await annotate(`guidance ${guidance.length}, hooks ${contexts.length}, prove ${proof.length}`);

    for (const text of [guidance, contexts]) {
      expect(text).toContain("gravitas prove");
      expect(text).not.toContain("task start");
    }
    expect(guidance.length + contexts.length + proof.length).toBeLessThanOrEqual(MOST_CHARACTERS);
  });
});
