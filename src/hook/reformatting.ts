// Notices what a format-on-edit hook made of the session's latest writes.
import * as Effect from "effect/Effect";
import type { Stats } from "node:fs";
import { wordingOf } from "../analysis/wording.ts";
import type { DraftOf } from "../domain/event.ts";
import { absolutePath } from "../domain/paths.ts";
import type { CallSite } from "../observe/call/site.ts";
import { inspect } from "../observe/tree/content.ts";
import { Files, orIfUnreadable } from "../platform/files.ts";
import type { FreshWrite } from "../projections/fresh-writes.ts";
import { anticipate, type State } from "../projections/state.ts";
import type { SessionHook } from "./session-hook.ts";

/** A larger file would slow every edit of it, and is read again if a formatter changes it. */
const MOST_BYTES = 512 * 1024;

export const wordingAt = Effect.fnUntraced(function* (
  { root, home }: CallSite,
  path: string,
  stats: Stats | undefined,
) {
  if (!stats?.isFile() || stats.size > MOST_BYTES) return undefined;
  const text = yield* (yield* Files).readText(absolutePath(path, root, home)).pipe(orIfUnreadable(undefined));
  return text === undefined ? undefined : wordingOf(text);
});

const reformattingOf = Effect.fnUntraced(function* (site: CallSite, write: FreshWrite) {
  const { actor, path, content: before, wording, until } = write;
  const { stats, content } = yield* inspect(absolutePath(path, site.root, site.home));
  if (content === undefined || content === before || stats.ctimeMs > until) return undefined;
  if ((yield* wordingAt(site, path, stats)) !== wording) return undefined;
  const draft: DraftOf<"FileRewritten"> = { type: "FileRewritten", actor, path, before, content, cause: "layout" };
  return draft;
}, orIfUnreadable(undefined));

/** The hook as it stands once the ledger has learnt of any reformatting. */
export const withReformatting = Effect.fnUntraced(function* (inSession: SessionHook) {
  const { site, state, prelude } = inSession;
  const seen = yield* Effect.forEach(state.freshWrites, (write) => reformattingOf(site, write));
  const drafts = seen.filter((draft) => draft !== undefined);
  if (drafts.length === 0) return inSession;

  // A hook beside this one may record them first.
  const stillNew = ({ freshWrites }: State) =>
    drafts.filter(({ path, before }) => freshWrites.some((write) => write.path === path && write.content === before));
  const informed: SessionHook = {
    ...inSession,
    state: anticipate(state, drafts, new Date().toISOString()),
    prelude: (newest) => [...prelude(newest), ...stillNew(newest)],
  };
  return informed;
});
