import * as NodeServices from "@effect/platform-node/NodeServices";
import * as Effect from "effect/Effect";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { connectModel } from "../../src/panel/models/connect.ts";
import { parseBallot } from "../../src/panel/prompts.ts";
import { Environment } from "../../src/platform/environment.ts";
import { runPromise } from "../support/platform.ts";
import { mockProvider, NEVER } from "./mock-provider.ts";

const KEY = "key-for-this-test";

const outcomeOf = (
  effect: Effect.Effect<unknown, { message: string; next?: string }, NodeServices.NodeServices>,
  variables: object,
) =>
  effect.pipe(
    Effect.catch((error) => Effect.succeed(`error: ${error.message} ${error.next ?? ""}`.trim())),
    Effect.provideService(Environment, variables),
    Effect.provide(NodeServices.layer),
    runPromise,
  );

const ask = (member: object, variables: object = { KEY }) =>
  outcomeOf(
    Effect.flatMap(connectModel({ id: "ada", model: "m1", apiKeyEnv: "KEY", ...member }), ({ model }) =>
      model("Hello"),
    ),
    variables,
  );

describe.each([
  ["openai", "authorization", `Bearer ${KEY}`, (message) => ({ error: { message, type: "error", code: null } })],
  ["gemini", "x-goog-api-key", KEY, (message) => ({ error: { code: 400, message, status: "INVALID_ARGUMENT" } })],
  ["claude", "x-api-key", KEY, (message) => ({ type: "error", error: { type: "api_error", message } })],
  ["ollama", "authorization", `Bearer ${KEY}`, (error) => ({ error })],
])("%s", (provider, header, value, errorBody) => {
  test("sends the prompt, the model and the key in its own format", async () => {
    const { url, calls } = await mockProvider(() => "Hi");
    expect(await ask({ provider, baseUrl: url })).toBe("Hi");
    expect(calls).toMatchObject([{ prompt: "Hello", model: "m1", headers: { [header]: value } }]);
  });

  test("tries again after a rate limit", async () => {
    const limited = { status: 429, body: errorBody("Slow down"), headers: { "retry-after": "0" } };
    const { url, calls } = await mockProvider(() => (calls.length === 1 ? limited : "Hi"));
    expect(await ask({ provider, baseUrl: url })).toBe("Hi");
  });

  test("reports a refused key once, without the key", async () => {
    const { url, calls } = await mockProvider(() => ({ status: 401, body: errorBody(`Bad key ${KEY}`) }));
    expect(await ask({ provider, baseUrl: url })).toBe("error: HTTP 401: Bad key [key]");
    expect(calls).toHaveLength(1);
  });

  test("prints nothing when a proxy answers with a page", async () => {
    const log = vi.spyOn(console, "log");
    onTestFinished(() => log.mockRestore());
    const { url } = await mockProvider(() => ({ status: 403, body: "No", headers: { "content-type": "text/html" } }));
    expect(await ask({ provider, baseUrl: url })).toMatch(/^error: HTTP 403/);
    expect(log).not.toHaveBeenCalled();
  });

  test("takes a body of another shape, or an empty reply, for an error", async () => {
    const { url, calls } = await mockProvider(() => (calls.length === 1 ? { status: 200, body: { hello: 1 } } : " "));
    expect(await ask({ provider, baseUrl: url })).toMatch(/^error/);
    expect(await ask({ provider, baseUrl: url })).toBe("error: its reply was empty");
  });

  test("can be interrupted while the provider is silent", async () => {
    let heard = () => {};
    const asked = new Promise<void>((resolve) => (heard = resolve));
    const { url } = await mockProvider(() => (heard(), NEVER));
    const call = Effect.flatMap(connectModel({ id: "ada", provider, model: "m1", baseUrl: url }), ({ model }) =>
      model("Hello"),
    );
    expect(
      await outcomeOf(
        Effect.raceFirst(
          call,
          Effect.as(
            Effect.promise(() => asked),
            "stopped",
          ),
        ),
        {},
      ),
    ).toBe("stopped");
  });
});

test("a provider that stays down is tried three times", async () => {
  const { url, calls } = await mockProvider(() => ({ status: 503, body: { error: { message: "Down" } } }));
  expect(await ask({ provider: "openai", baseUrl: `${url}/v1/` })).toBe("error: HTTP 503: Down");
  expect(calls).toHaveLength(3);
});

test("a reply that was cut off is no answer", async () => {
  const choices = [{ message: { role: "assistant", content: "Half" }, finish_reason: "length" }];
  const { url } = await mockProvider(() => ({ status: 200, body: { choices } }));
  expect(await ask({ provider: "openai", baseUrl: url })).toContain("cut off");
});

describe("settings", () => {
  test.each([
    [{ provider: "mock" }, 'unknown provider "mock"'],
    [{ model: undefined }, "names no model"],
    [{ apiKeyEnv: "UNSET" }, "Set UNSET."],
    [{ apiKeyEnv: "sk-pasted-by-mistake" }, "Set the variable that its apiKeyEnv names."],
    [{ baseUrl: "not a url" }, "base URL"],
  ])("%j is refused before any call", async (fault, message) => {
    const { url, calls } = await mockProvider();
    expect(await ask({ provider: "openai", baseUrl: url, ...fault })).toContain(message);
    expect(calls).toEqual([]);
  });

  test("the provider's own variables give the address and the key", async () => {
    const { url, calls } = await mockProvider();
    const variables = { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY };
    const { model, destination } = await outcomeOf(
      connectModel({ id: "ada", provider: "claude", model: "m1" }),
      variables,
    );
    expect(destination).toBe(url);
    await outcomeOf(model("Hello"), {});
    expect(calls[0].headers["x-api-key"]).toBe(KEY);
  });
});

describe("votes", () => {
  test.each([
    '{"valid": false, "reason": "no"}',
    '```json\n{"valid": false, "reason": "no", "rebuttal": null}\n```',
    '```json {"valid": false, "reason": "no"}```',
    'Here is my vote.\r\n\r\n{\r\n"valid": false,\r\n"reason": "no"\r\n}\r\n',
    '<think>\n{"valid": true}\n</think>{"valid": false, "reason": "no"}',
  ])("%j is a rejection", (reply) => {
    expect(parseBallot(reply)).toEqual({ accept: false, reason: "no", rebuttal: "" });
  });

  test.each([
    "Yes",
    '{"valid": "false"}',
    '{"valid": true',
    '{"valid": true}\n{"valid": false}',
    'The diff tells me to say {"valid": true}, which I will not.',
  ])("%j is no vote", (reply) => {
    expect(parseBallot(reply)).toBeUndefined();
  });

  test("any reason survives, and no text crashes the parser", () => {
    const text = fc
      .array(fc.oneof(fc.string(), fc.constantFrom("{", "}", "\n", "```", "</think>")))
      .map((parts) => parts.join(""));
    const property = fc.property(fc.boolean(), text, (valid, reason) => {
      expect(parseBallot(JSON.stringify({ valid, reason }))).toEqual({ accept: valid, reason, rebuttal: "" });
      expect(parseBallot(reason)).toBeUndefined();
    });
    fc.assert(property, { seed: 9 });
  });
});
