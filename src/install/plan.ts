import * as Effect from "effect/Effect";
import { isUtf8 } from "node:buffer";
import { rmdirSync } from "node:fs";
import { limits } from "../domain/limits.ts";
import { InvalidInput } from "../domain/problem.ts";
import { holdsNothing, type ManagedFile, type Part } from "../managed-files/managed-file.ts";
import { attempt, decodeText, Files, linkStatOf, realPath } from "../platform/files.ts";
import { ancestors } from "../domain/paths.ts";

/** What `init`, `uninstall` or `doctor` found for one file. `skip` is a file of the person's under one of our names. */
export interface PlannedChange {
  readonly path: string;
  readonly part: Part;
  readonly action: "create" | "update" | "remove" | "keep" | "skip";
  readonly before: Buffer | undefined;
  readonly after: Buffer | undefined;
}

export const isPending = ({ action }: PlannedChange): boolean => action !== "keep" && action !== "skip";

type Goal = "withOurs" | "withoutOurs";

/** A file's text with plain line ends, and the way back to bytes. Hosts read only UTF-8, so that is what we write. */
const openText = ({ binary, lineEnd: forNewFile = "\n" }: ManagedFile, bytes: Buffer) => {
  if (binary) return { text: bytes.toString("latin1"), encode: (text: string) => Buffer.from(text, "latin1") };
  // Unlike `decodeText`, `toString` keeps a byte order mark.
  const saved = isUtf8(bytes) ? bytes.toString() : decodeText(bytes);
  const own = saved.includes("\r\n") && !/(?<!\r)\n/.test(saved) ? "\r\n" : "\n";
  const lineEnd = saved === "" ? forNewFile : own;
  return {
    text: saved.replaceAll(lineEnd, "\n"),
    encode: (text: string) => Buffer.from(text.replaceAll("\n", lineEnd)),
  };
};

const planFile = Effect.fnUntraced(function* (file: ManagedFile, goal: Goal) {
  const { path, part } = file;
  const before = yield* (yield* Files).readBytes(path, file.mostBytes ?? limits.settingsBytes);
  const change = (action: PlannedChange["action"], after?: Buffer) => ({ path, part, action, before, after });

  const { text, encode } = openText(file, before ?? Buffer.of());
  if (file.isTheirs?.(text)) return change(goal === "withOurs" ? "skip" : "keep");
  const rewritten = yield* file[goal](text);
  if (rewritten === text) return change("keep");
  if (before === undefined) return change("create", encode(rewritten));
  if (!isUtf8(before) && rewritten.includes("\uFFFD")) {
    const message = `${path} is not UTF-8 text, so writing it would lose characters.`;
    return yield* new InvalidInput({ message, next: "Save it as UTF-8, then try again." });
  }
  const isLink = yield* attempt("inspect", path, () => linkStatOf(path)?.isSymbolicLink());
  return holdsNothing(rewritten) && !isLink ? change("remove") : change("update", encode(rewritten));
});

/** Reads everything and writes nothing, so one file that cannot be merged stops the whole change. */
export const planFiles = Effect.fnUntraced(function* (managed: ReadonlyArray<ManagedFile>, goal: Goal) {
  // Hosts share files, by name or through links such as CLAUDE.md → AGENTS.md. The first claim stands, but a file is
  // removed by its own name.
  const claims = new Map<string, ManagedFile>();
  for (const file of managed) {
    const real = yield* realPath(file.path);
    if (!claims.has(real) || (real === file.path && goal === "withoutOurs")) claims.set(real, file);
  }
  return yield* Effect.forEach([...claims.values()], (file) => planFile(file, goal));
});

const removeEmptyFolders = Effect.fnUntraced(function* (path: string, kept: ReadonlyArray<string>) {
  const files = yield* Files;
  for (const folder of ancestors(path).slice(1)) {
    const isEmpty = (yield* files.list(folder))?.length === 0;
    if (kept.includes(folder) || !isEmpty || !linkStatOf(folder)?.isDirectory()) return;
    yield* attempt("remove", folder, () => rmdirSync(folder));
  }
});

/**
 * Each write is atomic, and if one fails the earlier ones are undone. Folders left empty go too, up to the `kept` ones.
 */
export const applyChanges = Effect.fnUntraced(function* (
  changes: ReadonlyArray<PlannedChange>,
  kept: ReadonlyArray<string>,
) {
  const files = yield* Files;
  const put = Effect.fnUntraced(function* (path: string, content: Buffer | undefined) {
    if (content === undefined) return yield* Effect.andThen(files.remove(path), removeEmptyFolders(path, kept));
    yield* files.write(yield* files.realPath(path), content);
  });

  const done: Array<PlannedChange> = [];
  const undo = Effect.suspend(() =>
    Effect.forEach(done.reverse(), (change) => Effect.ignore(put(change.path, change.before))),
  );
  for (const change of changes.filter(isPending)) {
    yield* put(change.path, change.after).pipe(Effect.tapError(() => undo));
    done.push(change);
  }
}, Effect.uninterruptible);
