import * as Effect from "effect/Effect";
import * as fs from "node:fs";
import { basename, dirname } from "node:path";
import { attempt } from "../platform/files.ts";
import { Git } from "../platform/git.ts";
import { scratchFolder } from "../platform/scratch.ts";
import { isInconsequential, isUnwatched } from "../policy/well-known.ts";
import { hasGit } from "./repository.ts";
import type { Entry } from "./manifest.ts";
import type { Snapshot } from "./snapshot.ts";

const copyFile = (from: string, to: string) => {
  fs.mkdirSync(dirname(to), { recursive: true });
  if (fs.lstatSync(from).isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(from), to);
  else fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
};

/** Links packages one by one, so that a workspace's own links lead into the copy, and caches are written there. */
const linkPackages = (from: string, to: string) => {
  fs.mkdirSync(to, { recursive: true });
  for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [`${from}/${entry.name}`, `${to}/${entry.name}`];
    if (!entry.isDirectory()) copyFile(source, target);
    else if (entry.name.startsWith("@")) linkPackages(source, target);
    else if (!/^\.(?!bin$|pnpm$|bun$|store$|prisma$)/.test(entry.name)) fs.symlinkSync(source, target, "junction");
  }
};

const SHARED_FOLDERS = new Set([".venv", "venv", "vendor"]);

/** What a run needs and git ignores: installed dependencies are linked, and the rest is copied. */
const bringIgnored = (root: string, copy: string, path: string) => {
  const [from, to] = [`${root}/${path}`, `${copy}/${path}`];
  if (fs.existsSync(to) || !fs.existsSync(from)) return;
  fs.mkdirSync(dirname(to), { recursive: true });
  if (basename(path) === "node_modules") linkPackages(from, to);
  else if (SHARED_FOLDERS.has(basename(path))) fs.symlinkSync(from, to, "junction");
  else if (!isInconsequential(path) && !isUnwatched(path) && !fs.existsSync(`${from}/.git`)) {
    fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true, mode: fs.constants.COPYFILE_FICLONE });
  }
};

const ignoredPaths = Effect.fnUntraced(function* (root: string) {
  if (!(yield* hasGit(root))) return ["node_modules", ...SHARED_FOLDERS];
  const records = yield* (yield* Git).records(root, [
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ]);
  const paths = records.map((record) => record.replace(/\/$/, "")).filter((path) => !/^\.gravitas(?:\/|$)/.test(path));
  return [...paths, "node_modules"];
});

/** A temporary copy of the working tree, which goes when the scope closes. The tree itself is only read. */
export const temporaryCopy = Effect.fnUntraced(function* (root: string, snapshot: Snapshot) {
  const holder = yield* scratchFolder("copy");
  const folder = `${holder}/${basename(root)}`;
  const ignored = yield* ignoredPaths(root);
  yield* attempt("copy", root, () => {
    fs.mkdirSync(folder);
    for (const path of snapshot.keys()) copyFile(`${root}/${path}`, `${folder}/${path}`);
    for (const path of ignored) bringIgnored(root, folder, path);
  });

  /** Sets one file of the copy. With no bytes, it is removed. */
  const put = (path: string, bytes: Buffer | undefined, mode: Entry["mode"] = "file") =>
    attempt("write", `${folder}/${path}`, () => {
      const target = `${folder}/${path}`;
      fs.rmSync(target, { force: true, recursive: true });
      if (bytes === undefined) return;
      fs.mkdirSync(dirname(target), { recursive: true });
      if (mode === "link") fs.symlinkSync(bytes, target);
      else fs.writeFileSync(target, bytes, { mode: mode === "executable" ? 0o755 : 0o644 });
    });

  /** Makes one file of the copy as it is in the working tree again. */
  const reset = (path: string) =>
    Effect.andThen(
      put(path, undefined),
      attempt("copy", path, () => snapshot.has(path) && copyFile(`${root}/${path}`, `${folder}/${path}`)),
    );

  return { folder, put, reset };
});

export type Copy = Effect.Success<ReturnType<typeof temporaryCopy>>;
