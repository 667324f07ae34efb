import * as Effect from "effect/Effect";
import { isTestFile } from "../analysis/weakening/test-files.ts";
import { findMentions } from "../discovery/mentions.ts";
import type { Plan } from "../domain/contract.ts";
import { hasGit } from "../observe/git/repository.ts";
import { listFiles } from "../observe/tree/listing.ts";
import { Files, orIfUnreadable } from "../platform/files.ts";
import { Git } from "../platform/git.ts";
import type { Link, Related, SubjectFile } from "./ranking.ts";
import { historyLinks, mentionLinks, namesakeLinks, rank, searchWords, surroundingLinks } from "./ranking.ts";

const RECENT_COMMITS = 200;
const MOST_SECOND_HOPS = 20;

const readTarget = Effect.fnUntraced(function* (root: string, path: string) {
  // A deleted or huge file still has a name that others import it by.
  const content = yield* (yield* Files).readText(`${root}/${path}`).pipe(orIfUnreadable(undefined));
  return { path, content: content ?? "" } satisfies SubjectFile;
});

/** One search finds every user of every target, so there is no index to build or keep fresh. */
const mentionsOf = Effect.fnUntraced(function* (root: string, targets: ReadonlyArray<SubjectFile>) {
  const words = [...new Set(targets.flatMap(searchWords))].filter((word) => /^.+$/.test(word));
  if (words.length === 0) return [];
  const reach = (yield* hasGit(root)) ? ["--untracked"] : ["--no-index", "--", ":!*node_modules/*", ":!.venv"];
  return yield* findMentions(root, words, ["-w", ...reach]);
});

/** The files of each recent commit. Without git or commits there are none. */
const recentCommits = Effect.fnUntraced(function* (root: string) {
  const log = ["-c", "log.showRoot=false", "log", `-${RECENT_COMMITS}`, "--no-merges"];
  const onlyNames = ["--format=%x00", "--name-only", "--no-renames", "--no-show-signature"];
  const text = yield* (yield* Git).answer(root, [...log, ...onlyNames]);
  return (text ?? "").split("\0").map((commit) => commit.trim().split("\n"));
});

const secondHop = Effect.fnUntraced(function* (
  root: string,
  first: ReadonlyArray<Related>,
  files: ReadonlyArray<string>,
) {
  const importers = first.filter(({ path, reasons }) => reasons.includes("imports-target") && !isTestFile(path));
  // With no content, only imports of them are looked for.
  const targets = importers.slice(0, MOST_SECOND_HOPS).map(({ path }): SubjectFile => ({ path, content: "" }));
  const mentions = yield* mentionsOf(root, targets);
  return targets
    .flatMap((target) => [...mentionLinks(target, mentions), ...namesakeLinks(target, files)])
    .map(([path]): Link => [path, "second-hop"]);
});

/**
 * The files related to `paths`, best first. `target` gives their tests and users; `dependency` adds what they import,
 * what changes with them and what lies around them; `subsystem` adds their users' users and tests.
 */
export const relatedFiles = Effect.fnUntraced(function* (
  root: string,
  paths: ReadonlyArray<string>,
  depth: Plan["context_depth"],
) {
  const targets = yield* Effect.forEach(paths, (path) => readTarget(root, path));
  const [mentions, listed, commits] = yield* Effect.all(
    [mentionsOf(root, targets), listFiles(root), depth === "target" ? Effect.succeed([]) : recentCommits(root)],
    { concurrency: "unbounded" },
  );
  const files = listed.map(({ path }) => path);
  const links = targets.flatMap((target) => [
    ...mentionLinks(target, mentions),
    ...namesakeLinks(target, files),
    ...(depth === "target" ? [] : [...surroundingLinks(target, files), ...historyLinks(target, commits)]),
  ]);
  const further = depth === "subsystem" ? yield* secondHop(root, rank(links), files) : [];

  const candidates = new Set(files);
  for (const path of paths) candidates.delete(path);
  return rank([...links, ...further].filter(([path]) => candidates.has(path)));
});
