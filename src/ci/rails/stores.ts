import * as Effect from "effect/Effect";
import { limits } from "../../domain/limits.ts";
import { InvalidInput } from "../../domain/problem.ts";
import { decodeText } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { canonicalJson, SHARDED_STORE, SINGLE_STORE, type Ticket } from "../../analysis/ward/tickets.ts";
import { ancestors } from "../../domain/paths.ts";
import { readStore, type Store, type StoreSource } from "../../project/ward/store.ts";
import { filesAt } from "../../observe/git/branch.ts";
import type { Violation } from "./violation.ts";

const LINK_MODE = "120000";

export const isInStore = (path: string): boolean => path === SINGLE_STORE || path.startsWith(`${SHARDED_STORE}/`);

const committedSource = Effect.fnUntraced(function* (root: string, commit: string) {
  const entries = yield* filesAt(root, commit, [".adlc"]);
  const stored = [...entries].filter(([path]) => isInStore(path));
  const blobs = yield* (yield* Git).blobs(
    root,
    stored.map(([, { id }]) => id),
  );
  const contents = new Map(stored.map(([path], index) => [path, blobs[index]]));
  const folders = new Set([...entries.keys()].flatMap((path) => ancestors(path).slice(1)));
  const kindOf = (path: string) => {
    if (entries.has(path)) return entries.get(path)?.mode === LINK_MODE ? "link" : "file";
    return folders.has(path) ? "folder" : undefined;
  };
  return {
    kindOf: (path) => Effect.succeed(kindOf(path)),
    list: (folder) =>
      Effect.succeed(
        [...entries.keys()]
          .filter((path) => path.startsWith(`${folder}/`))
          .map((path) => path.slice(folder.length + 1)),
      ),
    read: (path) => {
      const bytes = contents.get(path);
      if (bytes && bytes.length <= limits.settingsBytes) return Effect.succeed(decodeText(bytes));
      return new InvalidInput({
        message: `${path} is unreadable, or over the limit of 4 MiB.`,
        next: "Make it smaller.",
      });
    },
  } satisfies StoreSource;
});

/** The ticket store of a commit or of the index. `side` is what an error calls it. */
export const storeAt = (root: string, commit: string, side: string) =>
  Effect.flatMap(committedSource(root, commit), (source) => readStore(source)).pipe(
    Effect.mapError(({ message, next }) => new InvalidInput({ message: `In ${side}, ${message}`, next })),
  );

const byId = (store: Store | undefined) => new Map(store?.tickets.map((ticket) => [ticket.id, ticket]));

const same = (one: unknown, other: unknown) => canonicalJson(one) === canonicalJson(other);

const isCompletion = (before: Ticket, after: Ticket | undefined) =>
  !before.rails?.length && same({ ...before, completed: true }, after);

interface Stores {
  readonly tip: Store | undefined;
  readonly fork: Store | undefined;
  readonly changed: Store | undefined;
}

/** Compares by meaning. What the base itself has done since the fork is not the change's doing. */
export const storeViolations = ({ tip, fork, changed }: Stores, changesMore: boolean): Array<Violation> => {
  if (fork === undefined || tip === undefined) return [];
  const violation = (message: string): Violation => ({ type: "ticket-store", file: fork.path, message });
  if (changed === undefined) return [violation("The ticket store was removed.")];

  const [atTip, now] = [byId(tip), byId(changed)];
  const violations = fork.tickets.flatMap((before) => {
    const after = now.get(before.id);
    if (same(before, after) || same(atTip.get(before.id), after) || isCompletion(before, after)) return [];
    return [violation(`Ticket ${before.id} of the base was ${after ? "altered" : "removed"}.`)];
  });
  const isMigration = fork.path === SINGLE_STORE && !changesMore && now.size === fork.tickets.length;
  if (changed.path === fork.path || isMigration) return violations;
  return [...violations, violation("The store may change form only from one file to shards, in a change of its own.")];
};
