// Compares the files that an actor knows before and after a command that is apt to rewrite them.
import * as Effect from "effect/Effect";
import { runsCommitHooks, runsFormatter } from "../../analysis/shell/rewriters.ts";
import type { CallFacts, Watch } from "../../domain/call.ts";
import type { Classification } from "../../domain/classification.ts";
import { isOutside } from "../../domain/globs.ts";
import { absolutePath } from "../../domain/paths.ts";
import { exists, orIfUnreadable } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { likelyLineageOf, startsFromNothing, wasWritten } from "../../projections/authorship.ts";
import { isOwnTempFile } from "../../projections/own-places.ts";
import { expectedBy } from "../../projections/read-set.ts";
import type { State } from "../../projections/state.ts";
import { inspect } from "../tree/content.ts";
import type { CallSite } from "./site.ts";

type Watched = Pick<CallFacts, "actor" | "accesses" | "targets">;

/** More would swell the ledger, so the command goes unwatched. */
const MOST_DRIFTED = 100;

const contentAt = ({ root, home }: CallSite, path: string) =>
  inspect(absolutePath(path, root, home)).pipe(
    Effect.map(({ content }) => content),
    orIfUnreadable(undefined),
  );

const runsOwnScript = Effect.fnUntraced(function* (site: CallSite, state: State, { accesses, targets }: Watched) {
  for (const { path } of accesses.filter(({ op }) => op === "execute")) {
    const isWrittenNow = targets.some((target) => target.path === path && target.how === "replace");
    if (isWrittenNow || isOwnTempFile(state.ownPlaces, path)) return true;
    if (
      !isOutside(path) &&
      startsFromNothing(likelyLineageOf(state.authorship, { path, content: yield* contentAt(site, path) }))
    )
      return true;
  }
  return false;
});

const rewriterIn = Effect.fnUntraced(function* (site: CallSite, state: State, call: Watched, command: Classification) {
  if (command.hasInlineCode || (yield* runsOwnScript(site, state, call))) return "own-code" as const;
  if (command.segments.some(runsFormatter)) return "formatter" as const;
  return command.segments.some(runsCommitHooks) ? ("commit" as const) : undefined;
});

/** The files of the workspace that an actor knows, each with what it should hold and what it does. */
const knownFiles = (site: CallSite, state: State, actor: string) =>
  Effect.forEach(
    [...expectedBy(state.readSet, actor)].filter(([path]) => !isOutside(path)),
    ([path, expected]) => Effect.map(contentAt(site, path), (content) => ({ path, expected, content })),
  );

/** `contents` are those of all the known files. */
export const beginWatch = Effect.fnUntraced(function* (
  site: CallSite,
  state: State,
  call: Watched,
  command: Classification,
) {
  const runs = yield* rewriterIn(site, state, call, command);
  if (runs === undefined) return undefined;
  const files = yield* knownFiles(site, state, call.actor);
  const drifted = files
    .filter(({ expected, content }) => content !== undefined && content !== expected)
    .map(({ path, content }) => ({ path, content }));
  if (drifted.length > MOST_DRIFTED) return undefined;
  const watch: Watch = { runs, drifted };
  return { watch, contents: files.map(({ content }) => content) };
});

const hasPreCommitHook = Effect.fnUntraced(
  function* ({ root, home }: CallSite) {
    const hook = yield* (yield* Git).answer(root, ["rev-parse", "--git-path", "hooks/pre-commit"]);
    return hook !== undefined && (yield* exists(absolutePath(hook, root, home)));
  },
  Effect.catchTag(["FileError", "GitError"], () => Effect.succeed(false)),
);

/** The known files that changed while the call ran, and that neither it nor a call beside it named. */
export const rewrittenDuring = Effect.fnUntraced(function* (site: CallSite, state: State, call: Watched, watch: Watch) {
  const drifted = new Map(watch.drifted.map(({ path, content }) => [path, content]));
  const named = new Set(call.targets.map(({ path }) => path));
  const rewritten = (yield* knownFiles(site, state, call.actor)).flatMap(({ path, expected, content }) => {
    const before = drifted.get(path) ?? expected;
    if (content === undefined || content === before || named.has(path)) return [];
    return wasWritten(state.authorship, path, content) ? [] : [{ path, before, content }];
  });
  if (rewritten.length === 0 || watch.runs !== "commit") return rewritten;
  return (yield* hasPreCommitHook(site)) ? rewritten : [];
});
