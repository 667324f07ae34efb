import { changes, delivers, loses, RUNS_CODE, type ShellFinding, when, writes } from "../findings.ts";
import { type Arguments, isOneOf } from "../flags.ts";
import { isKnown } from "../holes.ts";
import { program } from "./shapes.ts";

const CHANGES_REFS = delivers("it changes branches or tags, but no working file");
const REWRITES = "it rewrites remote history";

function pushEffect(args: Arguments): ShellFinding {
  const refspecs = args.operands.slice(1);
  if (args.has("-n --dry-run")) return delivers("it rehearses a push");
  if (args.has("-d --delete --prune") || refspecs.some((refspec) => /^:./.test(refspec))) {
    return loses("it deletes remote branches or tags");
  }
  if (args.has("-f --force --mirror") || args.operands.some((word) => word.startsWith("+"))) return loses(REWRITES);
  if (!args.has("--force-with-lease")) return delivers("it pushes commits");

  const branches = refspecs.map((refspec) => refspec.slice(refspec.indexOf(":") + 1).replace(/^refs\/heads\//, ""));
  const isCurrent = branches.length === 1 && branches[0] === "HEAD";
  const areNamed = branches.every((name) => isKnown(name) && name !== "HEAD" && !name.includes("*"));
  if (args.has("--all --branches --tags") || !(isCurrent || areNamed)) return loses(REWRITES);
  return { kind: "loses", reason: REWRITES, leasedBranches: isCurrent ? [] : branches };
}

const PUSH_SYNTAX = {
  valued: "-o --push-option --repo --receive-pack --exec",
  abbreviated: "--force --force-with-lease --delete --mirror",
};

export const push = program(PUSH_SYNTAX, (args) => [
  ...when(args.has("--receive-pack --exec"), RUNS_CODE),
  pushEffect(args),
]);

const FILTERS = "--contains --no-contains --merged --no-merged --points-at";

export const branch = program({ valued: "--sort --format -u", abbreviated: "--delete --force" }, (args) => {
  if (args.has("-D") || (args.has("-d --delete") && args.has("-f --force"))) {
    return [loses("it deletes a branch whose commits may be merged nowhere")];
  }
  const edits = args.has(
    "-d -m -M -c -C -u -f --delete --move --copy --set-upstream-to --unset-upstream --edit-description",
  );
  const lists = args.operands.length === 0 || args.has(`-l --list -a -r --all --remotes ${FILTERS}`);
  return when(edits || !lists, CHANGES_REFS);
});

export const tag = program("-m -F -u --message --file --sort --format", (args) => {
  const lists = args.operands.length === 0 || args.has(`-l -n -v --list --verify ${FILTERS}`);
  return when(args.has("-d --delete") || !lists, CHANGES_REFS);
});

export const config = program("-f --file --blob --type --default", (args) => {
  const [first] = args.operands;
  const edits =
    args.has("-e --edit --add --unset --unset-all --replace-all --rename-section --remove-section") ||
    isOneOf(first, "set unset edit rename-section remove-section");
  const gets = args.has("-l --list --get --get-all --get-regexp --get-urlmatch") || isOneOf(first, "get list");
  if (!edits && (gets || args.operands.length < 2)) return [];
  return [changes("it changes git's settings"), ...writes(args.values("-f --file"), "edit")];
});
