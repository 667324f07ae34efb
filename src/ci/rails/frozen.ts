import * as Effect from "effect/Effect";
import { CONFIG_PATH } from "../../domain/config.ts";
import { matches as matchesAny } from "../../domain/globs.ts";
import { baseOf, matches } from "../../analysis/ward/glob.ts";
import { railsOf, type Ticket } from "../../analysis/ward/tickets.ts";
import { ancestors } from "../../domain/paths.ts";
import { baseConfig, type BranchComparison, filesAt } from "../../observe/git/branch.ts";
import { PINNED_COPY, WORKFLOW_PATH } from "../../receipts/layout.ts";
import { storeAt } from "./stores.ts";
import { permittedMarkers } from "./suppressions.ts";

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
  const anything = railCount > 0 || hasAdlcConfig;
  const trustRoots = [...(anything ? TRUST_ROOTS : []), ...options.trustRoots];
  return {
    store,
    railCount,
    anything,
    usesAdlc: store !== undefined || hasAdlcConfig,
    railsOver: railFinder(open),
    protectedGlobs,
    isTrustRoot: matchesAny(options.liftTrustRoots ? [] : trustRoots),
    permittedMarkers: [...permittedMarkers(open), ...options.allowedMarkers],
  };
});

export type Frozen = Effect.Success<ReturnType<typeof frozenBy>>;
