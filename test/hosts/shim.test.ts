import { afterEach, describe, expect, test, vi } from "vitest";
import plugin from "../../shim/gravitas.ts";
import * as daemon from "../../src/daemon/client.ts";

afterEach(() => vi.restoreAllMocks());

const MODEL = { providerID: "mock", modelID: "scripted" };

/** The shim, loaded by a pretend OpenCode. Gravitas answers each event from `replies`, and throws an Error. */
const load = async (replies: Record<string, object> = {}, parents: Record<string, string> = {}) => {
  const sent = [];
  const answer = ({ event, payload }) => {
    sent.push({ event, ...JSON.parse(payload) });
    const reply = replies[event] ?? replies["*"];
    if (reply instanceof Error) throw reply;
    return reply ? JSON.stringify(reply) : "";
  };
  vi.spyOn(daemon, "askGravitas").mockImplementation(async (request) => answer(request));
  vi.spyOn(daemon, "askGravitasBlocking").mockImplementation(answer);

  const prompt = vi.fn(async (_request) => {});
  const get = async ({ path }) => ({ data: { parentID: parents[path.id] } });
  const showToast = vi.fn(async (_request) => {});
  const context = { directory: "/shop", client: { session: { get, prompt }, tui: { showToast } } };
  const hooks = await plugin.server(context);
  const emit = (type: string, properties = {}) =>
    hooks.event({ event: { type, properties: { sessionID: "root", ...properties } } });
  const say = async (text: string, sessionID = "root") => {
    const output = { message: { agent: "plan", model: MODEL }, parts: [{ id: "prt_1", type: "text", text }] };
    await hooks["chat.message"]({ sessionID }, output);
    return output.parts;
  };
  return {
    context,
    hooks,
    emit,
    say,
    part: (part: object) => emit("message.part.updated", { part: { messageID: "msg_1", ...part } }),
    before: (tool: string, sessionID = "root") =>
      hooks["tool.execute.before"]({ tool, sessionID, callID: "call_1" }, { args: {} }),
    sent: (event: string) => sent.filter((each) => each.event === event),
    toasts: () => showToast.mock.calls.map(([request]) => request.body.message),
    submitted: () => prompt.mock.calls.map(([request]) => request.body),
  };
};

const FAILED = { type: "tool", callID: "call_1", state: { status: "error" } };

test("a denial is thrown word for word, and is not reported back as a failure", async () => {
  const shim = await load({ "tool.execute.before": { type: "deny", text: "Read it first." } });
  await expect(shim.before("edit")).rejects.toThrow(new Error("Read it first."));
  await shim.part(FAILED);
  expect(shim.sent("message.part.updated")).toEqual([]);
});

test("a tool that throws is reported once", async () => {
  const shim = await load();
  await shim.before("edit");
  await Promise.all([shim.part(FAILED), shim.part(FAILED)]);
  expect(shim.sent("message.part.updated")).toHaveLength(1);
});

test("without Gravitas, reads go on, the rest is denied, and nothing else throws", async () => {
  const shim = await load({ "*": new Error("Install Gravitas.") });
  await shim.say("Hello");
  await shim.before("read");
  await shim.hooks["tool.execute.after"]({ tool: "read", sessionID: "root", callID: "call_1" }, undefined);
  for (const tool of ["edit", "bash", "some_mcp_tool"]) await expect(shim.before(tool)).rejects.toThrow("Install");
  await shim.part({ type: "step-finish", reason: "stop" });
  await shim.emit("session.idle");
  expect(shim.submitted()).toEqual([]);
});

test("a second copy of the plugin does nothing", async () => {
  expect(await plugin.server((await load()).context)).toEqual({});
});

test("a subagent's subagent belongs to the root, in hooks and in its shell", async () => {
  const shim = await load({}, { child: "root" });
  await shim.emit("session.created", { info: { id: "grandchild", parentID: "child" } });
  await shim.before("edit", "grandchild");
  const output = { env: {} };
  await shim.hooks["shell.env"]({ sessionID: "grandchild" }, output);

  expect(shim.sent("tool.execute.before")[0].shim).toEqual({ directory: "/shop", rootSession: "root" });
  expect(output.env).toEqual({ GRAVITAS_SESSION: "root", GRAVITAS_ACTOR: "grandchild" });
});

test("context joins the prompt, or after a compaction the next tool result, once", async () => {
  const context = (text: string) => ({ type: "context", text });
  const shim = await load({ "session.created": context("Welcome"), "session.compacted": context("Your task") });
  expect((await shim.say("Hello"))[1]).toMatchObject({ text: "Welcome", synthetic: true });
  expect(await shim.say("Again")).toHaveLength(1);

  await shim.emit("session.compacted");
  const output = { output: "Result" };
  await shim.hooks["tool.execute.after"]({ tool: "read", sessionID: "root", callID: "call_1" }, output);
  expect(output.output).toBe("Result\n\nYour task");
});

test("an after-hook gets what a command showed, and its context joins that", async () => {
  const shim = await load({ "tool.execute.after": { type: "context", text: "Hint" } });
  const output = { output: "Result" };
  await shim.hooks["tool.execute.after"]({ tool: "bash", sessionID: "root", callID: "call_1" }, output);
  expect(shim.sent("tool.execute.after")[0].output.output).toBe("Result");
  expect(output.output).toBe("Result\n\nHint");
});

describe("the stop", () => {
  const unproven = async () => {
    const shim = await load({ "session.idle": { type: "send-back", text: "Prove it." } });
    await shim.say("Fix it");
    return shim;
  };
  const LAST_STEP = { type: "step-finish", reason: "stop" };
  const SEND_BACK = { agent: "plan", model: MODEL, parts: [{ type: "text", text: "Prove it." }] };

  test("is sent back before the handler yields, to the same agent and model, and is not taken for a prompt", async () => {
    const shim = await unproven();
    void shim.part(LAST_STEP);
    expect(shim.submitted()).toEqual([{ ...SEND_BACK, noReply: true }]);
    await shim.say("Prove it.");
    expect(shim.sent("chat.message")).toHaveLength(1);
  });

  test("shows a notice to the person once, and not to the model", async () => {
    const shim = await load({ "session.idle": { type: "notice", text: "Verified." } });
    await shim.say("Fix it");
    await shim.part(LAST_STEP);
    await shim.emit("session.idle");
    expect(shim.toasts()).toEqual(["Verified."]);
    expect(shim.submitted()).toEqual([]);
    expect(await shim.say("Thanks")).toHaveLength(1);
  });

  test("restarts the loop when the message came too late, without being judged again", async () => {
    const shim = await unproven();
    await shim.part(LAST_STEP);
    await shim.emit("session.idle");
    expect(shim.submitted().map(({ noReply }) => noReply)).toEqual([true, false]);
    expect(shim.sent("session.idle")).toHaveLength(1);
  });

  test("is judged on idleness when no last step was seen", async () => {
    const shim = await unproven();
    await shim.emit("session.idle");
    expect(shim.submitted()).toEqual([{ ...SEND_BACK, noReply: false }]);
  });

  test("is not a step that called a tool or wrote a summary", async () => {
    const shim = await unproven();
    await shim.part({ type: "tool", state: { status: "running" } });
    await shim.part(LAST_STEP);
    await shim.emit("message.updated", { info: { id: "msg_2", summary: true } });
    await shim.part({ ...LAST_STEP, messageID: "msg_2" });
    expect(shim.sent("session.idle")).toEqual([]);
  });

  test("is marked as interrupted after a cancel or an error", async () => {
    const shim = await unproven();
    await shim.emit("session.error");
    await shim.emit("session.idle");
    expect(shim.sent("session.idle")[0].shim.interrupted).toBe(true);
  });
});
