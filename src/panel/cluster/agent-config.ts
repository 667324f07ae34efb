import * as Effect from "effect/Effect";
import type * as LogLevel from "effect/LogLevel";
import * as Predicate from "effect/Predicate";
import { join } from "node:path";
import { parseDocument } from "yaml";
import { AGENT_KEYS, DEFAULT_PANEL } from "../../domain/commands.ts";
import { PanelRules } from "../../domain/config.ts";
import { InvalidInput } from "../../domain/problem.ts";
import { Environment, userFolders } from "../../platform/environment.ts";
import { Files } from "../../platform/files.ts";
import { decodeFile } from "../../platform/json.ts";
import { isLoopback } from "../client.ts";
import type { HttpSettings } from "./routes.ts";

type Key = keyof typeof AGENT_KEYS;
type AgentFlags = Partial<Record<Key, string | undefined>>;

const REPLACED: ReadonlyArray<Key> = ["bind-addr", "data-dir", "bootstrap"];
const LOG_LEVELS = new Map<string, LogLevel.LogLevel>([
  ["debug", "Debug"],
  ["info", "Info"],
  ["warn", "Warn"],
  ["error", "Error"],
]);

const invalid = (key: Key, next: string) => new InvalidInput({ message: `The agent's ${key} is not valid.`, next });

/** The file may hold a key, so no error quotes it. */
const parseSettings = Effect.fnUntraced(function* (text: string, path: string) {
  const fault = (what: string) =>
    new InvalidInput({ message: `${path}${what}.`, next: "Write one `key: value` on each line." });
  // This schema has no numbers, so a model `3.10` and a peer `01` stay as written. Effect's parser has no such option.
  const document = parseDocument(text, { schema: "failsafe", customTags: ["null"] });
  const [error] = document.errors;
  if (error) return yield* fault(`:${error.linePos?.[0].line} is not valid YAML (${error.code})`);
  const settings = yield* Effect.try({ try: () => document.toJS() || {}, catch: () => fault(" has a bad alias") });
  if (!Predicate.isObject(settings)) return yield* fault(" is not a mapping");
  return new Map(Object.entries(settings).map(([key, value]) => [key.toLowerCase(), value]));
});

const readSettings = Effect.fnUntraced(function* (named: string | undefined) {
  const folders = [".", "/etc/gravity", join(userFolders(yield* Environment).home, ".gravity")];
  for (const path of named === undefined ? folders.map((folder) => join(folder, "gravity.yaml")) : [named]) {
    const text = yield* (yield* Files).readText(path);
    if (text !== undefined) return yield* parseSettings(text, path);
  }
  if (named === undefined) return new Map<string, unknown>();
  return yield* new InvalidInput({
    message: `${named} does not exist.`,
    next: "Pass --config the path of a gravity.yaml.",
  });
});

/** Flags beat variables, which beat the file. */
const merged = Effect.fnUntraced(function* (flags: AgentFlags, file: ReadonlyMap<string, unknown>) {
  const variables = yield* Environment;
  const settings: AgentFlags = {};
  for (const key of Object.keys(AGENT_KEYS) as Array<Key>) {
    const given = flags[key] || variables[`GRAVITY_${key.toUpperCase().replaceAll("-", "_")}`] || (file.get(key) ?? "");
    const value = key === "peers" && Array.isArray(given) ? given.join(",") : given;
    if (typeof value !== "string") return yield* invalid(key, "Write it as one string.");
    settings[key] = value.trim() || undefined;
  }
  return settings;
});

const parsePeers = (text = "") =>
  Effect.forEach(
    text.split(",").filter((peer) => peer.trim()),
    (peer) => {
      const id = /^([^=:\s]+)\s*(?:=\s*\S+)?$/.exec(peer.trim())?.[1];
      return id ? Effect.succeed(id) : invalid("peers", 'Write it as "bo, cy" or "bo=host:port, cy=host:port".');
    },
  );

const parseHttp = (address = "127.0.0.1:8080", token?: string): Effect.Effect<HttpSettings, InvalidInput> => {
  const [, host, port] = /^(\[[^\]]+\]|[^:]*):(\d+)$/.exec(address) ?? [];
  if (host === undefined || Number(port) > 65_535) return invalid("http-addr", "Write it as HOST:PORT.");
  if (token || isLoopback(host.toLowerCase())) {
    return Effect.succeed({ host: host.replace(/^\[|\]$/g, ""), port: Number(port), token });
  }
  return new InvalidInput({
    message: `The http-addr ${address} would let other machines spend this panel's keys.`,
    next: `Use 127.0.0.1:${port}, or set GRAVITY_HTTP_TOKEN.`,
  });
};

const numberOf = (text: string | undefined) => (text === undefined ? undefined : Number(text));

export const loadAgentConfig = Effect.fnUntraced(function* (path: string | undefined, flags: AgentFlags) {
  const settings = yield* merged(flags, yield* readSettings(path));
  const provider = settings["llm-provider"]?.toLowerCase();
  if (provider === undefined) return yield* invalid("llm-provider", `Set it to ${AGENT_KEYS["llm-provider"]}.`);
  const logLevel = LOG_LEVELS.get(settings["log-level"]?.toLowerCase() ?? "info");
  if (logLevel === undefined) return yield* invalid("log-level", `Set it to ${AGENT_KEYS["log-level"]}.`);

  const rules = {
    maxRounds: numberOf(settings["max-rounds"]),
    target: numberOf(settings.target),
    timeoutSeconds: numberOf(settings["timeout-seconds"]),
  };
  const notes = REPLACED.filter((key) => settings[key]).map((key) => `${key}: ${AGENT_KEYS[key]}.`);
  if (settings.peers?.includes("="))
    notes.push("peers: The ids count towards the quorum. NATS replaces the addresses.");
  const baseUrl = settings["llm-url"] ?? (provider === "ollama" ? settings["ollama-url"] : undefined);
  return {
    member: { id: settings["agent-id"] ?? "agent-1", provider, model: settings["llm-model"], baseUrl },
    apiKey: settings["api-key"],
    peers: yield* parsePeers(settings.peers),
    panel: settings.panel ?? DEFAULT_PANEL,
    natsUrl: settings["nats-url"],
    http: yield* parseHttp(settings["http-addr"], settings["http-token"]),
    rules: yield* decodeFile(PanelRules, rules, "the agent's settings"),
    logLevel,
    /** Sentences about the settings that NATS replaces. */
    notes,
  };
});

export type AgentConfig = Effect.Success<ReturnType<typeof loadAgentConfig>>;
