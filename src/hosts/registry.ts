import * as Effect from "effect/Effect";
import { InvalidInput, type Problem } from "../domain/problem.ts";
import type { HostAdapter } from "./adapter.ts";
import { antigravity } from "./antigravity/adapter.ts";
import { claudeCode } from "./claude-code/adapter.ts";
import { codex } from "./codex/adapter.ts";
import { opencode } from "./opencode/adapter.ts";

/** Every hook loads this list, so an adapter imports nothing that a hook does not need. */
export const adapters: readonly [HostAdapter, ...Array<HostAdapter>] = [antigravity, opencode, claudeCode, codex];

export const adapterFor = (id: string): Effect.Effect<HostAdapter, Problem> => {
  const adapter = adapters.find((known) => known.id === id);
  if (adapter !== undefined) return Effect.succeed(adapter);
  const known = adapters.map((each) => each.id).join(", ");
  return Effect.fail(new InvalidInput({ message: `There is no host called "${id}".`, next: `Use one of: ${known}.` }));
};
