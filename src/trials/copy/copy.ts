import * as Effect from "effect/Effect";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import type { ValidatorConfig } from "../../domain/config.ts";
import { Environment } from "../../platform/environment.ts";
import { attempt, Files, linkStatOf, textAt } from "../../platform/files.ts";
import { nameOf, onDisk } from "../../platform/names.ts";
import { removeFolder, scratchFolder } from "../../platform/scratch.ts";
import { type RunOptions, runValidator } from "../../validators/run.ts";
import type { ManifestEntry } from "../../observe/tree/manifest.ts";
import type { Snapshot } from "../../observe/tree/snapshot.ts";
import { foldersAbove } from "./above.ts";
import { mayNameTheTree, relocated } from "./fill.ts";
import { holdsMoreThan } from "./items.ts";
import { takeKeptPlace } from "./kept.ts";
import { type CopyPlace, mirrorOf } from "./mirror.ts";
import { realOrAsWritten } from "./places.ts";
import { CopyRecord, keptRecord } from "./record.ts";
import PYTHON_HOOK from "./sitecustomize.py?raw";
import { variablesInCopy, withPythonHook } from "./variables.ts";

/** A tree within both limits is copied about as quickly as it is compared. */
const SMALL_TREE = { entries: 500, bytes: 16 * 1024 * 1024 };
/** Go and Cargo compile everything again at a new path. */
const BUILT_BY_PATH = /(?:^|\/)(?:go\.mod|Cargo\.toml)$/;

const isWorthKeeping = (root: string, snapshot: Snapshot): boolean =>
  snapshot.size > SMALL_TREE.entries ||
  [...snapshot.keys()].some((path) => BUILT_BY_PATH.test(path)) ||
  holdsMoreThan(root, SMALL_TREE) ||
  foldersAbove(root).some((folder) => holdsMoreThan(join(folder, "node_modules"), SMALL_TREE));

const mirrorAt = Effect.fnUntraced(function* (root: string, snapshot: Snapshot, place: CopyPlace) {
  const mirror = yield* mirrorOf(root, snapshot, place);
  yield* mirror.update(snapshot);
  return { ...place, mirror };
});

/** A kept copy that cannot be brought up to date is thrown away. */
const keptMirror = Effect.fnUntraced(function* (root: string, snapshot: Snapshot) {
  const isWanted = yield* attempt("inspect", root, () => isWorthKeeping(root, snapshot));
  const place = isWanted ? yield* takeKeptPlace(root) : undefined;
  if (place === undefined) return undefined;
  const record = yield* keptRecord(join(place.holder, "record"));
  return yield* mirrorAt(root, snapshot, { ...place, record }).pipe(
    Effect.catchTag("FileError", () => Effect.as(removeFolder(place.holder), undefined)),
  );
});

const temporaryMirror = Effect.fnUntraced(function* (root: string, snapshot: Snapshot) {
  const holder = yield* scratchFolder("copy");
  return yield* mirrorAt(root, snapshot, { holder, own: holder, record: new CopyRecord("") });
});

/** The path, or else the first folder on the way to it that is a link, a file or absent in `top`. */
const asFarAsFolders = (top: string, path: string): string => {
  let reached = "";
  for (const name of path.split("/")) {
    reached = reached === "" ? name : `${reached}/${name}`;
    if (!linkStatOf(join(top, reached))?.isDirectory()) break;
  }
  return reached;
};

/**
 * A copy of the working tree, with what git ignores, that is the caller's until the scope closes. It shares no file with
 * the tree, and the links, generated files and variables that named the tree name the copy.
 */
export const temporaryCopy = Effect.fnUntraced(function* (tree: string, snapshot: Snapshot) {
  const root = realOrAsWritten(tree);
  const { mirror, own } = (yield* keptMirror(root, snapshot)) ?? (yield* temporaryMirror(root, snapshot));
  const { folder, upkeep, itemAt, source, lay } = mirror;
  const [scratch, pythonHook] = [join(own, "scratch"), join(own, "python-hook")];
  yield* attempt("make", scratch, () => fs.mkdirSync(scratch));
  yield* (yield* Files).write(join(pythonHook, "sitecustomize.py"), PYTHON_HOOK, { fsync: false });

  /** Removes what is at a path, or what stands in its way. */
  const clear = (path: string) => upkeep.remove(join(folder, asFarAsFolders(folder, path)));

  /** Sets one file of the copy. With no bytes, it is removed. */
  const put = (path: string, bytes: Buffer | undefined, mode: ManifestEntry["mode"] = "file") =>
    lay((layout) => {
      const item = itemAt(path);
      if (bytes === undefined && asFarAsFolders(folder, path) !== path) return;
      clear(path);
      if (bytes === undefined) return;
      fs.mkdirSync(onDisk(dirname(item.to)), { recursive: true });
      if (mode === "link") return layout.addLink(item, nameOf(bytes));
      const content = mayNameTheTree(source(), item) ? relocated(layout.places, bytes) : bytes;
      fs.writeFileSync(onDisk(item.to), content, { mode: mode === "executable" ? 0o755 : 0o644 });
      const second = upkeep.nextSecond(item.to);
      fs.utimesSync(onDisk(item.to), second, second);
    });

  /** Makes one file of the copy as it is in the working tree again, along with whatever `put` cleared from its way. */
  const reset = (path: string) =>
    lay(
      (layout) => {
        const item = itemAt(asFarAsFolders(root, path));
        const type = linkStatOf(item.from);
        clear(item.path);
        if (type === undefined) return;
        fs.mkdirSync(onDisk(dirname(item.to)), { recursive: true });
        layout.add(item, type, undefined);
      },
      () => true,
    );

  /** Runs a validator in the copy, wherever its command and settings point in the tree. */
  const run = Effect.fnUntraced(function* (
    { command, cwd, report, env, ...rest }: ValidatorConfig,
    options?: RunOptions,
  ) {
    const real = { ...(yield* Environment), ...env };
    const moved = yield* lay((layout) => variablesInCopy(real, layout));
    yield* mirror.prepareToRun();
    const { places, snapshot: files } = source();
    const hasPython = [...files.keys()].some((path) => path.endsWith(".py"));
    const variables = hasPython ? withPythonHook(moved, pythonHook, root, folder) : moved;
    const [program, ...args] = command;
    const validator: ValidatorConfig = {
      ...rest,
      command: [places.relocate(program), ...args.map((word) => places.relocate(word))],
      cwd: cwd && places.relocate(cwd),
      report: report && places.relocate(report),
    };
    return yield* Effect.provideService(
      runValidator(folder, validator, { ...options, isTrial: true }),
      Environment,
      variables,
    );
  });

  /** The files of the Python modules that runs have loaded. */
  const loadedModules = Effect.map(
    textAt(join(pythonHook, "loaded"), Infinity),
    (text) => new Set(text.split(/\r?\n/)),
  );

  /** `scratch` is a private folder outside the copy. `refresh` makes the copy equal to the tree again, by difference. */
  return { folder, scratch, put, reset, run, loadedModules, refresh: mirror.update };
});

export type TreeCopy = Effect.Success<ReturnType<typeof temporaryCopy>>;
