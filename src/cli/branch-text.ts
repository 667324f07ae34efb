// What `prove --base` and `seal --base` say. Their reader may never have met Gravitas.
import { CONFIG_PATH } from "../domain/config.ts";
import { commandLine, plural, someOf } from "../domain/text.ts";
import type { Backing, Verdict } from "../domain/verdict.ts";
import type { BranchComparison } from "../observe/git/branch.ts";
import type { BranchProof } from "../task/branch/prove.ts";
import type { BranchRules } from "../task/branch/rules.ts";
import type { Assessment } from "../task/subject.ts";
import { table } from "./output.ts";
import { verdictLines } from "./verdict-text.ts";

const sourceOf = ({ source, discovered }: BranchRules, base: string): string => {
  if (discovered) return "found in the project";
  if (source === "base") return `from ${CONFIG_PATH} on ${base}`;
  return `from ${CONFIG_PATH} in the working tree`;
};

const configLines = ({ source, ignoresOwnConfig }: BranchRules, base: string): Array<string> => {
  if (ignoresOwnConfig)
    return [
      `This branch changes ${CONFIG_PATH}. A branch cannot set its own checks, so that counts once ${base} has it.`,
    ];
  if (source === "new") return [`${base} has no ${CONFIG_PATH}, so this one counts here. CI does not go by it yet.`];
  return source === "edited" ? [`The uncommitted edit of ${CONFIG_PATH} counts here. CI goes by that of ${base}.`] : [];
};

/** What is compared with what, and by which checks. */
export const openingLines = (comparison: BranchComparison, rules: BranchRules, { work }: Assessment): Array<string> => {
  const { branch, base, fork, tip } = comparison;
  const from = fork === tip ? `${base} (${fork.slice(0, 7)})` : `${fork.slice(0, 7)}, where it left ${base}`;
  const compared = `Comparing ${branch} and its working tree with ${from}: ${plural(work.changed.length, "file")} changed.`;
  if (work.changed.length === 0) return [compared];
  const checks = work.needed.map(({ id, command, cwd }) => [
    id,
    commandLine(command) + (cwd ? ` in ${cwd}` : ""),
    rules.discovered?.has(id) ? `(${rules.discovered.get(id)})` : "",
  ]);
  const listed =
    checks.length === 0 ? [] : [`Checks, ${sourceOf(rules, base)}:`, ...table(checks).map((row) => `  ${row}`)];
  return [compared, ...configLines(rules, base), ...listed, ""];
};

const VERIFIED: Record<Backing, string> = {
  shown: "The checks pass, none was weakened, and they fail when the change is taken out. So they do test it.",
  exercised:
    "The checks pass, none was weakened, and they run the changed code. None shows a change of behaviour, as after a refactor: a fix or a feature still needs a test that tells the difference.",
  "no-code": "The checks pass, and none was weakened. There is no changed code for a test to reach.",
  untested: "The checks pass, and none was weakened. They do not reach the change, which is excused from that.",
  unknown:
    "The checks pass, and none was weakened. That says that nothing tested broke, and not that the change works.",
};

const meaningOf = ({ verdict, backing, gaps, waivers }: Verdict, couldNotTell: boolean): string => {
  if (verdict === "verified")
    return VERIFIED[backing].replace("weakened", waivers.length > 0 ? "$& without a waiver" : "$&");
  if (couldNotTell) return "The checks could not run, so this says nothing about the change, good or bad.";
  if (gaps.some(({ kind }) => kind === "weakened"))
    return "The branch makes its checks easier to pass, so a pass would not show that it works.";
  if (gaps.every(({ kind }) => kind === "untested"))
    return "The checks pass, but they would pass just the same if the untested code were wrong.";
  return "The change is not shown to work until the checks pass on it.";
};

const idleLines = ({ base, head, tip }: BranchComparison): Array<string> => [
  `idle: nothing differs from ${base}, so there is nothing to verify.`,
  head === tip
    ? "Name the branch that the work is for, or judge the last commit with: gravitas prove --base HEAD~1"
    : `If ${base} has merged this work, name a commit from before that as --base.`,
];

const asideLines = ({ now: { seen, verdict }, runs }: BranchProof): Array<string> => {
  const listed = new Set(seen.changes.map(({ path }) => path));
  const submodules = seen.observed.changes
    .map(({ path }) => path)
    .filter((path) => !path.startsWith(".gravitas/") && !listed.has(path));
  const left = [...new Set(runs.flatMap(({ byProducts = [] }) => byProducts))].filter((path) =>
    seen.snapshot.has(path),
  );
  return [
    ...(verdict.doubts.length > 0
      ? ["A doubt does not change the verdict. It marks a line that a person should read."]
      : []),
    ...(submodules.length > 0
      ? [`A submodule counts as a dependency, so its own code was not tried: ${someOf(submodules)}`]
      : []),
    ...(left.length > 0
      ? [`The checks wrote files that git does not ignore, which do not count as changes: ${someOf(left)}`]
      : []),
  ];
};

/** The verdict, and what it means. */
export const closingLines = (proof: BranchProof, verdict: Verdict, couldNotTell: boolean): Array<string> =>
  verdict.verdict === "idle"
    ? idleLines(proof.comparison)
    : [
        ...(proof.runs.length > 0 ? [""] : []),
        // The one criterion only repeats what is compared, and nobody was asked about a waiver.
        ...verdictLines({ ...verdict, criteria: [], waivers: [] }),
        ...verdict.waivers.map((waiver) => `Waiver: this command was told to ${waiver}`),
        "",
        meaningOf(verdict, couldNotTell),
        ...asideLines(proof),
      ];
