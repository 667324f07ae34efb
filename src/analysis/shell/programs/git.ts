import {
  ANSWERS,
  changes,
  delivers,
  discards,
  type Findings,
  keeping,
  loses,
  outputs,
  type Program,
  type ProgramTable,
  RUNS_CODE,
  runsScript,
  searches,
  shows,
  unknown,
  when,
  within,
  writes,
} from "../findings.ts";
import { type Arguments, isOneOf, lookupIn, withDefault } from "../flags.ts";
import { UNKNOWN, WILDCARD } from "../holes.ts";
import { mentionedUrls } from "../mentions.ts";
import { patchedFiles, revertsPipedDiff } from "./files.ts";
import { branch, config, push, tag } from "./git-refs.ts";
import { QUIET_FLAGS } from "./readers.ts";
import { always, ifFlag, ordered, program, readOnly, tool } from "./shapes.ts";
import { transfers } from "./transfers.ts";

const CHANGES_TREE = changes("it changes working files through git");
const CHANGES_REPOSITORY = delivers("it changes the repository, but no working file");
const PRUNES = loses("it erases unreachable commits");
const REWRITES_HISTORY = loses("it rewrites the repository's history");
const DISCARDS = "it discards uncommitted changes";

/** Git matches a pathspec's wildcards at any depth, and its magic can reach anywhere. */
const pathspecs = (words: ReadonlyArray<string>): string[] =>
  words.map((word) => (word.startsWith(":") || /(?<!\ufdd3)[*?]/.test(word) ? UNKNOWN : word));

const restoration = (words: ReadonlyArray<string>): Findings => {
  const paths = withDefault(pathspecs(words), UNKNOWN);
  return [discards(DISCARDS, paths, "changes"), ...writes(paths, "restore")];
};

const RESETS_TREE: Findings = [
  { kind: "loses", reason: DISCARDS, discards: [{ path: ".", what: "changes", wholeTree: true }] },
  CHANGES_TREE,
];

/** Branches such as `release/1.3` and `v2.0` have dots too, but rarely an extension made of letters. */
const looksLikePath = (word: string): boolean =>
  /^\.|^[/:]|\/$|\.[a-wyzA-Z][a-zA-Z\d]{0,9}$|[*?]|(^|\/)(Makefile|Dockerfile|LICENSE|README)$/.test(word) ||
  word.includes(WILDCARD);

const USUAL_BRANCH = /^(origin|upstream|dependabot|renovate|feat|fix|bugfix|hotfix|chore)\//;

const checkout = program({ valued: "-b -B --orphan --conflict", abbreviated: "--force" }, (args) => {
  const { operands, separator } = args;
  // Taking one side of a conflict in named files loses only the markers.
  const picksSide =
    args.has("--ours --theirs") && operands.length > 0 && operands.every((word) => /\w\.\w+$/.test(word));
  if (picksSide) return writes(pathspecs(operands), "restore");
  if (separator !== undefined && separator < operands.length) return restoration(operands.slice(separator));
  if (args.has("-f --force")) return RESETS_TREE;
  if (args.has("-b -B --orphan")) return [operands.length === 0 ? CHANGES_REPOSITORY : CHANGES_TREE];
  if (args.has("--ours --theirs -p --patch --pathspec-from-file")) return restoration(operands);
  const [first = ""] = operands;
  const paths = looksLikePath(first) && !USUAL_BRANCH.test(first) ? operands : operands.slice(1);
  return paths.length > 0 ? restoration(paths) : [CHANGES_TREE];
});

const CREATES = "-c -C --create --force-create";

const switchBranch = program({ valued: CREATES, abbreviated: "--discard-changes --force" }, (args) => {
  if (args.has("-f --force --discard-changes")) return RESETS_TREE;
  return [args.has(CREATES) && args.operands.length === 0 ? CHANGES_REPOSITORY : CHANGES_TREE];
});

const restore = program({ valued: "-s --source", abbreviated: "--worktree --staged" }, (args) =>
  args.has("-S --staged") && !args.has("-W --worktree") ? [CHANGES_REPOSITORY] : restoration(args.operands),
);

const reset = program({ abbreviated: "--hard" }, (args) => {
  // `--merge` throws away what is staged.
  if (args.has("--merge") && !args.has("--hard")) return RESETS_TREE;
  if (!args.has("--hard")) return [args.has("--keep") ? CHANGES_TREE : CHANGES_REPOSITORY];
  const staysPut = args.operands.every((word) => word === "HEAD");
  return staysPut ? RESETS_TREE : [loses("it discards uncommitted changes and may drop commits")];
});

const clean = program({ valued: "-e --exclude", abbreviated: "--dry-run" }, (args) => {
  if (args.has("-n --dry-run")) return [];
  const paths = withDefault(pathspecs(args.operands), ".");
  const deletes = (...kinds: Array<"untracked" | "ignored">) => [
    discards("it deletes files that git does not track", paths, ...kinds),
    CHANGES_TREE,
  ];
  if (args.has("-X")) return deletes("ignored");
  return args.has("-x") ? deletes("untracked", "ignored") : deletes("untracked");
});

const remove = program({ abbreviated: "--force --dry-run --cached" }, (args) => {
  if (args.has("-n --dry-run")) return [];
  if (args.has("--cached")) return [CHANGES_REPOSITORY];
  const paths = pathspecs(args.operands);
  // Without force, git refuses to remove a file that has changes.
  return [
    ...when(args.has("-f --force"), discards(DISCARDS, paths, "changes")),
    CHANGES_REPOSITORY,
    ...writes(paths, "delete"),
  ];
});

const move = program({ abbreviated: "--force --dry-run" }, (args) =>
  args.has("-n --dry-run") ? [] : [CHANGES_REPOSITORY, ...keeping(!args.has("-f --force"), transfers(args, "move"))],
);

const inspect = program({ valued: "--output -S -G -L --grep --author", abbreviated: "--output --ext-diff" }, (args) => [
  ...outputs(args.values("--output")),
  ...when(args.has("--ext-diff --open-files-in-pager --upload-pack --exec"), RUNS_CODE),
  ...when(args.has("--quiet --exit-code --is-ancestor --verify --no-index --check"), ANSWERS),
]);

const eraseReflog = program({ abbreviated: "--dry-run" }, (args) =>
  when(!args.has("-n --dry-run"), loses("it erases the record of lost commits")),
);

const forcibly = (reason: string) => ifFlag("-f --force", loses(reason), CHANGES_TREE);

const removeWorktree = program("", (args) => {
  // Git also finds a work tree by the end of its path, so only a full one says which folder goes.
  const folders = args.operands.map((word) => (/^(\.{0,2}|[A-Za-z]:)\//.test(word) ? word : UNKNOWN));
  const loss = discards("it deletes a work tree with its uncommitted changes", folders, "all");
  return [...when(args.has("-f --force"), loss), CHANGES_TREE];
});

/** A subcommand that lists when it is given no verb. */
const listing =
  (verbs: Program): Program =>
  (invocation) =>
    invocation.args.every((word) => word.startsWith("-")) ? [] : verbs(invocation);

const subcommands: ProgramTable = {
  [`status log show diff shortlog describe rev-parse rev-list ls-files ls-tree ls-remote cat-file
    show-ref show-branch for-each-ref merge-base name-rev diff-tree diff-files diff-index range-diff cherry whatchanged
    count-objects check-attr check-ref-format check-mailmap verify-commit verify-tag verify-pack var version help
    patch-id`]: inspect,
  "blame annotate": (invocation) => [...inspect(invocation), ...shows(invocation.args.slice(-1).filter(looksLikePath))],
  add: program("", (args) => when(!args.has("-n --dry-run"), CHANGES_REPOSITORY)),
  "check-ignore": always(ANSWERS),
  grep: program({ valued: "-e -f -A -B -C -m", abbreviated: "--open-files-in-pager" }, (args) => [
    ANSWERS,
    ...when(!args.has(`${QUIET_FLAGS} -L --name-only`), ...searches(["."], true)),
    ...when(args.has("-O --open-files-in-pager"), RUNS_CODE),
  ]),
  "stage commit update-index write-tree commit-tree mktree pack-refs repack merge-tree": always(CHANGES_REPOSITORY),
  fetch: ifFlag("--upload-pack", RUNS_CODE, CHANGES_REPOSITORY),
  [`pull merge cherry-pick revert am init clone mergetool difftool sparse-checkout format-patch bundle maintenance
    rerere replace subtree merge-file send-email`]: always(CHANGES_TREE),
  checkout,
  switch: switchBranch,
  restore,
  reset,
  clean,
  rm: remove,
  mv: move,
  push,
  branch,
  tag,
  config,
  rebase: program("-x --exec", (args) => [CHANGES_TREE, ...args.values("-x --exec").map((text) => runsScript(text))]),
  apply: program("-p -C --directory", (args, { stdin }) =>
    args.has("--check --stat --numstat --summary") && !args.has("--apply")
      ? []
      : [CHANGES_TREE, ...revertsPipedDiff(args, stdin), ...patchedFiles(stdin)],
  ),
  archive: program("-o --output --format --prefix", (args) => [
    ...outputs(args.values("-o --output")),
    ...when(args.has("--remote --exec"), RUNS_CODE),
  ]),
  stash: tool({
    valued: "-m --message",
    verbs: { "list, show": inspect },
    loses: { "it throws away stashed work": "drop, clear" },
    otherwise: CHANGES_TREE,
  }),
  worktree: tool({ reads: "list", verbs: { remove: removeWorktree }, otherwise: CHANGES_TREE }),
  submodule: listing(
    tool({
      reads: "status, summary",
      verbs: {
        "deinit, update": forcibly("it discards uncommitted changes in submodules"),
        foreach: ordered("", ({ operands }) => [runsScript(operands.join(" "), { cwd: UNKNOWN })]),
      },
      otherwise: CHANGES_TREE,
    }),
  ),
  remote: listing(tool({ reads: "show, get-url", otherwise: CHANGES_REPOSITORY })),
  notes: listing(tool({ reads: "list, show", otherwise: CHANGES_REPOSITORY })),
  lfs: tool({ reads: "ls-files, status, env, version", otherwise: CHANGES_TREE }),
  bisect: tool({ reads: "log", otherwise: CHANGES_TREE }),
  reflog: (invocation) => (isOneOf(invocation.args[0], "expire delete drop") ? eraseReflog : inspect)(invocation),
  gc: program("", (args) => [isOneOf(args.value("--prune"), "now all") ? PRUNES : CHANGES_REPOSITORY]),
  prune: program("", (args) => when(!args.has("-n --dry-run"), PRUNES)),
  "filter-branch": always(REWRITES_HISTORY),
  "filter-repo": program("", (args) => [args.has("--dry-run --analyze") ? CHANGES_REPOSITORY : REWRITES_HISTORY]),
  "update-ref": ifFlag("-d", loses("it deletes a ref"), CHANGES_REPOSITORY, "-m"),
  "symbolic-ref": program("-m", (args) =>
    when(args.operands.length > 1 || args.has("-d --delete"), CHANGES_REPOSITORY),
  ),
  "hash-object": ifFlag("-w", CHANGES_REPOSITORY),
  fsck: ifFlag("--lost-found", CHANGES_REPOSITORY),
  "checkout-index": forcibly(DISCARDS),
  "read-tree": program("", (args) => (args.has("--reset") && args.has("-u") ? RESETS_TREE : [CHANGES_TREE])),
};

const subcommandNamed = lookupIn([subcommands]);

/** Settings that only change how output looks. Any other may name a program to run. */
const COSMETIC_SETTING = /^(color\.|advice\.|user\.|core\.quotepath|core\.pager=(cat)?$|log\.date|safe\.directory)/i;

function globalEffects(args: Arguments): Findings {
  const settings = args.values("-c --config-env").filter((setting) => !COSMETIC_SETTING.test(setting));
  const aliases = settings.flatMap((setting) => /^alias\.[^=]*=(.*)/s.exec(setting)?.[1] ?? []);
  const overrides = settings.length > 0 || args.values("--exec-path").length > 0;
  return [
    ...args.values("-C --work-tree").map(within),
    ...when(overrides, changes("it overrides git's settings, which can run programs")),
    ...aliases.map((alias) => runsScript(alias.startsWith("!") ? alias.slice(1) : `git ${alias}`)),
  ];
}

/** These can reach another repository, or another work tree of this one. */
const FAR_REACHING = "push worktree filter-repo";

const keptInRepository = (findings: Findings): Findings =>
  findings.map((finding) => (finding.kind === "loses" ? { ...finding, staysInRepository: true } : finding));

export const git: ProgramTable = {
  git: ordered("-C -c --git-dir --work-tree --namespace --config-env", (args, invocation) => {
    const [verb, ...rest] = args.operands;
    if (verb === undefined) return [];
    const subcommand = rest[0] === "--help" || rest[0] === "-h" ? readOnly : subcommandNamed(verb);
    const findings = subcommand?.({ name: verb, args: rest, stdin: invocation.stdin }) ?? [
      unknown(`it runs git ${verb}, which may be an alias`),
    ];
    const requests = isOneOf(verb, "clone fetch pull push ls-remote submodule") ? mentionedUrls(rest) : [];
    const reachesFar = isOneOf(verb, FAR_REACHING) || args.has("--git-dir --work-tree -c --config-env");
    return [
      ...(args.flags.length > 0 ? globalEffects(args) : []),
      ...(reachesFar ? findings : keptInRepository(findings)),
      ...requests,
    ];
  }),
};
