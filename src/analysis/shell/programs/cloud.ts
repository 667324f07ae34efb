import { changes, loses, prints, type Program, type ProgramTable, when } from "../findings.ts";
import { hasWord, isOneOf, parseArguments } from "../flags.ts";
import { SECRET } from "../holes.ts";
import { remoteCopy } from "./network.ts";
import { isRehearsal, program, tool } from "./shapes.ts";
import { statementLosses } from "./sql.ts";

const CALLS_CLOUD = changes("it may change cloud resources");
const DELETES = "it deletes cloud resources or their data";
const APPLIES = "it changes infrastructure";

const DELETING_VERB =
  /^(batch-)?(delete|destroy|terminate|purge|deregister)(-|$)|^(rm|rb|remove|undeploy|schedule-key-deletion)$|:(destroy|reset|delete)$/;
const READING_VERB = /^(describe|list)(-|$)|^(ls|show|whoami|get-caller-identity|get-value|get-iam-policy)$/;
const OTHER_VERB =
  /^(get|create|update|set|add|put|start|stop|restart|import|export|invoke|submit|publish|enable|disable)(-|$)|^(deploy|run|ssh|exec|cp|mv)$/;

const isVerb = (word: string) => DELETING_VERB.test(word) || READING_VERB.test(word) || OTHER_VERB.test(word);

const CLOUD_FLAGS = `-g -n -o -a --region --profile --output --endpoint-url --query --project --account --zone --format
  --subscription --resource-group --name --app --configuration`;

/** Cloud CLIs have thousands of commands, but name them alike: groups, then a verb, then flags. */
const byVerb: Program = ({ args }) => {
  const [first = "", ...later] = parseArguments(args, { valued: CLOUD_FLAGS }).operands;
  // `run` and `deploy` are also the names of groups, so the first word is the verb only if no later one is.
  const verb = later.find(isVerb) ?? first;
  if (DELETING_VERB.test(verb)) return [isRehearsal(args) ? CALLS_CLOUD : loses(DELETES)];

  // After an unknown flag, the word may be that flag's value.
  const isCertain = !args[args.indexOf(verb) - 1]?.startsWith("-") && (verb !== first || later.length === 0);
  if (isCertain && (READING_VERB.test(verb) || isOneOf(verb, "status version info logs"))) return [];
  const revealsSecret = hasWord([first, ...later], /secret|token/);
  return [CALLS_CLOUD, ...args.flatMap(statementLosses), ...when(revealsSecret, prints(SECRET))];
};

const bucketCopy = program(
  "--exclude --include --acl --profile --region --content-type --cache-control",
  (args, invocation) => {
    if (isRehearsal(invocation.args)) return [CALLS_CLOUD];
    const deletes = args.has("--delete --delete-unmatched-destination-objects -d");
    const copies = remoteCopy(args.operands);
    return [...when(deletes, loses("it deletes files that the source lacks")), CALLS_CLOUD, ...copies];
  },
);

/** A CLI that also copies files to and from buckets. */
function withBuckets(copyVerbs: string): Program {
  const copies = tool({ valued: CLOUD_FLAGS, verbs: { [copyVerbs]: bucketCopy }, otherwise: CALLS_CLOUD });
  return (invocation) => {
    const findings = copies(invocation);
    return findings.length > 1 ? findings : byVerb(invocation);
  };
}

const terraform = tool({
  unbundled: true,
  reads: "version, show, output, graph, state list, state show, workspace list, workspace show",
  loses: {
    [APPLIES]: "apply, destroy, run-all apply, run-all destroy, taint",
    "it discards infrastructure state": "state rm, state push, workspace delete, force-unlock",
  },
  verbs: {
    fmt: ({ args }) => when(!hasWord(args, "-check -write=false"), changes("it rewrites source files")),
  },
});

export const cloud: ProgramTable = {
  "terraform tofu terragrunt": terraform,
  pulumi: tool({
    valued: "-s -C --stack --cwd",
    reads: "version, whoami, stack ls, stack output",
    loses: { [APPLIES]: "up, update, destroy, down, stack rm, state delete" },
  }),
  "cdk aws-cdk cdktf sam serverless sls sst": tool({
    valued: "--profile --stage --app",
    loses: { [APPLIES]: "deploy, destroy, delete, remove" },
  }),
  aws: withBuckets("s3 cp, s3 sync, s3 mv"),
  gcloud: withBuckets("storage cp, storage rsync, storage mv"),
  gsutil: withBuckets("cp, rsync, mv"),
  rclone: tool({
    reads: "ls, lsd, lsl, lsf, size, listremotes, version",
    loses: { [DELETES]: "delete, deletefile, purge, sync, cleanup" },
    verbs: { "copy, copyto, move": bucketCopy },
  }),
  "az doctl hcloud linode-cli oci bq fly flyctl heroku vercel netlify wrangler firebase railway neonctl pscale turso vault consul nomad":
    byVerb,
  "ansible ansible-playbook packer": () => [CALLS_CLOUD],
};
