// Finds the changed code that lies where no check looks.
import { posix } from "node:path";
import type { Matcher } from "../../domain/globs.ts";
import type { Unseen } from "../../domain/verdict.ts";
import { isCode } from "../file-names.ts";
import type { Step } from "../scripts/steps.ts";
import { isAside, sideOf } from "../sides.ts";
import { foldersUsedBy, isFixture, type Manifests, type Project, projectOf, projectsAround } from "./projects.ts";
import { holdsTests, stepSees } from "./sight.ts";

/** A validator, as what it comes down to. */
export interface Watcher {
  readonly id: string;
  readonly isInput: Matcher;
  readonly steps: ReadonlyArray<Step>;
}

/** Nobody expects a check for an example or a fixture, and a helper of the tests is loaded from anywhere. */
export const needsCheck = (path: string): boolean =>
  isCode(path) && !isAside(path) && !isFixture(path) && (sideOf(path) === "source" || holdsTests(path));

/** Go and Cargo compile a project inside another only where a manifest names its folder. */
const isWalledOff = ({ language, folder }: Project, manifests: Manifests): boolean =>
  (language === "go" || language === "rust") &&
  projectsAround(folder, language, manifests).length > 1 &&
  ![...manifests].some(([path, text]) => posix.dirname(path) !== folder && foldersUsedBy(path, text).includes(folder));

export const unseenBy = (watchers: ReadonlyArray<Watcher>, path: string, manifests: Manifests): Unseen | undefined => {
  const seeing = watchers.filter(({ steps }) => steps.some((step) => stepSees(step, path, manifests)));
  // People list a check's sources as its inputs, and leave out its tests.
  if (seeing.some(({ isInput }) => isInput(path) || holdsTests(path))) return undefined;
  if (seeing[0] !== undefined) return { outsideInputsOf: seeing[0].id };

  const project = projectOf(path, manifests);
  const isCertain = holdsTests(path) || (project !== undefined && isWalledOff(project, manifests));
  return { manifest: project?.manifest, isCertain: isCertain || undefined };
};
