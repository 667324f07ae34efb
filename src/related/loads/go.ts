import { posix } from "node:path";
import { goImportsIn } from "../imports.ts";
import { folderOf, type Sources } from "../sources.ts";
import { exactly, type Loads, named } from "./loader.ts";

export const goLoads = (sources: Sources) => {
  const ownModules = named("go.mod", sources.paths).map((path) => ({
    name: /^module\s+"?([^\s"]+)/m.exec(sources.textOf(path))?.[1],
    folder: folderOf(path),
  }));
  const packagesAt = (imported: string) =>
    ownModules.flatMap(({ name, folder }) =>
      name !== undefined && `${imported}/`.startsWith(`${name}/`)
        ? { module: posix.join(folder, imported.slice(name.length + 1), "."), exact: true }
        : [],
    );

  return (path: string, text: string): Loads => {
    const imported = goImportsIn(text);
    return {
      modules: [exactly(path), ...imported.flatMap(packagesAt)],
      anything: ownModules.length === 0 || (path.endsWith("_test.go") && imported.includes("os/exec")),
    };
  };
};
