// Whether a command's tests take in a file. Where the command does not show that, the answer is yes.
import { posix } from "node:path";
import { matches } from "../../domain/globs.ts";
import type { Step } from "../scripts/steps.ts";
import { toolOf } from "../scripts/tools.ts";
import { programOf } from "../scripts/wrappers.ts";
import { isOneOf, lookupIn } from "../shell/flags.ts";
import { isTestFile, isTestSide } from "../tests/paths.ts";
import { cargoTests } from "./cargo.ts";
import { isWithin, type Language, type Manifests, type Project, projectOf, projectsAround } from "./projects.ts";

interface Sighting {
  readonly path: string;
  readonly project: Project;
  /** Where the command runs. */
  readonly cwd: string;
  readonly args: ReadonlyArray<string>;
  readonly manifests: Manifests;
}

/** `./...` stops at the edge of a module. */
const goTests = ({ path, project, cwd, args, manifests }: Sighting): boolean => {
  const takesPattern = (pattern: string) => {
    const folder = posix.join(cwd, pattern.replace(/\.\.\.$/, ""), ".");
    if (!pattern.endsWith("...")) return folder === posix.dirname(path);
    return isWithin(folder, path) && projectsAround(folder, "go", manifests)[0]?.folder === project.folder;
  };
  const patterns = args.filter((word) => /^\.\.?(?:\/|$)/.test(word) && !/\.\w+$/.test(word));
  const isComputed = args.some((word) => /^\$|^[\w.-]+\.\w+\//.test(word));
  if (patterns.length > 0 && !isComputed) return args.includes("-C") || patterns.some(takesPattern);
  return args.includes("-C") || manifests.has(posix.join(cwd, "go.work")) || takesPattern("./...");
};

/** The word after one of these is no place to collect tests from. */
const NAMES_NO_TESTS = /^(?:-[crp]|--(?:ignore|exclude|deselect|require|import|config|file|cov|rootdir|loader)[\w-]*)$/;

/** For a runner that collects all below its folder, unless it is given test files or folders. */
const pathTests = ({ path, project, cwd, args, manifests }: Sighting): boolean => {
  const operands = args.filter((word, index) => !word.startsWith("-") && !NAMES_NO_TESTS.test(args[index - 1] ?? ""));
  const places = operands.map((word) => posix.join(cwd, word.replace(/::.*/, ""), "."));
  const ofTests = places.filter((place) => isTestSide(place) || isTestSide(`${place}/`));
  if (ofTests.length === 0 || operands.some((word) => word.includes("$"))) return isWithin(cwd, path);
  if (matches(places)(path)) return true;
  if (holdsTests(path)) return false;
  return ofTests.some(
    (place) =>
      place.includes("*") || (projectsAround(place, project.language, manifests)[0]?.folder ?? ".") === project.folder,
  );
};

const allBelow = ({ path, cwd }: Sighting) => isWithin(cwd, path);

const runnerOf = lookupIn<{ language: Language; tests: (sighting: Sighting) => boolean }>([
  {
    "go:test gotestsum ginkgo": { language: "go", tests: goTests },
    "cargo:test cargo:nextest cargo:llvm-cov": {
      language: "rust",
      tests: ({ project, cwd, args, manifests }) => cargoTests(project, cwd, args, manifests),
    },
    pytest: { language: "python", tests: pathTests },
    unittest: { language: "python", tests: allBelow },
    "node:test mocha": { language: "javascript", tests: pathTests },
    "jest vitest ava bun:test": { language: "javascript", tests: allBelow },
  },
]);

const NAMED_AS_TESTS = /[._](?:test|spec)\.\w+$|(?:^|\/)test_[^/]*\.py$|(?:^|\/)tests\/[^/]+\.rs$/;

/** Unlike a helper, such a file is run only by a runner that collects it. */
export const holdsTests = (path: string): boolean => NAMED_AS_TESTS.test(path);

/** A step's `folder` is from the workspace's root. */
export const stepSees = (step: Step, path: string, manifests: Manifests): boolean => {
  const cwd = posix.join(step.folder ?? ".", ".");
  const project = projectOf(path, manifests);
  const { name, role, args } = toolOf(step);
  const isInProject = project !== undefined && project.folder !== "." && isWithin(project.folder, cwd);
  // A linter or a build that somebody aimed at this very project is the check that they chose for it.
  if (role !== "tests" && role !== "script") return isInProject && role !== "chore";
  if (/[$`]/.test(cwd)) return true;

  const runner = runnerOf(name);
  if (runner !== undefined && runner.language === project?.language) {
    return runner.tests({ path, project, cwd, args, manifests });
  }
  // A stray script in another language is no project that a check has missed.
  if (runner !== undefined && project?.manifest !== undefined) return false;
  const script = posix.join(cwd, args[0] ?? "");
  const runsTestFile = isOneOf(programOf(step), "node python python3") && isTestFile(script) && holdsTests(script);
  if (runsTestFile && project?.manifest !== undefined) return projectOf(script, manifests)?.folder === project.folder;
  return isWithin(cwd, path) || isInProject || step.words.some((word) => word.includes("../"));
};
