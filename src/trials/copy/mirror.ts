import * as Effect from "effect/Effect";
import * as fs from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { Snapshot } from "../../observe/tree/snapshot.ts";
import { Environment } from "../../platform/environment.ts";
import { attempt, linkStatOf, orIfUnreadable } from "../../platform/files.ts";
import { foldersToImitate } from "./above.ts";
import { cargoManifestsIn, cargoOutputIn, dependenciesIn, productsOf } from "./cargo.ts";
import { fill } from "./fill.ts";
import type { CopyItem } from "./items.ts";
import { CARGO_MARKER, isPackageFile } from "./kinds.ts";
import { CopyLayout } from "./layout.ts";
import type { CopyRecord } from "./record.ts";
import { addRepository } from "./repository.ts";
import { inTurns } from "./turns.ts";
import { Upkeep } from "./upkeep.ts";
import { variablesInCopy } from "./variables.ts";

export interface CopyPlace {
  readonly holder: string;
  /** A folder on the same disk that lasts as long as the scope. */
  readonly own: string;
  readonly record: CopyRecord;
}

/** Keeps a folder in `holder` equal to the tree. Nothing is copied until `update`. */
export const mirrorOf = Effect.fnUntraced(function* (
  root: string,
  first: Snapshot,
  { holder, own, record }: CopyPlace,
) {
  const above = yield* attempt("inspect", root, () => foldersToImitate(root, holder));
  const likenessOf = (real: string) => join(holder, "tree", relative(above[0]?.real ?? root, real));
  const folder = join(likenessOf(dirname(root)), basename(root) || "root");
  const upkeep = new Upkeep(own);
  const site = { root, folder, holder, upkeep };
  const usedMark = join(holder, "used");
  let snapshot = first;
  let layout = new CopyLayout(site, snapshot);

  const itemAt = (path: string): CopyItem => ({
    from: join(root, path),
    to: join(folder, path),
    path,
    inEnvironment: false,
  });
  const source = () => ({ root, snapshot, places: layout.places });

  const finish = Effect.fnUntraced(function* (countsAsChanged: (path: string) => boolean) {
    yield* inTurns(root, layout.folders, (each) => layout.layFolder(each));
    yield* fill({ ...source(), record, upkeep, countsAsChanged }, layout.files);
  });

  /**
   * Until something has run there, the copy takes the tree's times, so a build finds stale just what it would there.
   * After that a source that changes must be newer than what a run built from it. Ignored files are mostly such builds,
   * and go back to the tree's times, unless Cargo may have read them.
   */
  const changesSinceARun = (): ((path: string) => boolean) => {
    if (linkStatOf(usedMark) === undefined) return () => false;
    return cargoManifestsIn(snapshot).length > 0 ? (path) => !isPackageFile(path) : (path) => snapshot.has(path);
  };

  /** Does blocking work on the layout, and then copies what that listed. */
  const lay = <A>(work: (layout: CopyLayout) => A, countsAsChanged = changesSinceARun()) =>
    Effect.tap(
      attempt("copy", root, () => work(layout)),
      () => finish(countsAsChanged),
    );

  const layFoldersAbove = () => {
    for (const [index, { real, inherited }] of above.entries()) {
      layout.keepOnly(likenessOf(real), [...inherited, basename(above[index + 1]?.real ?? folder)]);
      for (const name of inherited) layout.addOutside(join(real, name), join(likenessOf(real), name));
    }
  };

  /** Makes the copy equal to the tree, whatever state it was left in. */
  const update = Effect.fnUntraced(function* (now: Snapshot) {
    const variables = yield* Environment;
    snapshot = now;
    layout = new CopyLayout(site, snapshot);
    yield* lay(() => {
      layFoldersAbove();
      layout.add(itemAt(""), fs.statSync(root), linkStatOf(folder));
      // This brings the environments that the variables name.
      variablesInCopy(variables, layout);
      for (const product of productsOf(cargoOutputIn(holder))) upkeep.remove(product);
    });
    yield* attempt("copy", root, () => layout.dropUnbrought());
    record.endPass();
    yield* addRepository(root, folder);
  });

  /** It is made aside and then moved in, so that half of one is never kept. Without it Cargo only takes longer. */
  const startCargoBuild = Effect.fnUntraced(function* ({ from, to }: CopyItem) {
    const aside = yield* attempt("copy", from, () => fs.mkdtempSync(join(own, "cargo-")));
    const stages = yield* attempt("read", from, () => dependenciesIn(from, root, snapshot));
    for (const paths of [...stages, [CARGO_MARKER, "CACHEDIR.TAG"]]) {
      yield* inTurns(root, paths, (path) => {
        const item = { from: join(from, path), to: join(aside, path), path: `../${path}`, inEnvironment: false };
        const type = linkStatOf(item.from);
        fs.mkdirSync(dirname(item.to), { recursive: true });
        if (type) layout.add(item, type, undefined);
      });
      yield* finish(() => false);
    }
    yield* attempt("copy", from, () => fs.renameSync(aside, to));
  }, orIfUnreadable(undefined));

  /** Cargo's folder waits until now, because the suite may have been building in it while the copy was made. */
  const prepareToRun = Effect.fnUntraced(function* () {
    for (const build of layout.cargoBuilds.splice(0)) {
      if (linkStatOf(build.to) === undefined) yield* startCargoBuild(build);
    }
    yield* attempt("write", usedMark, () => fs.writeFileSync(usedMark, ""));
  });

  return { folder, upkeep, itemAt, source, lay, update, prepareToRun };
});
