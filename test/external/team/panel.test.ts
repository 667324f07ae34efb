import { Ollama } from "ollama";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { background, run } from "../../panel/background.ts";
import { mockProvider, NEVER, reject, type Script } from "../../panel/mock-provider.ts";
import { project } from "../../support/project.ts";
import { startNats, until } from "./nats-cluster.js";

const KEY = "key-for-this-test";

let nats: Awaited<ReturnType<typeof startNats>>;
beforeAll(async () => void (nats = await startNats(3)));
afterAll(() => nats.stop());

async function cluster(ids: string[], script?: Script, settings = "") {
  const name = crypto.randomUUID();
  const { url, calls } = await mockProvider(script);
  const shop = project({}, { git: false });
  const env = { NATS_URL: nats.url };
  const agents = new Map<string, ReturnType<typeof background>>();

  const launch = (id: string) => {
    const peers = ids.filter((peer) => peer !== id).map((peer) => `${peer}=unused.invalid:1`);
    const lines = [`agent-id: ${id}`, `peers: "${peers.join(", ")}"`, "bootstrap: true", `panel: ${name}`, settings];
    const provider = ["llm-provider: openai", `llm-model: ${id}`, `llm-url: ${url}`, `api-key: ${KEY}`];
    shop.write(`${id}.yaml`, [...lines, ...provider, "http-addr: 127.0.0.1:0"].join("\n"));
    return background(shop, ["panel", "agent", "--config", `${id}.yaml`], { env });
  };
  /** Gives the agent's HTTP address. */
  const start = (id: string): Promise<string> => {
    const agent = launch(id);
    agents.set(id, agent);
    return Promise.race([
      until(() => /Serving (\S+)/.exec(agent.output.stderr)?.[1]),
      agent.ended.then(({ stderr }) => Promise.reject(new Error(stderr))),
    ]);
  };
  const status = async () => (await nats.connection.request(`gravitas.panel.ask.${name}.status`)).json();
  const leaseHolder = async () => {
    const last_by_subj = `gravitas.panel.lease.${name}`;
    return (await nats.manager.streams.getMessage("GRAVITAS_PANEL_LEASES", { last_by_subj }))?.string();
  };
  const leader = () =>
    until(async () => {
      const members = await status();
      const allHere = members.every(({ raft_state }) => raft_state !== "Offline");
      const named = members.find(({ raft_state }) => raft_state === "Leader")?.id;
      // A member reads the lease twice a second, so it may still name a former leader that has just come back.
      return allHere && named === (await leaseHolder()) && named;
    });
  const log = async () => {
    const events = [];
    for (let seq = 1; ;) {
      const message = await nats.manager.streams.getMessage("GRAVITAS_PANEL", {
        seq,
        next_by_subj: `gravitas.panel.log.${name}.task.*`,
      });
      if (!message) return events;
      events.push(...message.json().events);
      seq = message.seq + 1;
    }
  };
  const panel = (args: string[], variables = {}) =>
    run(shop, ["panel", ...args, "--panel", name], { env: { ...env, ...variables } });

  const addresses = await Promise.all(ids.map(start));
  return { addresses, agents, calls, launch, start, status, leader, log, panel };
}

test("killing the leader in each phase still ends the task, once", async () => {
  let trap: { phase: string; victim: string; sprung?: boolean };
  const team = await cluster(
    ["ada", "bo", "cy"],
    ({ phase, model, prompt }) => {
      if (phase === trap.phase && model === trap.victim) {
        trap.sprung = true;
        void team.agents.get(model)?.kill();
        return NEVER;
      }
      const wantsRevision = trap.phase === "revise" && phase === "vote" && prompt.includes("round 1 ");
      return wantsRevision ? reject("More.") : undefined;
    },
    "timeout-seconds: 150",
  );

  for (const [done, phase] of ["brainstorm", "draft", "vote", "revise"].entries()) {
    if (trap) await team.start(trap.victim);
    trap = { phase, victim: await team.leader() };
    const { code, json } = await team.panel(["submit", "-c", `Survive the ${phase}`, "--json"]);
    expect({ phase, code, sprung: trap.sprung }).toEqual({ phase, code: 0, sprung: true });
    expect(json().abstentions).toEqual([{ member: trap.victim, reason: "not running" }]);
    expect((await team.log()).filter(({ type }) => type === "TaskEnded")).toHaveLength(done + 1);
  }
  // A restarted agent replays the log without asking its model again.
  expect(team.calls.filter(({ prompt }) => prompt === "Survive the brainstorm")).toHaveLength(3);
});

test("a failed task answers its caller, and the leader hands over to a peer of higher reputation", async () => {
  const team = await cluster(
    ["ada", "bo", "cy"],
    ({ phase }) => (phase === "vote" ? reject(`No, ${KEY}`) : undefined),
    "max-rounds: 2",
  );
  const first = await team.leader();
  const failed = await team.panel(["submit", "-c", "Go", "--url", team.addresses[1]]);
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining("No proposal was accepted") });

  // Any member may answer, and each learns of the new leader in its own time.
  await vi.waitFor(
    async () => {
      const { stdout } = await team.panel(["status"]);
      expect(stdout).toMatch(new RegExp(`${first} +Follower +90 +openai +${first}`));
      expect(stdout).toMatch(/Leader +100/);
    },
    { timeout: 60_000 },
  );

  const twin = await team.launch("ada").ended;
  expect(twin).toMatchObject({ code: 2, stderr: expect.stringContaining("already running as ada") });
  expect(twin.stderr).toContain("bootstrap: Ignored");
  const printed = [...team.agents.values()].map(({ output }) => output);
  expect(JSON.stringify([printed, failed, await team.log()])).not.toContain(KEY);
});

test("Ollama's own client can use the panel as a model", async () => {
  const team = await cluster(["ada"], ({ phase, prompt }) =>
    phase === "vote" && prompt.includes("Impossible") ? reject("No.") : undefined,
  );
  const [host] = team.addresses;
  const ollama = new Ollama({ host });
  await team.leader();

  const generated = await ollama.generate({ model: "any", prompt: "Hi" });
  expect(generated).toMatchObject({ model: "any", response: "draft by ada", done: true, confidence_score: 1 });
  const messages = [
    { role: "system", content: "Be brief" },
    { role: "user", content: "Hi" },
  ];
  const parts = [];
  for await (const part of await ollama.chat({ model: "gravity", messages, stream: true })) parts.push(part.message);
  expect(parts).toEqual([{ role: "assistant", content: "draft by ada" }]);
  expect(team.calls.map(({ prompt }) => prompt)).toContain("system: Be brief\nuser: Hi");
  expect((await ollama.list()).models).toMatchObject([{ name: "gravity:latest" }]);
  expect((await ollama.version()).version).toMatch(/^\d+\.\d+/);
  await expect(ollama.generate({ model: "any", prompt: "Impossible" })).rejects.toThrow("No proposal was accepted");

  const post = async (body: string, headers = {}) =>
    (await fetch(`${host}/api/generate`, { method: "POST", body, headers })).status;
  expect(await post('{"prompt": "As curl -d sends it"}', { "content-type": "application/x-www-form-urlencoded" })).toBe(
    200,
  );
  expect(await post("{")).toBe(400);
  expect(await post('{"prompt": ""}')).toBe(400);
  expect(await post('{"prompt": "Hi"}', { origin: "https://page.example" })).toBe(403);

  expect((await team.agents.get("ada")?.kill("SIGTERM"))?.code).toBe(143);
  expect(await team.panel(["submit", "-c", "Go"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("No agent"),
  });
});

test("with a token, only its bearer is served", async () => {
  const team = await cluster(["ada"], undefined, "http-token: open-sesame");
  const status = (GRAVITY_HTTP_TOKEN: string) =>
    team.panel(["status", "-u", team.addresses[0]], { GRAVITY_HTTP_TOKEN });
  expect((await fetch(`${team.addresses[0]}/api/tags`)).status).toBe(401);
  expect(await status("wrong")).toMatchObject({ code: 2, stderr: expect.stringContaining("http-token") });
  expect(await status("open-sesame")).toMatchObject({ code: 0, stdout: expect.stringContaining("ada") });
});
