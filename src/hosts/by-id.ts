import * as Effect from "effect/Effect";
import type { HostId } from "../domain/hook-settings.ts";
import { InvalidInput } from "../domain/problem.ts";
import type { HostAdapter } from "./adapter.ts";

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

/** Loading an adapter builds its Schemas, which a hook should pay for only its own host. */
const LOADERS: Record<HostId, () => Promise<HostAdapter>> = {
  antigravity: async () => (await import("./antigravity/adapter.ts")).antigravity,
  opencode: async () => (await import("./opencode/adapter.ts")).opencode,
  "claude-code": async () => (await import("./claude-code/adapter.ts")).claudeCode,
  codex: async () => (await import("./codex/adapter.ts")).codex,
};

export const adapterFor = (id: string) =>
  Effect.flatMap(
    forHost(id, Object.entries(LOADERS), ([host]) => host),
    ([, load]) => Effect.promise(load),
  );
