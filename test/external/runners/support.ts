import { symlinkSync } from "node:fs";
import { project } from "../../support/project.ts";
import { nodeModules, RUNNER_VARIABLES } from "./programs.js";

export { nodeModules, RUNNER_VARIABLES };

const IGNORED = "node_modules\ntarget\n__pycache__\n.pytest_cache\ncoverage\n";

/** A scratch project in which every runner can be started. One with a `package.json` gets Vitest, Jest and Mocha. */
export const runnerProject = (files: Record<string, string>, options: Parameters<typeof project>[1] = {}) => {
  const made = project({ ".gitignore": IGNORED, ...files }, options);
  Object.assign(made.env, RUNNER_VARIABLES);
  if ("package.json" in files) symlinkSync(nodeModules(), made.path("node_modules"));
  return made;
};
