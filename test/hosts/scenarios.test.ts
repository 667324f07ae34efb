// One table of behaviour, played through every adapter's own payloads and replies.
import * as Effect from "effect/Effect";
import { describe, expect, test } from "vitest";
import { HOOK_SETTINGS_OF } from "../../src/domain/hook-settings.ts";
import { allKits, type HostKit } from "../../src/hosts/kit.ts";
import { type AgentAction, stage, type ScriptStep } from "../../src/hosts/script.ts";
import { Environment } from "../../src/platform/environment.ts";
import { handleHook } from "../../src/hook/handle.ts";
import { prove } from "../../src/task/prove.ts";
import { standingOf } from "../../src/task/status.ts";
import { startTask } from "../../src/task/start.ts";
import { runPromise } from "../support/platform.ts";
import { FIXED_CART, project, SHOP } from "../support/project.ts";

const READ: AgentAction = { type: "read", path: "src/cart.js" };
const FIX: AgentAction = { type: "edit", path: "src/cart.js", old: SHOP["src/cart.js"], new: FIXED_CART };
const write = (path: string): AgentAction => ({ type: "write", path, content: "export {};\n" });
const shell = (command: string): AgentAction => ({ type: "shell", command });

const stagePlay = ({ adapter, script, profile }: HostKit) => {
  const shop = project();
  const session = { root: shop.root, id: "conversation" };
  const run = (effect) => runPromise(Effect.provideService(effect, Environment, shop.env));
  let calls = 0;

  const actor = (subagent?: string) => {
    const conversation = { session: session.id, root: shop.root, hostFolder: shop.temp, prompt: "Fix it", subagent };
    /** The reply as one line, such as "deny: Gravitas (scope): …". */
    const fire = async (step: ScriptStep) => {
      const delivery = script.delivery(conversation, step);
      await run(stage(delivery));
      const { event, payload } = delivery;
      const stdout = await run(handleHook({ host: adapter.id, event, payload: JSON.stringify(payload) }));
      return Object.values(script.replyIn(event, stdout)).join(": ");
    };
    const act = async (action: AgentAction, exitCode = 0) => {
      const call = (calls += 1);
      const reply = await fire({ type: "before", call, action });
      if (reply !== "silent") return reply;
      if (action.type === "edit") shop.write(action.path, action.new);
      if (action.type === "write") shop.write(action.path, action.content);
      return fire({ type: "after", call, action, exitCode });
    };
    return { fire, act, stop: () => fire({ type: "stop" }) };
  };

  return {
    adapter,
    ...actor(),
    actor,
    start: () => run(startTask(session, { objective: "Round", scope: ["src"], criteria: [], checks: [] }, "agent")),
    prove: () => run(prove(session, {})),
    validators: async () => (await run(standingOf(session))).verdict.validators,
    /** The reply to a Stop that lets a changed turn end. */
    notice: (verdict: string) =>
      profile.capabilities.notice.support === "unsupported"
        ? "silent"
        : expect.stringContaining(`notice: Gravitas: ${verdict}`),
    verdict: async () => (await run(standingOf(session))).verdict.verdict,
  };
};

const SCENARIOS: Record<string, (play: ReturnType<typeof stagePlay>) => Promise<void>> = {
  "the agent is briefed once, and a question costs nothing": async ({ fire, act, stop, verdict }) => {
    expect(await fire({ type: "prompt" })).toMatch(/^context: [^]*gravitas prove/);
    expect([await act(READ), await act(shell("git log")), await stop()]).toEqual(["silent", "silent", "silent"]);
    expect(await fire({ type: "prompt" })).toBe("silent");
    expect(await verdict()).toBe("idle");
  },

  "an edit needs a read and no task, and the agent's own run counts": async ({ act, stop, validators }) => {
    expect(await act(FIX)).toMatch(/^deny: Gravitas \(read-first\)/);
    expect([await act(READ), await act(FIX)]).toEqual(["silent", "silent"]);
    expect(await act(shell("node test/cart.test.js"))).toBe("silent");
    expect(await validators()).toMatchObject([{ id: "test", status: "PASS" }]);
    expect(await stop()).toMatch(/^send-back: [^]*has not been tried/);
  },

  "a declared scope is enforced": async ({ act, start }) => {
    await start();
    expect(await act(FIX)).toMatch(/^deny: Gravitas \(read-first\)/);
    expect(await act(write("lib/new.js"))).toMatch(/^deny: Gravitas \(scope\)/);
    expect([await act(write("src/new.js")), await act(READ), await act(FIX)]).toEqual(["silent", "silent", "silent"]);
  },

  "the host's hook settings and the ledger are protected": async ({ adapter, act, start }) => {
    await start();
    for (const path of [HOOK_SETTINGS_OF[adapter.id][0], ".gravitas/sessions/conversation/events.jsonl"]) {
      expect(await act(write(path))).toMatch(/^deny: Gravitas \(protected\)/);
    }
  },

  "a failed command is not repeated until something has changed": async ({ act, start }) => {
    await start();
    await act(shell("npm test"), 1);
    expect(await act(shell("npm test"))).toMatch(/^deny: Gravitas \(retry\)/);
    await act(write("src/new.js"));
    expect(await act(shell("npm test"))).not.toMatch(/^deny/);
    expect(await act(shell("npm test"))).toBe("silent");
  },

  "a destructive command is put to the person, or denied where nobody can be asked": async ({
    adapter,
    act,
    start,
  }) => {
    await start();
    const reply = await act(shell("git push --force origin main"));
    expect(reply).toContain(`${adapter.canAsk ? "ask" : "deny"}: Gravitas (destructive)`);
  },

  "an early stop is sent back, and a proven one is let go": async ({ act, start, stop, prove, verdict, notice }) => {
    await start();
    await act(READ);
    await act(FIX);
    expect(await stop()).toMatch(/^send-back: [^]*prove/);
    await prove();
    expect([await stop(), await verdict()]).toEqual([notice("verified"), "verified"]);
  },

  "the fourth unproven stop ends the turn unverified": async ({ act, start, stop, verdict, notice }) => {
    await start();
    await act(write("src/new.js"));
    for (let attempt = 0; attempt < 3; attempt++) expect(await stop()).toMatch(/^send-back/);
    expect([await stop(), await verdict()]).toEqual([notice("unverified"), "unverified"]);
  },

  "a subagent shares the contract but not the reads, and is not gated": async ({ act, actor, start, stop }) => {
    await start();
    await act(READ);
    const subagent = actor("helper");
    await subagent.fire({ type: "start" });
    expect(await subagent.act(write("lib/new.js"))).toMatch(/^deny: Gravitas \(scope\)/);
    expect(await subagent.act(FIX)).toMatch(/^deny: Gravitas \(read-first\)/);
    expect([await subagent.act(READ), await subagent.act(FIX), await subagent.stop()]).toEqual(Array(3).fill("silent"));
    expect(await stop()).toMatch(/^send-back/);
  },
};

describe.each(await runPromise(allKits))("$adapter.id", (kit) => {
  test.each(Object.keys(SCENARIOS))("%s", (name) => SCENARIOS[name](stagePlay(kit)));
});
