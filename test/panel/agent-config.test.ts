import * as Effect from "effect/Effect";
import { describe, expect, test } from "vitest";
import { loadAgentConfig } from "../../src/panel/cluster/agent-config.ts";
import { BID_STEP_MS, LEASE_MS, nextHolder } from "../../src/panel/cluster/attendance.ts";
import { Environment } from "../../src/platform/environment.ts";
import { runSync } from "../support/platform.ts";
import { project } from "../support/project.ts";

const GRAVITY = `agent-id: ada
bind-addr: 127.0.0.1:7101
bootstrap: true
peers: "bo=127.0.0.1:7102, cy=127.0.0.1:7103"
llm-provider: ollama
llm-model: llama3:8b
unknown: [1, 2]
`;

function load(content: string | Buffer, flags = {}, variables = {}) {
  const shop = project({}, { git: false });
  shop.write("gravity.yaml", content);
  return loadAgentConfig(shop.path("gravity.yaml"), flags).pipe(
    Effect.catch(({ message, next }) => Effect.succeed(`${message} ${next}`)),
    Effect.provideService(Environment, variables),
    runSync,
  );
}

describe("gravity.yaml", () => {
  test("Gravity AI's own file is read, and the keys that NATS replaces are named", () => {
    const config = load(GRAVITY);
    expect(config).toMatchObject({
      member: { id: "ada", provider: "ollama", model: "llama3:8b" },
      peers: ["bo", "cy"],
      http: { host: "127.0.0.1", port: 8080 },
    });
    expect(config.notes.map((note: string) => note.split(":")[0])).toEqual(["bind-addr", "bootstrap", "peers"]);
  });

  test.each([
    ["a BOM and CRLF", `\ufeff${GRAVITY.replaceAll("\n", "\r\n")}`],
    ["UTF-16", Buffer.from(`\ufeff${GRAVITY}`, "utf16le")],
    ["other letter case", GRAVITY.replace("llm-provider: ollama", "LLM-Provider: Ollama")],
    ["comments and empty values", `---\n# Ada\n\n${GRAVITY}api-key:\nllm-url: null\nhttp-token: ~\n`],
    ["a YAML 1.1 directive", `%YAML 1.1\n---\n${GRAVITY}`],
    ["an explicit key and a tag", GRAVITY.replace("agent-id: ada", "? agent-id\n: !name ada")],
    ["peers as a list", GRAVITY.replace(/peers: .*/, "peers: [bo=127.0.0.1:7102, cy=127.0.0.1:7103]")],
  ])("%s changes nothing", (_, content) => expect(load(content)).toEqual(load(GRAVITY)));

  test("a model that looks like a number stays as it was written", () => {
    expect(load("llm-provider: ollama\nllm-model: 3.10\nagent-id: 007").member).toMatchObject({
      id: "007",
      model: "3.10",
    });
  });

  test.each(["[01, 02]", "\n  - 01\n  - 02"])("the peers %j keep their zeros", (peers) => {
    expect(load(`llm-provider: ollama\npeers: ${peers}`).peers).toEqual(["01", "02"]);
  });

  test("flags beat variables, which beat the file", () => {
    const { member } = load(
      GRAVITY,
      { "agent-id": "flag" },
      { GRAVITY_AGENT_ID: "variable", GRAVITY_LLM_MODEL: "variable" },
    );
    expect(member).toMatchObject({ id: "flag", model: "variable" });
  });

  test.each([":8080", "0.0.0.0:8080", "[::]:8080", "127.0.0.1.example:8080"])("%s needs a token", (address) => {
    expect(load(GRAVITY, { "http-addr": address })).toContain("GRAVITY_HTTP_TOKEN");
    expect(load(GRAVITY, { "http-addr": address }, { GRAVITY_HTTP_TOKEN: "t" }).http).toMatchObject({
      port: 8080,
      token: "t",
    });
  });

  test.each([
    ["", "llm-provider"],
    ["- a list", "not a mapping"],
    ['api-key: "hunter2\nllm-model: x', "is not valid YAML"],
    ["llm-provider: ollama\napi-key: *hunter2\nllm-model: x", "gravity.yaml has a bad alias"],
    ["llm-provider: ollama\n\npeers: [bo, cy}\nllm-model: x", "gravity.yaml:3 is not valid YAML"],
    ["llm-provider: ollama\npeers: 127.0.0.1:7102", "peers"],
    ["llm-provider: ollama\nmax-rounds: many", "maxRounds"],
    ["llm-provider: ollama\nhttp-addr: localhost", "HOST:PORT"],
    ["llm-provider: ollama\napi-key: {a: hunter2}", "api-key"],
  ])("%j is refused, naming %s and no key", (content, named) => {
    expect(load(content)).toContain(named);
    expect(load(content)).not.toContain("hunter2");
  });
});

describe("the lease", () => {
  const present = ["ada", "bo", "cy"];
  const reputations = new Map(Object.entries({ ada: 80, bo: 70, cy: 90 }));
  const bidders = (holder: string | undefined, unchangedMs: number) =>
    present.filter((me) => nextHolder({ me, holder, unchangedMs, present, reputations }) === me);

  test("members of higher reputation bid first, and only once it has lapsed", () => {
    expect(bidders("gone", LEASE_MS - 1)).toEqual([]);
    expect(bidders("gone", LEASE_MS)).toEqual(["cy"]);
    expect(bidders("gone", LEASE_MS + BID_STEP_MS)).toEqual(["ada", "cy"]);
    expect(bidders(undefined, BID_STEP_MS)).toEqual(["cy"]);
  });

  test("the holder renews it, or hands it to a better peer that is running", () => {
    const view = { me: "ada", holder: "ada", unchangedMs: 0, reputations };
    expect(nextHolder({ ...view, present })).toBe("cy");
    expect(nextHolder({ ...view, present: ["ada", "bo"] })).toBe("ada");
  });
});
