// A check that passes says nothing of a file that it never looks at.
import * as Arr from "effect/Array";
import { posix } from "node:path";
import { holdsTests } from "../analysis/projects/sight.ts";
import { CONFIG_PATH } from "../domain/config.ts";
import type { Matcher } from "../domain/globs.ts";
import { someOf } from "../domain/text.ts";
import type { TrialFacts } from "../domain/trials.ts";
import type { Change, Gap, Unseen } from "../domain/verdict.ts";
import { amendCommand, type GateCase } from "./gaps.ts";

/** A check that does not look at a file may still load it, and only the trials can tell. */
const staysUnseen = ({ path, kind, unseen }: Change, { files, redTests }: TrialFacts): boolean => {
  if (unseen === undefined) return false;
  if (holdsTests(path)) return !redTests.some((test) => test.path === path);
  const tried = files.find((file) => file.path === path);
  // Only its comments or its layout changed, or it is generated.
  if (tried === undefined || tried.isAside) return false;
  const hasRun = tried.ran + tried.ranOnLoad > 0 || (kind === "modified" && tried.hasTests === true);
  const isSeenNotToRun = tried.unseen === undefined && tried.missed.length > 0;
  return !hasRun && (unseen.isCertain === true || isSeenNotToRun);
};

const USUAL_COMMANDS: Readonly<Record<string, ReadonlyArray<string>>> = {
  "go.mod": ["go", "test", "./..."],
  "Cargo.toml": ["cargo", "test"],
  "package.json": ["npm", "test"],
  "pyproject.toml": ["python3", "-m", "pytest"],
  "setup.py": ["python3", "-m", "pytest"],
};

const remedyFor = ({ manifest, outsideInputsOf }: Unseen): string => {
  if (outsideInputsOf !== undefined) return `add that to the "inputs" of ${outsideInputsOf} in ${CONFIG_PATH}`;
  const addCheck = `add a check that runs it to "validators" in ${CONFIG_PATH}`;
  const command = USUAL_COMMANDS[posix.basename(manifest ?? "")];
  if (manifest === undefined || command === undefined) return addCheck;
  const cwd = posix.dirname(manifest);
  const example = cwd === "." ? { id: "test-all", command } : { id: `test-${posix.basename(cwd)}`, command, cwd };
  return `${addCheck}, such as ${JSON.stringify({ ...example, required: true })}`;
};

/** One gap for each thing that the config lacks. `counts` tells the task's own changes that nothing excuses. */
export const unseenGaps = ({ observed, gravitas }: GateCase, facts: TrialFacts, counts: Matcher): Array<Gap> => {
  const changes = observed.changes.filter((change) => counts(change.path) && staysUnseen(change, facts));
  const byRemedy = Arr.groupBy(changes, ({ unseen = {} }) => remedyFor(unseen));
  return Object.entries(byRemedy).map(([remedy, group]) => {
    const paths = group.map(({ path }) => path);
    return {
      kind: "untested",
      message: `No check can see ${someOf(paths)}.`,
      next: `Ask the person to ${remedy}, then run: ${gravitas} task amend --reason "new checks" --reload-config. If it cannot be tested, say so, or ask the person with: ${amendCommand(gravitas, "--allow-untested", paths)}`,
      paths,
      remedy,
    };
  });
};
