import type { ProgramTable } from "../findings.ts";
import { changes, delivers, loses, outputs, prints, reads, sends, when } from "../findings.ts";
import { hasWord } from "../flags.ts";
import { DOWNLOADED, SECRET } from "../holes.ts";
import { ifFlag, program, tool } from "./shapes.ts";

const DELIVERS = delivers("it changes something on the code host, but no working file");
const CHANGES_TREE = changes("it changes working files");
const DELETES = "it deletes something on the code host";

const api = program(
  "-X -f -F -H -q -t -p --method --field --raw-field --header --jq --template --input --hostname",
  (args) => {
    const fields = args.values("-f -F --field --raw-field");
    const hasBody = fields.length > 0 || args.has("--input");
    const method = args.value("-X --method")?.toUpperCase() ?? (hasBody ? "POST" : "GET");
    // GraphQL sends its queries by POST too.
    const query = fields.find((field) => field.startsWith("query=")) ?? "";
    const isQuery =
      args.operands[0] === "graphql" && /^query=\s*(query\b|\{)/.test(query) && !/\bmutation\b/.test(query);
    if (method === "DELETE") return [loses(DELETES)];
    const files = [...args.values("--input"), ...fields.flatMap((field) => /^[^=]*=@(.+)/.exec(field)?.[1] ?? [])];
    return [...when(method !== "GET" && !isQuery, DELIVERS), sends(fields.join(""), files), prints(DOWNLOADED)];
  },
);

const publishesText = program("-b -F -t --body --body-file --title --notes --notes-file", (args) => {
  const files = args.values("-F --body-file --notes-file");
  return [DELIVERS, ...reads(files), sends(args.values("-b --body --notes").join(""), files)];
});

const publishesFiles = program("-d -f --desc --filename", ({ operands }, { stdin = "" }) => [
  DELIVERS,
  sends(stdin, operands),
]);

const forge = tool({
  valued: "-R --repo",
  reads: `status, version, help, search, pr view, pr list, pr diff, pr checks, pr status, issue view, issue list,
    issue status, repo view, repo list, run view, run list, run watch, workflow view, workflow list, release view,
    release list, gist view, gist list, label list, secret list, variable list, variable get, cache list, auth status,
    config get, config list, extension list, ruleset list, ruleset view, project list, project view, mr view, mr list,
    mr diff, ci status, ci list`,
  loses: {
    [DELETES]: `repo delete, release delete, release delete-asset, issue delete, gist delete, secret delete,
      secret remove, variable delete, run delete, project delete, codespace delete, ssh-key delete`,
  },
  verbs: {
    api,
    "auth token": () => [prints(SECRET)],
    "pr create, pr comment, pr edit, pr review, issue create, issue comment, issue edit": publishesText,
    "gist create, release upload": publishesFiles,
    "pr checkout, mr checkout, co": ifFlag("-f --force", loses("it resets a local branch"), CHANGES_TREE),
    "repo sync": ifFlag("--force", loses("it rewrites a branch's history"), CHANGES_TREE),
    "repo clone, gist clone, run download, release download, extension, codespace": program("-O --output", (args) => [
      CHANGES_TREE,
      ...outputs(args.values("-O --output")),
    ]),
    // These also switch branch or clone when a flag asks.
    "pr merge, pr close, repo fork, repo create, issue develop": ({ args }) => [
      hasWord(args, "-d -c --delete-branch --clone --checkout") ? CHANGES_TREE : DELIVERS,
    ],
  },
  otherwise: DELIVERS,
});

export const forges: ProgramTable = { "gh glab": forge };
