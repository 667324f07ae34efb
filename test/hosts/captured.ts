import * as Effect from "effect/Effect";
import { readFileSync } from "node:fs";
import { adapters } from "../../src/hosts/registry.ts";
import { Environment } from "../../src/platform/environment.ts";
import { runSync } from "../support/platform.ts";

/** A host's recorded payloads. */
export const captured = (host: string) =>
  readFileSync(new URL(`../fixtures/payloads/${host}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export const adapterOf = (host: string) => adapters.find(({ id }) => id === host);

export const decoding = (host: string, event: string, payload: unknown, variables = {}) =>
  Effect.provideService(adapterOf(host).decode(event, payload), Environment, variables);

/** Decodes a recorded payload by name, with some of its fields changed. */
export const recorded =
  (host: string) =>
  (name: string, changes: object = {}, variables = {}) => {
    const { event, payload } = captured(host).find((line) => line.name === name);
    return runSync(decoding(host, event, { ...payload, ...changes }, variables));
  };
