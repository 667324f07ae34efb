// Tests that load a build or an installed package, which their command does not make again, never see a trial's edits.
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { posix } from "node:path";
import { withSlashes } from "../domain/paths.ts";
import { shapedJson } from "../domain/primitives.ts";
import { foldersIn, walk } from "../observe/tree/listing.ts";
import { attempt, exists, Files, textAt } from "../platform/files.ts";
import type { SourceFile } from "./change.ts";
import type { Edits } from "./lab.ts";
import type { Setting } from "./setting.ts";

const BUILD_FOLDER = /(?:^|\/)(?:dist|build|out|lib|esm|cjs|\.output)$/;
const LOADABLE = /\.(?:[cm]?js|py|so|pyd|node|wasm|class|jar)$/;
const MOST_FILES_READ = 200;

const stemOf = (path: string) => posix.basename(path).replace(/\..*/, "");

const foldersAbove = (path: string): Array<string> =>
  path.split("/").map((_name, depth, names) =>
    names
      .slice(0, depth)
      .map((name) => `${name}/`)
      .join(""),
  );

/** Built files that may be a form of this one: they have its name, or hold one of its changed functions. */
export const builtForms = Effect.fnUntraced(function* (
  { root, snapshot }: Pick<Setting, "root" | "snapshot">,
  path: string,
  names: ReadonlyArray<string>,
) {
  const built = yield* attempt("list", root, () =>
    foldersAbove(path)
      .flatMap((folder) => foldersIn(root, folder))
      .filter((folder) => BUILD_FOLDER.test(folder) && !path.startsWith(`${folder}/`))
      .flatMap((folder) => Array.from(walk(root, `${folder}/`, (inside) => inside.endsWith("/node_modules"))))
      // What git tracks in `lib` is source as a rule.
      .filter(
        (file) => LOADABLE.test(file) && (!snapshot.has(file) || /(?:^|\/)dist\//.test(file) || path.endsWith(".ts")),
      ),
  );
  const namesakes = built.filter((file) => stemOf(file) === stemOf(path));
  if (namesakes.length > 0) return namesakes;
  return yield* Effect.filter(built.slice(0, MOST_FILES_READ), (file) =>
    Effect.map(textAt(`${root}/${file}`), (text) => names.some((name) => text.includes(name))),
  );
});

const Manifest = Schema.Struct({ name: Schema.String });

/** Its copies in `node_modules`, where its own package is installed there and not linked. */
const installedFormsOf = Effect.fnUntraced(function* ({ root }: Setting, { path }: SourceFile) {
  const files = yield* Files;
  const forms: Array<string> = [];
  for (const folder of foldersAbove(path)) {
    const manifest = shapedJson(Manifest, yield* textAt(`${root}/${folder}package.json`));
    for (const above of manifest ? foldersAbove(folder) : []) {
      const form = `${above}node_modules/${manifest?.name}/${path.slice(folder.length)}`;
      const isCopy =
        (yield* exists(`${root}/${form}`)) && (yield* files.realPath(`${root}/${form}`)) !== `${root}/${path}`;
      if (isCopy) forms.push(form);
    }
  }
  return forms;
});

/** The module that Python loaded under this file's name from an installed package. */
const installedModuleOf = Effect.fnUntraced(function* ({ lab }: Setting, { path }: SourceFile) {
  const loaded = Array.from(yield* (yield* lab.copy).loadedModules, withSlashes);
  const installed = loaded.flatMap((file) => /\/((?:site|dist)-packages\/.*)/.exec(file)?.[1] ?? []);
  // A module of one file, such as `six.py`, may only share its name with a file inside one of the project's packages.
  const names = [path, path.replace(/^(?:.*\/)?(?:src|lib)\//, "")];
  const isSame = (name: string) => names.includes(name) || (name.includes("/") && path.endsWith(`/${name}`));
  return installed.find((file) => isSame(file.slice(file.indexOf("/") + 1)));
});

/** The built file that the tests load in place of this source file, if they fail without it. */
export const builtInPlaceOf = Effect.fnUntraced(function* (setting: Setting, file: SourceFile) {
  const installed =
    file.path.endsWith(".py") && setting.checks.length > 0 ? yield* installedModuleOf(setting, file) : undefined;
  if (installed) return installed;
  const built = yield* builtForms(setting, file.path, file.code?.changedNames ?? []);
  const forms = [...built, ...(yield* installedFormsOf(setting, file))];
  const edits: Edits = new Map(forms.map((path) => [path, { bytes: undefined }]));
  for (const check of forms.length > 0 ? setting.checks : []) {
    yield* setting.announce(`whether ${check.validator.id} loads a build of ${file.path}`);
    if (!(yield* check.run(edits, { isDirect: false })).passed) return forms[0];
  }
  return undefined;
});
