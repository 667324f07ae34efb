// Tests that load a build which their command does not make again never see a trial's edits.
import * as Effect from "effect/Effect";
import { posix } from "node:path";
import { foldersIn, walk } from "../observe/tree/listing.ts";
import { attempt, textAt } from "../platform/files.ts";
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

/** The built file that the tests load in place of this source file, if they fail without it. */
export const builtInPlaceOf = Effect.fnUntraced(function* (setting: Setting, file: SourceFile) {
  const forms = yield* builtForms(setting, file.path, file.code?.changedNames ?? []);
  const edits: Edits = new Map(forms.map((path) => [path, { bytes: undefined }]));
  for (const check of forms.length > 0 ? setting.checks : []) {
    yield* setting.announce(`whether ${check.validator.id} loads a build of ${file.path}`);
    if (!(yield* check.run(edits, { isDirect: false })).passed) return forms[0];
  }
  return undefined;
});
