import * as Effect from "effect/Effect";
import { baseOf, matches } from "../../analysis/ward/glob.ts";
import { railsOf, SHARDED_STORE, SINGLE_STORE, type Ticket } from "../../analysis/ward/tickets.ts";
import { CONFIG_PATH } from "../../domain/config.ts";
import { matches as matchesAny } from "../../domain/globs.ts";
import { limits } from "../../domain/limits.ts";
import { ancestors } from "../../domain/paths.ts";
import { InvalidInput } from "../../domain/problem.ts";
import { baseConfig, type BranchComparison, filesAt } from "../../observe/git/branch.ts";
import { decodeText } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { readStore, type StoreSource } from "../../project/ward/store.ts";
import { PINNED_COPY, WORKFLOW_PATH } from "../../domain/receipt-paths.ts";
import { permittedMarkers } from "./violations.ts";

const LINK_MODE = "120000";

export const isInStore = (path: string): boolean => path === SINGLE_STORE || path.startsWith(`${SHARDED_STORE}/`);

const committedSource = Effect.fnUntraced(function* (root: string, commit: string) {
  const entries = yield* filesAt(root, commit, [".adlc"]);
  const stored = [...entries].filter(([path]) => isInStore(path));
  const ids = stored.map(([, { id }]) => id);
  const blobs = yield* (yield* Git).blobs(root, ids);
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
    Effect.catchTag(
      "InvalidInput",
      ({ message, next }) => new InvalidInput({ message: `In ${side}, ${message}`, next }),
    ),
  );

const ADLC_CONFIG = ".adlc/config.json";

/** Whoever can change one of these can switch the gate off. */
const TRUST_ROOTS = [
  [ADLC_CONFIG, ".adlc/admin.pub", ".github/workflows/adlc-rails-guard.yml"],
  ["docs/ci/rails-guard.yml", "scripts/rails-guard-ci.mjs"],
  ["CODEOWNERS", ".github/CODEOWNERS", "docs/CODEOWNERS"],
  ["WARD.md", ".agents/WARD.md", ".weave/WARD.md"],
  [CONFIG_PATH, WORKFLOW_PATH, PINNED_COPY],
].flat();

interface Rail {
  readonly glob: string;
  readonly ticket: string;
}

/** Files rails under their fixed folders, so that a path is tried only against those of its own ancestors. */
const railFinder = (tickets: ReadonlyArray<Ticket>) => {
  const byBase = new Map<string, Map<string, Rail>>();
  for (const ticket of tickets) {
    for (const glob of railsOf(ticket)) {
      const base = baseOf(glob, "rail");
      byBase.set(base, (byBase.get(base) ?? new Map<string, Rail>()).set(glob, { glob, ticket: ticket.id }));
    }
  }
  return (path: string): Array<Rail> =>
    ["", ...ancestors(path)]
      .flatMap((base) => [...(byBase.get(base)?.values() ?? [])])
      .filter(({ glob }) => matches(glob, path, "rail"));
};

export interface GuardOptions {
  readonly trustRoots: ReadonlyArray<string>;
  readonly liftTrustRoots: boolean;
  readonly allowedMarkers: ReadonlyArray<string>;
}

/** What the base's tip freezes. The change has no say in it. */
export const frozenBy = Effect.fnUntraced(function* (comparison: BranchComparison, options: GuardOptions) {
  const { root, tip, base } = comparison;
  const store = yield* storeAt(root, tip, base);
  const open = store?.tickets.filter(({ completed }) => completed !== true) ?? [];
  const protectedGlobs = (yield* baseConfig(comparison)).protected ?? [];
  const hasAdlcConfig = (yield* filesAt(root, tip, [ADLC_CONFIG])).size > 0;
  const railCount = new Set([...open.flatMap(railsOf), ...protectedGlobs]).size;
  const freezesAnything = railCount > 0 || hasAdlcConfig;
  const trustRoots = [...(freezesAnything ? TRUST_ROOTS : []), ...options.trustRoots];
  return {
    store,
    railCount,
    freezesAnything,
    usesAdlc: store !== undefined || hasAdlcConfig,
    railsOver: railFinder(open),
    protectedGlobs,
    isTrustRoot: matchesAny(options.liftTrustRoots ? [] : trustRoots),
    permittedMarkers: [...permittedMarkers(open), ...options.allowedMarkers],
  };
});

export type Frozen = Effect.Success<ReturnType<typeof frozenBy>>;
