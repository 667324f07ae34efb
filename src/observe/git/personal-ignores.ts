// The ignore rules that are in no snapshot: the person's global file, and the repository's `info/exclude`.
import * as Effect from "effect/Effect";
import { sha256 } from "../../domain/digest.ts";
import { ensureGravitasFolder, gravitasFolder, PRIVATE_FILE } from "../../ledger/layout.ts";
import { Environment, userFolders } from "../../platform/environment.ts";
import { Files, orIfUnreadable, textAt } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { isReport } from "../../analysis/file-names.ts";
import { absolutePath } from "../../domain/paths.ts";
import { excludeFile, hasGit } from "./repository.ts";

/** A sandbox cannot see the person's HOME, and must list the same files as the hooks. So both go by this copy. */
export const personalRulesPath = (root: string) => `${gravitasFolder(root)}/personal-ignore`;

/** Where this process's git would look for the global file. */
const globalFile = Effect.fnUntraced(function* (root: string) {
  const variables = yield* Environment;
  const { home } = userFolders(variables);
  const setting = (yield* Git).answer(root, ["config", "--path", "core.excludesFile"]);
  const named = yield* Effect.catchTag(setting, "GitError", () => Effect.undefined);
  return absolutePath(named ?? `${variables.XDG_CONFIG_HOME || "~/.config"}/git/ignore`, root, home);
});

const textOrNone = (path: string) =>
  Effect.flatMap(Files, (files) => files.readText(path)).pipe(orIfUnreadable(undefined));

/** Brings the copy up to date. A process that may be in a sandbox never takes a missing file for an empty one. */
export const copyPersonalRules = Effect.fnUntraced(function* (root: string, by: "person" | "maybe-sandboxed") {
  const rules = yield* textOrNone(yield* globalFile(root));
  const copied = yield* textOrNone(personalRulesPath(root));
  const mayBeHidden = rules === undefined && copied !== undefined && by === "maybe-sandboxed";
  if (mayBeHidden || copied === (rules ?? "")) return;
  yield* ensureGravitasFolder(root);
  yield* (yield* Files).write(personalRulesPath(root), rules ?? "", { mode: PRIVATE_FILE, fsync: false });
});

const REPORT_NOTE = "\n# A test report, which Gravitas keeps out of commits\n";
const EXCLUDED_REPORT = new RegExp(`${REPORT_NOTE}/(.*)\n`, "g");

/** A digest of all these rules, for a baseline. A report that `seal` has since excluded hides nothing. */
export const privateRulesDigest = Effect.fnUntraced(function* (root: string) {
  const texts = yield* Effect.forEach([yield* excludeFile(root), personalRulesPath(root)], textOrNone);
  return sha256(texts.join("").replace(EXCLUDED_REPORT, (lines, path: string) => (isReport(path) ? "" : lines)));
});

/** The files that these rules come from, each with the time of its last change. */
export const privateRuleFiles = Effect.fnUntraced(function* (root: string) {
  const files = yield* Files;
  const named: ReadonlyArray<[string, string]> = [
    [".git/info/exclude", yield* excludeFile(root)],
    ["git's global ignore file", yield* globalFile(root)],
    [".gravitas/personal-ignore", personalRulesPath(root)],
  ];
  return yield* Effect.forEach(named, ([name, path]) =>
    files.stat(path).pipe(
      orIfUnreadable(undefined),
      Effect.map((stats) => ({ name, changedAt: stats?.ctimeMs ?? 0 })),
    ),
  );
});

/** Keeps test reports out of `git add -A`, in this clone only. A sandbox may forbid that. */
export const excludeReports = Effect.fnUntraced(
  function* (root: string, reports: ReadonlyArray<string>, { areGlobs = false } = {}) {
    if (reports.length === 0 || !(yield* hasGit(root))) return;
    const [files, path] = [yield* Files, yield* excludeFile(root)];
    const text = yield* textAt(path);
    const lines = reports.map((report) => `/${areGlobs ? report : report.replace(/[*?[\\]/g, "\\$&")}`);
    const missing = lines.filter((line) => !text.split(/\r?\n/).includes(line));
    if (missing.length > 0) yield* files.write(path, text + missing.map((line) => `${REPORT_NOTE}${line}\n`).join(""));
  },
  (excluding) => Effect.ignore(excluding),
);
