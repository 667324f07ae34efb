import * as Effect from "effect/Effect";
import { basename, join, resolve } from "node:path";
import { stringify } from "yaml";
import { discoverValidators } from "../../discovery/discover.ts";
import { InvalidInput, Refusal } from "../../domain/problem.ts";
import { Files } from "../../platform/files.ts";
import { Git } from "../../platform/git.ts";
import { decodeFile } from "../../platform/json.ts";
import { openFixture } from "../tasks/fixture.ts";
import { parseChanges } from "../tasks/store.ts";
import { TaskFile } from "../tasks/task.ts";
import { confirm } from "./confirm.ts";
import { type Draft, draftOf, type HarvestSource } from "./draft.ts";

// A harvest only reads the source repository: its tests run in copies.

/** A task file is made to be shared, and a remote's URL may hold a token. */
const withoutCredentials = (url: string) => url.replace(/(?<=^[\w+]+:\/\/)[^/]*@/, "").replace(/\?.*/, "");

const locateRepository = Effect.fnUntraced(function* (path: string) {
  const git = yield* Git;
  const isFolder = (yield* (yield* Files).stat(path))?.isDirectory();
  const gitFolder = isFolder ? yield* git.answer(path, ["rev-parse", "--absolute-git-dir"]) : undefined;
  if (gitFolder === undefined) {
    return yield* new InvalidInput({
      message: `${path} is not a git repository.`,
      next: "Give --repo a clone's folder.",
    });
  }
  const root = (yield* git.answer(path, ["rev-parse", "--show-toplevel"])) || gitFolder;
  const remote = yield* git.answer(root, ["config", "--get", "remote.origin.url"]);
  return { root, origin: remote ? withoutCredentials(remote) : root };
});

/** The commits that have exactly one parent, newest first. */
const commitIds = Effect.fnUntraced(function* (root: string, range: string) {
  const args = ["rev-list", "--min-parents=1", "--max-parents=1", "--end-of-options", range, "--"];
  return (yield* (yield* Git).output(root, args)).toString().split("\n").slice(0, -1);
});

const readCommit = Effect.fnUntraced(function* (root: string, id: string) {
  const args = ["diff-tree", "-r", "-z", "--always", "--name-status", "--no-renames", "--format=%P%n%cI%n%B", id];
  const output = (yield* (yield* Git).output(root, args)).toString();
  const headerEnd = output.indexOf("\0");
  const [parent = "", date = "", ...message] = output.slice(0, headerEnd).split("\n");
  return { id, parent, date, message: message.join("\n"), changes: parseChanges(output.slice(headerEnd)) };
});

interface HarvestRequest extends Pick<HarvestSource, "setup" | "timeoutSeconds"> {
  readonly repo: string;
  readonly out: string;
  readonly range: string;
  /** How many tasks to end with. */
  readonly limit: number | undefined;
  readonly test: HarvestSource["test"] | undefined;
}

/** What became of a commit that changes both tests and source. */
export interface HarvestNote {
  readonly commit: string;
  readonly subject: string;
  /** The task's file, if it was kept. */
  readonly file?: string;
  readonly note: string;
}

const discoverTest = Effect.fnUntraced(function* (root: string) {
  const suite = (yield* discoverValidators(root)).find(({ required, cwd }) => required && cwd === undefined);
  if (suite !== undefined) return suite.command;
  return yield* new Refusal({ message: `No test command was found in ${root}.`, next: "Name one with --test." });
});

/** Writes the task if one of the commit's tests is a witness of its change. */
const tryDraft = Effect.fnUntraced(function* (draft: Draft, id: string, file: string) {
  yield* decodeFile(TaskFile, draft.task, id);
  const { task, note } = yield* confirm(draft, yield* openFixture({ ...draft.task, id, file }));
  if (task === undefined) return { note };
  yield* (yield* Files).write(file, stringify(task, { aliasDuplicateObjects: false, lineWidth: 0 }));
  return { file, note };
}, Effect.scoped);

export const harvest = Effect.fnUntraced(function* (
  request: HarvestRequest,
  onFinding: (finding: HarvestNote) => Effect.Effect<void>,
) {
  const files = yield* Files;
  const { root, origin } = yield* locateRepository(resolve(request.repo));
  const ids = yield* commitIds(root, request.range);
  const source: HarvestSource = { ...request, url: root, origin, test: request.test ?? (yield* discoverTest(root)) };
  const findings: Array<HarvestNote> = [];

  for (const id of ids) {
    if (findings.filter(({ file }) => file !== undefined).length === request.limit) break;
    const draft = draftOf(yield* readCommit(root, id), source);
    if (draft === undefined) continue;
    const name = `${basename(root).replace(/^\.+/, "")}-${id.slice(0, 10)}`;
    const file = join(resolve(request.out), `${name}.yaml`);
    // A task's prompt is there to be edited, so a second harvest leaves it alone.
    const outcome = (yield* files.stat(file))
      ? { file, note: "It was harvested before." }
      : yield* Effect.catch(tryDraft(draft, name, file), ({ message }) => Effect.succeed({ note: message }));
    const finding = { commit: id, subject: draft.task.prompt.split("\n")[0] ?? "", ...outcome };
    findings.push(finding);
    yield* onFinding(finding);
  }
  return { commits: ids.length, findings };
});
