import { isTestFile } from "../../analysis/weakening/test-files.ts";
import { groups, type Import, importsIn } from "../imports.ts";
import { exactly, type Loads } from "./loader.ts";

const COMPUTED_IMPORT =
  /\b(?:import_module|__import__|importorskip)\((?!\s*["']\w[\w.]*["']\s*[,)])|\b(?:walk_packages|iter_modules|spec_from_file_location|entry_points|runpy)\b/;
/** These run the project through a process or through settings, which no import shows. */
const DRIVES_A_PROGRAM = /\b(?:subprocess|pexpect|os\.system|pytester|testdir|django|playwright|selenium)\b/;
/** As `mock.patch`, `pytest_plugins` and `import_module` name a module. */
const NAMED_MODULE = /(?:["'](?=\w+[.:]\w)|(?:import_module|__import__|importorskip)\(\s*["'])([A-Za-z_][\w.]*)["':]/g;
const PLUGINS = /^pytest_plugins\b[^=]*=\s*([[(][^\])]*|.*)/gm;

/** Loading a module first loads each package above it. */
const withPackages = ({ module, exact }: Import): Array<Import> =>
  module.split("/").map((_name, index, names) => ({ module: names.slice(0, index + 1).join("/"), exact }));

export const pythonLoads =
  () =>
  (path: string, text: string): Loads => {
    const plugins = groups(text, PLUGINS).flatMap((list) => groups(list, /([\w.]+)/g));
    const inStrings = [...groups(text, NAMED_MODULE), ...plugins].map((name) => ({
      module: name.replaceAll(".", "/"),
      exact: false,
    }));
    const above = withPackages(exactly(path));
    const conftests = ["", ...above.map(({ module }) => `${module}/`)].map((folder) => exactly(`${folder}conftest.py`));
    return {
      modules: [
        ...[...importsIn(text, path), ...inStrings].flatMap(withPackages),
        ...above,
        ...(isTestFile(path) ? conftests : []),
      ],
      anything: COMPUTED_IMPORT.test(text) || (isTestFile(path) && DRIVES_A_PROGRAM.test(text)),
    };
  };
