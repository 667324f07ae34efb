import * as Context from "effect/Context";
import * as Effect from "effect/Effect";

/** What a process remembers from one hook to the next. It only saves work, and a new one starts empty. */
export class Caches extends Context.Service<Caches, Map<symbol, unknown>>()("gravitas/Caches") {}

export interface Cache<Value> {
  readonly get: (key: string) => Value | undefined;
  /** When the cache is full, the entry that was set longest ago gives way. */
  readonly set: (key: string, value: Value) => void;
  readonly delete: (key: string) => void;
}

const emptyCache = <Value>(capacity: number): Cache<Value> => {
  const entries = new Map<string, Value>();
  return {
    get: (key) => entries.get(key),
    set: (key, value) => {
      entries.delete(key);
      entries.set(key, value);
      const [oldest] = entries.keys();
      if (entries.size > capacity && oldest !== undefined) entries.delete(oldest);
    },
    delete: (key) => void entries.delete(key),
  };
};

/** Declares one of the service's caches. */
export const cacheOf = <Value>(capacity: number): Effect.Effect<Cache<Value>, never, Caches> => {
  const name = Symbol();
  return Effect.map(Caches, (caches) => {
    if (!caches.has(name)) caches.set(name, emptyCache(capacity));
    return caches.get(name) as Cache<Value>;
  });
};
