import * as Effect from "effect/Effect";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import type { ValidatorConfig } from "../../domain/config.ts";
import { Environment } from "../../platform/environment.ts";
import { attempt, Files, linkStatOf } from "../../platform/files.ts";
import { nameOf, onDisk } from "../../platform/names.ts";
import { scratchFolder } from "../../platform/scratch.ts";
import { runValidator } from "../../validators/run.ts";
import type { ManifestEntry } from "../../observe/tree/manifest.ts";
import type { Snapshot } from "../../observe/tree/snapshot.ts";
import { fill, mayNameTheTree, relocated } from "./fill.ts";
import { type CopyItem, CopyLayout } from "./layout.ts";
import { realOrAsWritten } from "./places.ts";
import PYTHON_HOOK from "./sitecustomize.py?raw";
import { variablesInCopy, withPythonHook } from "./variables.ts";

/** The path, or else the first folder on the way to it that is a link, a file or absent in `top`. */
const asFarAsFolders = (top: string, path: string): string => {
  let reached = "";
  for (const name of path.split("/")) {
    reached = reached === "" ? name : `${reached}/${name}`;
    if (!linkStatOf(join(top, reached))?.isDirectory()) break;
  }
  return reached;
};

/** Removes what is at a path, or what stands in its way. It follows no link. */
const clear = (folder: string, path: string) => {
  const target = join(folder, asFarAsFolders(folder, path));
  // Python trusts compiled code whose source has the same size and second, as an undone hunk may well have.
  const compiled = target.endsWith(".py") ? [join(dirname(target), "__pycache__")] : [];
  for (const each of [target, ...compiled]) fs.rmSync(onDisk(each), { force: true, recursive: true });
};

/**
 * A temporary copy of the working tree, with what git ignores, which goes when the scope closes. It shares no file with
 * the tree, and the links, generated files and variables that named the tree name the copy.
 */
export const temporaryCopy = Effect.fnUntraced(function* (tree: string, snapshot: Snapshot) {
  const root = realOrAsWritten(tree);
  const holder = yield* scratchFolder("copy");
  const folder = join(holder, basename(root) || "root");
  const scratch = yield* scratchFolder("trial");
  let layout = new CopyLayout(root, folder, snapshot);
  let { places } = layout;
  let source = { root, snapshot, places };
  const itemAt = (path: string): CopyItem => ({
    from: join(root, path),
    to: join(folder, path),
    path,
    inEnvironment: false,
  });

  /** Does blocking work on the layout, and then copies the files that it listed. */
  const lay = <A>(work: () => A, { keepsTime = true } = {}) =>
    Effect.tap(attempt("copy", root, work), () => fill(source, layout.takeFiles(), keepsTime));

  yield* lay(() => layout.add(itemAt(""), fs.statSync(root)));
  const hasPython = [...snapshot.keys()].some((path) => path.endsWith(".py"));
  const pythonHook = join(holder, "python-hook");
  if (hasPython) yield* (yield* Files).write(join(pythonHook, "sitecustomize.py"), PYTHON_HOOK, { fsync: false });

  /** Sets one file of the copy. With no bytes, it is removed. */
  const put = (path: string, bytes: Buffer | undefined, mode: ManifestEntry["mode"] = "file") =>
    lay(() => {
      const item = itemAt(path);
      if (bytes === undefined && asFarAsFolders(folder, path) !== path) return;
      clear(folder, path);
      if (bytes === undefined) return;
      fs.mkdirSync(onDisk(dirname(item.to)), { recursive: true });
      if (mode === "link") return layout.addLink(item, nameOf(bytes));
      const content = mayNameTheTree(source, item) ? relocated(places, bytes) : bytes;
      fs.writeFileSync(onDisk(item.to), content, { mode: mode === "executable" ? 0o755 : 0o644 });
    });

  /** Makes one file of the copy as it is in the working tree again, along with whatever `put` cleared from its way. */
  const reset = (path: string) =>
    lay(
      () => {
        const item = itemAt(asFarAsFolders(root, path));
        const type = linkStatOf(item.from);
        clear(folder, item.path);
        if (type === undefined) return;
        fs.mkdirSync(onDisk(dirname(item.to)), { recursive: true });
        layout.add(item, type);
      },
      { keepsTime: false },
    );

  /** Runs a validator in the copy, wherever its command and settings point in the tree. */
  const run = Effect.fnUntraced(function* ({ command, cwd, report, env, ...rest }: ValidatorConfig) {
    const real = { ...(yield* Environment), ...env };
    const moved = yield* lay(() => variablesInCopy(real, layout, folder));
    const variables = hasPython ? withPythonHook(moved, pythonHook, root, folder) : moved;
    const [program, ...args] = command;
    const validator: ValidatorConfig = {
      ...rest,
      command: [places.relocate(program), ...args.map((word) => places.relocate(word))],
      cwd: cwd && places.relocate(cwd),
      report: report && places.relocate(report),
    };
    return yield* Effect.provideService(runValidator(folder, validator), Environment, variables);
  });

  /** Makes the copy equal to the working tree again. */
  const refresh = (now: Snapshot) =>
    lay(() => {
      fs.rmSync(folder, { recursive: true, force: true });
      layout = new CopyLayout(root, folder, now);
      places = layout.places;
      source = { root, snapshot: now, places };
      layout.add(itemAt(""), fs.statSync(root));
    });

  return { folder, scratch, put, reset, run, refresh };
});

export type TreeCopy = Effect.Success<ReturnType<typeof temporaryCopy>>;
