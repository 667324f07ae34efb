import { delimiter, isAbsolute } from "node:path";
import type { Variables } from "../../platform/environment.ts";
import { cargoOutputIn, sharesCargoBuilds } from "./cargo.ts";
import { isEnvironment } from "./items.ts";
import type { CopyLayout } from "./layout.ts";
import { reachable, realOrAsWritten } from "./places.ts";

/** Git's variables lead to the real repository, and Python's cache folder would keep an undone file's bytecode. */
const DROPPED = /^(?:GIT_(?:DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY)|PYTHONPYCACHEPREFIX)$/;

/** A run installs the project into the environment that these name, so one outside the tree is copied too. */
const ENVIRONMENTS = ["VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"];

/** Cargo would take what the copy built in a shared folder for the real tree's own build. */
const BUILD_FOLDERS = ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"];

/** The variables of a run in the copy, with none that leads it to write to the real tree or its environment. Blocking. */
export const variablesInCopy = (real: Variables, layout: CopyLayout): Variables => {
  const { root, holder } = layout.site;
  const outside = (name: string) => {
    const path = real[name];
    if (path === undefined || !isAbsolute(path)) return undefined;
    return layout.places.counterpartOf(realOrAsWritten(path)) === undefined ? realOrAsWritten(path) : undefined;
  };

  const redirected: Record<string, string | undefined> = { GIT_CEILING_DIRECTORIES: holder };
  for (const name of ENVIRONMENTS) {
    const path = outside(name);
    if (path === undefined) continue;
    // A container may name its whole system here. Without the variable, uv makes a virtualenv in the copy.
    redirected[name] = isEnvironment(path) || !reachable(path) ? layout.bring(path) : undefined;
  }
  const isShared = sharesCargoBuilds(root, real);
  for (const name of BUILD_FOLDERS) {
    if (real[name] === undefined ? isShared : outside(name) !== undefined) redirected[name] = cargoOutputIn(holder);
  }

  const kept = Object.entries(real).filter(([name]) => !DROPPED.test(name));
  const moved = kept.map(([name, value]) => [name, value && layout.places.relocate(value)]);
  return {
    ...Object.fromEntries(moved),
    ...redirected,
    // These two would otherwise leave a new virtualenv in the person's home for each copy.
    POETRY_VIRTUALENVS_IN_PROJECT: "true",
    PIPENV_VENV_IN_PROJECT: "1",
  };
};

/** Makes Python load `sitecustomize.py` from the folder `hook`, and tells it the tree and its copy. */
export const withPythonHook = (variables: Variables, hook: string, root: string, folder: string): Variables => ({
  ...variables,
  PYTHONPATH: variables.PYTHONPATH ? `${variables.PYTHONPATH}${delimiter}${hook}` : hook,
  GRAVITAS_REAL_TREE: root,
  GRAVITAS_COPY: folder,
});
