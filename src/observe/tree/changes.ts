import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { unlessEmpty } from "../../domain/primitives.ts";
import type { Change, ChangeFacts } from "../../domain/verdict.ts";
import { listSessions, sessionKey, type SessionRef } from "../../ledger/layout.ts";
import { readLedger } from "../../ledger/read.ts";
import { Files, orIfUnreadable } from "../../platform/files.ts";
import { attribution, type FileDifference, inDoubt } from "../../policy/attribution.ts";
import { leftByRuns } from "../../policy/by-products.ts";
import { mayStand } from "../../policy/scope.ts";
import { wasWritten } from "../../projections/authorship.ts";
import { namedAs } from "../../projections/footprint.ts";
import type { State } from "../../projections/state.ts";
import type { Task } from "../../projections/task.ts";
import { inspect } from "./content.ts";
import { committedFiles } from "../git/history.ts";
import { type ManifestEntry, loadManifestText, readInStep, sameEntry } from "./manifest.ts";
import { manifestBehind } from "./lock-files.ts";
import { ancestors } from "../../domain/paths.ts";
import { hasGit } from "../git/repository.ts";
import type { Snapshot } from "./snapshot.ts";
import { type BaselineDifference, lessWhatGitBrought } from "./brought.ts";

/** A change, with what the baseline has at its path. */
export interface ChangeSince extends Change {
  readonly before: ManifestEntry | undefined;
}

const folderChangedAt = Effect.fnUntraced(function* (path: string) {
  const files = yield* Files;
  for (const folder of ancestors(path).slice(1)) {
    const stats = yield* files.stat(folder).pipe(orIfUnreadable(undefined));
    if (stats) return stats.ctimeMs;
  }
  return 0;
});

/** A file leaves the snapshot when it is deleted, and also when an ignore rule comes to cover it. */
const unlisted = Effect.fnUntraced(function* (root: string, path: string, before: ManifestEntry) {
  const file = yield* inspect(`${root}/${path}`).pipe(orIfUnreadable(undefined));
  if (file?.content === before.content) return [];
  const changedAt = file?.content === undefined ? yield* folderChangedAt(`${root}/${path}`) : file.stats.ctimeMs;
  const found: Array<BaselineDifference> = [{ path, content: file?.content, changedAt, before }];
  return found;
});

const differences = Effect.fnUntraced(function* (root: string, state: State, task: Task, snapshot: Snapshot) {
  const isLeftByRun = leftByRuns(state, task);
  const found: Array<BaselineDifference> = [];
  const missing = new Map<string, ManifestEntry>();
  const inBaseline = readInStep(yield* loadManifestText(root, task.baseline.tree), (path, entry) =>
    missing.set(path, entry),
  );
  for (const file of snapshot.values()) {
    const { path, content, changedAt } = file;
    const before = inBaseline(path)?.entry;
    if (!sameEntry(before, file) && !isLeftByRun(path, file)) found.push({ path, content, changedAt, before });
  }
  inBaseline();
  // A file that is gone cannot show that it had stopped being a by-product by being committed.
  const cleared = [...missing.keys()].filter((path) => isLeftByRun(path, undefined));
  const { head } = task.baseline;
  const committed = head && cleared.length > 0 ? yield* committedFiles(root, head, cleared) : undefined;
  for (const [path, before] of missing) {
    if (!isLeftByRun(path, undefined) || committed?.has(path)) found.push(...(yield* unlisted(root, path, before)));
  }
  return found;
});

/** Tells the changes that another session in this workspace recorded as its own writes. */
const recordedElsewhere = Effect.fnUntraced(function* (session: SessionRef, since: number) {
  const sessions = yield* listSessions(session.root);
  const others = sessions.filter(({ id, writtenAt }) => id !== sessionKey(session.id) && writtenAt >= since);
  const ledgers = yield* Effect.forEach(others, (other) => Effect.option(readLedger(other)));
  const states = ledgers.flatMap(Option.toArray).map(({ state }) => state);
  return ({ path, content }: FileDifference) => states.some(({ authorship }) => wasWritten(authorship, path, content));
});

const kindOf = ({ before, content }: BaselineDifference): Change["kind"] => {
  if (content === undefined) return "deleted";
  return before === undefined ? "added" : "modified";
};

/** Deletions come last, and each kind is in path order. */
const inListingOrder = (one: BaselineDifference, other: BaselineDifference): number =>
  Number(one.content === undefined) - Number(other.content === undefined) || (one.path < other.path ? -1 : 1);

const indexesWhere = (found: ReadonlyArray<BaselineDifference>, holds: (each: BaselineDifference) => boolean) =>
  unlessEmpty(found.flatMap((each, index) => (holds(each) ? [index] : [])));

/** How the files differ from the task's baseline, with the facts that tell whose change each is. */
export const changesSince = Effect.fnUntraced(function* (
  session: SessionRef,
  state: State,
  task: Task,
  snapshot: Snapshot,
) {
  const { root } = session;
  const all = yield* differences(root, state, task, snapshot);
  const found = (yield* lessWhatGitBrought(root, state, task, all)).toSorted(inListingOrder);
  const { since } = task;
  const elsewhere = found.some(inDoubt(state, task)) ? yield* recordedElsewhere(session, since) : undefined;
  const facts: ChangeFacts = {
    since,
    changedAfter: found.map(({ changedAt }) => Math.floor(changedAt - since)),
    fromGit: indexesWhere(found, ({ fromGit }) => fromGit === true),
    writtenElsewhere: elsewhere && indexesWhere(found, elsewhere),
    withoutGit: !(yield* hasGit(root)) || undefined,
  };

  const [whose, isInScope] = [attribution(state, task, facts), mayStand(task, state.footprint)];
  const changes = found.map((difference, index): ChangeSince => {
    const { path, content, before } = difference;
    return {
      path,
      kind: kindOf(difference),
      content,
      by: whose(difference, index),
      conflicted: snapshot.get(path)?.conflicted || namedAs(state.footprint, path)?.conflicted || undefined,
      follows: manifestBehind(path, snapshot, isInScope),
      before,
    };
  });
  return { changes, facts };
});
