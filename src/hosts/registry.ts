import * as Effect from "effect/Effect";
import { InvalidInput } from "../domain/problem.ts";
import type { HostAdapter } from "./adapter.ts";
import { antigravity } from "./antigravity/adapter.ts";
import { claudeCode } from "./claude-code/adapter.ts";
import { codex } from "./codex/adapter.ts";
import { opencode } from "./opencode/adapter.ts";

/** Every hook loads this list, so an adapter imports nothing that a hook does not need. */
export const adapters: readonly [HostAdapter, ...Array<HostAdapter>] = [antigravity, opencode, claudeCode, codex];

/** The item that belongs to the host which someone named. */
export const forHost = <A>(
  id: string,
  items: ReadonlyArray<A>,
  idOf: (item: A) => string,
): Effect.Effect<A, InvalidInput> => {
  const item = items.find((each) => idOf(each) === id);
  if (item !== undefined) return Effect.succeed(item);
  const next = `Use one of: ${items.map(idOf).join(", ")}.`;
  return Effect.fail(new InvalidInput({ message: `There is no host called "${id}".`, next }));
};

export const adapterFor = (id: string) => forHost(id, adapters, (adapter) => adapter.id);
