import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { APICallError, type LanguageModelV3 } from "@ai-sdk/provider";
import * as Schema from "effect/Schema";
import { Ollama } from "ollama/browser";
import { shapedJson } from "../../domain/primitives.ts";

interface Endpoint {
  readonly baseURL: string;
  /** Empty for none. Left out, a client would look for one in the environment by itself. */
  readonly apiKey: string;
  readonly model: string;
}

export interface Provider {
  /** Its path is also given to a `baseUrl` that has none. */
  readonly defaultUrl: string;
  /** The variables that the provider's own tools read. */
  readonly keyVariable?: string;
  readonly urlVariable?: string;
  readonly complete: (endpoint: Endpoint, prompt: string, signal: AbortSignal) => Promise<string>;
}

const completeWith =
  (create: (endpoint: Endpoint) => (model: string) => LanguageModelV3): Provider["complete"] =>
  async (endpoint, text, abortSignal) => {
    const { content, finishReason } = await create(endpoint)(endpoint.model).doGenerate({
      prompt: [{ role: "user", content: [{ type: "text", text }] }],
      abortSignal,
    });
    if (finishReason.unified === "length") throw new Error("its reply was cut off at the model's output limit");
    return content.map((part) => (part.type === "text" ? part.text : "")).join("");
  };

const OllamaError = Schema.Struct({ error: Schema.String });

/** Ollama's client would drop a failure's `Retry-After`, and prints to stdout when its body is not JSON. */
const failingLikeTheOthers = async (response: Response): Promise<Response> => {
  if (response.ok) return response;
  const body = await response.text();
  throw new APICallError({
    message: shapedJson(OllamaError, body)?.error ?? (body || response.statusText),
    url: response.url,
    requestBodyValues: undefined,
    statusCode: response.status,
    responseHeaders: Object.fromEntries(response.headers),
  });
};

const completeWithOllama: Provider["complete"] = async ({ baseURL, apiKey, model }, content, signal) => {
  const client = new Ollama({
    host: baseURL,
    headers: apiKey ? { Authorization: `Bearer ${apiKey}` } : {},
    fetch: (url, request) => fetch(url, { ...request, signal }).then(failingLikeTheOthers),
  });
  const { message } = await client.chat({ model, messages: [{ role: "user", content }], stream: false });
  return message.content;
};

export const PROVIDERS: ReadonlyMap<string, Provider> = new Map(
  Object.entries({
    openai: {
      defaultUrl: "https://api.openai.com/v1",
      keyVariable: "OPENAI_API_KEY",
      urlVariable: "OPENAI_BASE_URL",
      complete: completeWith((endpoint) => createOpenAICompatible({ name: "openai", ...endpoint })),
    },
    gemini: {
      defaultUrl: "https://generativelanguage.googleapis.com/v1beta",
      keyVariable: "GEMINI_API_KEY",
      urlVariable: "GOOGLE_GEMINI_BASE_URL",
      complete: completeWith(createGoogleGenerativeAI),
    },
    claude: {
      defaultUrl: "https://api.anthropic.com/v1",
      keyVariable: "ANTHROPIC_API_KEY",
      urlVariable: "ANTHROPIC_BASE_URL",
      complete: completeWith(createAnthropic),
    },
    ollama: { defaultUrl: "http://localhost:11434", complete: completeWithOllama },
  }),
);
