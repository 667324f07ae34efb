import { type Argv, type Check, forFiles, suggestion, takingFiles, testCheck } from "./check.ts";
import { type Folder, PYTHON_TEST } from "./folder.ts";
import { fieldAt, stringsOf, tomlIn } from "../analysis/manifests.ts";
import { matches } from "../domain/globs.ts";

const toolsOf = (folder: Folder): unknown => fieldAt(tomlIn(folder.text("pyproject.toml")), "tool");

/** The command that runs Python in the project's own environment. */
const interpreterOf = (folder: Folder): Argv => {
  const tools = toolsOf(folder);
  // Without the flag, uv installs only the root, and the other members' tests cannot import their packages.
  if (fieldAt(tools, "uv", "workspace")) return ["uv", "run", "--all-packages", "python"];
  if (folder.find("uv.lock") || fieldAt(tools, "uv")) return ["uv", "run", "python"];
  if (folder.find("poetry.lock") || fieldAt(tools, "poetry")) return ["poetry", "run", "python"];
  if (folder.find("Pipfile.lock")) return ["pipenv", "run", "python"];
  const scripts = folder.find(".venv/bin", "venv/bin", ".venv/Scripts", "venv/Scripts");
  if (scripts !== undefined) return [`${scripts}/python`];
  return [process.platform === "win32" ? "python" : "python3"];
};

/** Environment managers put a project's tools on PATH. Elsewhere, `-m` finds the one that belongs to the interpreter. */
const toolCommand = (python: Argv, tool: string, ...args: ReadonlyArray<string>): Argv =>
  python[1] === "run" ? [python[0], ...python.slice(1, -1), tool, ...args] : [...python, "-m", tool, ...args];

const MANIFEST = /^(?:pyproject\.toml|setup\.(?:cfg|py)|tox\.ini|Pipfile|requirements.*\.txt)$/;

/** A class with no base, and its indented body. */
const PLAIN_TEST_CLASS = /^class (Test\w*)(?:\((?:object)?\))?:.*((?:\r?\n(?:[ \t#].*)?)*)/gm;

/** Only pytest collects a plain `Test` class. A helper has no tests, and unittest runs a mixin's through its heirs. */
const hasPlainTestClass = (text: string): boolean =>
  [...text.matchAll(PLAIN_TEST_CLASS)].some(([, name, body = ""]) => {
    const isMixin = /\bTestCase\b/.test(text) && new RegExp(`^class \\w+\\([^)]*\\b${name}\\b`, "m").test(text);
    return /\bdef test/.test(body) && !isMixin;
  });

const needsPytest = (text: string): boolean => /^(?:async )?def test|\bpytest\b/m.test(text) || hasPlainTestClass(text);

const testsOf = (folder: Folder, python: Argv): Array<Check> => {
  const pytest = (provenance: string) => [takingFiles("pytest", toolCommand(python, "pytest"), provenance)];
  const declared =
    folder.find("pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py", "test/conftest.py") ??
    folder.entries.find((name) => MANIFEST.test(name) && /\bpytest\b/.test(folder.text(name)));
  if (declared !== undefined) return pytest(declared);
  if (folder.find("manage.py")) return [testCheck("django", [...python, "manage.py", "test"], "manage.py")];

  const samples = folder.entries.filter((name) => PYTHON_TEST.test(name) && /\bdef test/.test(folder.text(name)));
  const [sample] = samples;
  if (sample === undefined) return [];
  if (samples.map(folder.text).some(needsPytest)) return pytest(sample);

  const [testFolder = "", nested] = sample.split("/");
  const start = nested === undefined || folder.find(`${testFolder}/__init__.py`) ? [] : ["-s", testFolder];
  return [testCheck("unittest", [...python, "-m", "unittest", "discover", ...start], sample)];
};

const ANALYSERS = [
  { tool: "ruff", kind: "lint", args: ["check", "."], configs: ["ruff.toml", ".ruff.toml"] },
  { tool: "flake8", kind: "lint", args: [], configs: [".flake8"] },
  { tool: "mypy", kind: "typecheck", args: ["."], configs: ["mypy.ini", ".mypy.ini"] },
  { tool: "pyright", kind: "typecheck", args: [], configs: ["pyrightconfig.json"] },
] as const;

/** The command that runs the tests of one file. Started as a script, a file that only defines them would run none. */
export const pythonScriptCommand = (folder: Folder, path: string): Argv => {
  const python = interpreterOf(folder);
  const text = folder.text(path);
  const startsItself = /^(?:if __name__\b|(?:unittest\.)?main\(|test\w*\()/m.test(text);
  if (startsItself || !/\bdef test/.test(text)) return [...python, path];
  return needsPytest(text) ? toolCommand(python, "pytest", path) : [...python, "-m", "unittest", path];
};

export const pythonChecks = (folder: Folder, top: Folder): Array<Check> => {
  const tools = toolsOf(folder);
  // A member of a uv workspace has no lock or environment of its own.
  const isMember = matches(stringsOf(fieldAt(toolsOf(top), "uv", "workspace", "members")))(folder.path);
  const python = interpreterOf(isMember ? top : folder);
  const analysers = ANALYSERS.flatMap(({ tool, kind, args, configs }) => {
    const section = new RegExp(`^\\[(?:tool\\.)?${tool}\\b`, "m");
    const inIniFile = ["setup.cfg", "tox.ini"].find((name) => section.test(folder.text(name)));
    const config = folder.find(...configs) ?? (fieldAt(tools, tool) ? "pyproject.toml" : inIniFile);
    return config === undefined ? [] : [suggestion(tool, kind, toolCommand(python, tool, ...args), config)];
  });
  return [...forFiles(/\.py$/, testsOf(folder, python)), ...analysers];
};
