// Which crates a `cargo test` runs the tests of.
import { posix } from "node:path";
import { matches } from "../../domain/globs.ts";
import { fieldAt, stringsOf, tomlIn } from "../manifests.ts";
import { parseArguments } from "../shell/flags.ts";
import { foldersUsedBy, type Manifests, type Project, projectsAround } from "./projects.ts";

const VALUED = "-p --package --manifest-path --exclude";

const contentOf = ({ manifest = "" }: Project, manifests: Manifests) => tomlIn(manifests.get(manifest) ?? "");

const isListed = (key: string, crate: Project, workspace: Project, manifests: Manifests): boolean => {
  const globs = stringsOf(fieldAt(contentOf(workspace, manifests), "workspace", key));
  return matches(globs.map((glob) => posix.join(workspace.folder, glob)))(crate.folder);
};

/** A crate is a member by the list, or because another takes it by its path. */
const isMember = (crate: Project, workspace: Project, manifests: Manifests): boolean => {
  if (crate.folder === workspace.folder) return true;
  if (fieldAt(contentOf(crate, manifests), "workspace") !== undefined) return false;
  if (isListed("members", crate, workspace, manifests)) return true;
  const isUsed = [...manifests].some(([path, text]) => foldersUsedBy(path, text).includes(crate.folder));
  return isUsed && !isListed("exclude", crate, workspace, manifests);
};

export const cargoTests = (crate: Project, cwd: string, args: ReadonlyArray<string>, manifests: Manifests): boolean => {
  const { flags } = parseArguments(args, { valued: VALUED });
  const valuesOf = (...names: Array<string>) =>
    flags.filter(({ name }) => names.includes(name)).map(({ value = "" }) => value);
  const [manifestPath = "Cargo.toml"] = valuesOf("--manifest-path");
  const around = projectsAround(posix.dirname(posix.join(cwd, manifestPath)), "rust", manifests);
  const [own] = around;
  if (own === undefined) return false;

  const name = String(fieldAt(contentOf(crate, manifests), "package", "name"));
  const packages = valuesOf("-p", "--package");
  if (packages.length > 0) return matches(packages)(name);

  const workspace = around.find((each) => fieldAt(contentOf(each, manifests), "workspace") !== undefined);
  if (workspace === undefined) return crate.folder === own.folder;
  if (valuesOf("--workspace", "--all").length > 0) {
    return isMember(crate, workspace, manifests) && !matches(valuesOf("--exclude"))(name);
  }
  const content = contentOf(own, manifests);
  if (fieldAt(content, "workspace", "default-members")) return isListed("default-members", crate, own, manifests);
  return fieldAt(content, "package") ? crate.folder === own.folder : isMember(crate, own, manifests);
};
