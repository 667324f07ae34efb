import type { Program, ProgramTable } from "../findings.ts";
import { changes, loses, outputs, prints, runs, runsScript, when } from "../findings.ts";
import { hasWord, parseArguments } from "../flags.ts";
import { SECRET } from "../holes.ts";
import { remoteCopy } from "./network.ts";
import { ifFlag, losesUnlessRehearsed, ordered, program, tool } from "./shapes.ts";

const CHANGES_CONTAINERS = changes("it changes containers or images");
const CHANGES_CLUSTER = changes("it changes a cluster");
const DELETES_VOLUMES = "it deletes volumes and the data in them";

const RUN_FLAGS = `-e -u -w -v -p -m -l -h --env --env-file --user --workdir --volume --mount --publish --name --network
  --net --platform --entrypoint --label --memory --cpus --restart --add-host --hostname --gpus --pull --index --cap-add`;

/** `exec` resolves to its inner command. The first operand is the container, service or image. */
const exec = ordered(RUN_FLAGS, ({ operands: [, ...argv] }) => [
  runs(argv[0] === "--" ? argv.slice(1) : argv, { remote: true, orElse: CHANGES_CONTAINERS }),
]);

const run: Program = (invocation) => [CHANGES_CONTAINERS, ...exec(invocation)];

/** Only a copy out of a container writes a file here. */
const copy = program("-n -c --namespace --container --index", ({ operands }) => {
  const withoutNamespaces = operands.map((word) => word.replace(/^[\w-]+\/(?=[\w-]+:)/, ""));
  return [CHANGES_CONTAINERS, ...remoteCopy(withoutNamespaces).filter(({ kind }) => kind === "writes")];
});

const removing = (flags: string, reason: string) =>
  ifFlag(flags, loses(reason), CHANGES_CONTAINERS, "-t --timeout --rmi");

const compose = tool({
  valued: "-f -p --file --project-name --profile --env-file --project-directory",
  reads: "ps, ls, logs, images, top, port, version, events",
  verbs: {
    exec,
    run,
    cp: copy,
    "down, rm": removing("-v --volumes", DELETES_VOLUMES),
    config: program("-o --output", (args) => outputs(args.values("-o --output"))),
  },
  otherwise: CHANGES_CONTAINERS,
});

const docker = tool({
  valued: "-H -c -l --host --context --config --log-level",
  reads: `ps, images, logs, inspect, version, info, top, stats, port, diff, history, search, events, system df,
    system info, container ls, container ps, container logs, container inspect, image ls, image list, image inspect,
    image history, volume ls, volume inspect, network ls, network inspect, context ls, context show, buildx ls,
    service ls, service ps, service logs, stack ls, node ls, manifest inspect`,
  loses: {
    [DELETES_VOLUMES]: "volume rm, volume remove, volume prune, system reset",
    "it deletes containers, images or networks in bulk": "system prune, container prune, network prune",
    "it takes down running services": "stack rm, service rm, swarm leave",
  },
  verbs: {
    compose,
    "cp, container cp": copy,
    "exec, container exec": exec,
    "run, container run": run,
    "rm, container rm": removing("-f -v --force --volumes", "it deletes containers with their data"),
    "image prune": removing("-a --all", "it deletes every unused image"),
  },
  otherwise: CHANGES_CONTAINERS,
});

const KUBE_FLAGS =
  "-n -s -c -f -l -o --namespace --context --kubeconfig --cluster --user --server --as --token --request-timeout --kube-context";

const deletesFromCluster = losesUnlessRehearsed("it deletes or evicts a cluster's resources", CHANGES_CLUSTER);

const kubectl = tool({
  valued: KUBE_FLAGS,
  reads: `describe, logs, top, explain, version, api-resources, api-versions, events, diff, wait, auth can-i,
    auth whoami, config view, config current-context, config get-contexts, rollout status, rollout history`,
  verbs: {
    get: ({ args }) => when(hasWord(args, /^secrets?\b/), prints(SECRET)),
    cp: copy,
    "cluster-info": ({ args }) => when(args.includes("dump"), CHANGES_CLUSTER),
    "delete, drain": deletesFromCluster,
    "apply, replace": (invocation) =>
      hasWord(invocation.args, "--prune --force") ? deletesFromCluster(invocation) : [CHANGES_CLUSTER],
    scale: program("--replicas", (args) => [
      args.value("--replicas") === "0" ? loses("it stops a workload") : CHANGES_CLUSTER,
    ]),
    exec: ({ args }) => {
      const { operands, separator = 1 } = parseArguments(args, { valued: KUBE_FLAGS });
      return [runs(operands.slice(separator), { remote: true, orElse: CHANGES_CLUSTER })];
    },
  },
  otherwise: CHANGES_CLUSTER,
});

export const containers: ProgramTable = {
  "docker podman nerdctl": docker,
  "docker-compose podman-compose": compose,
  "kubectl oc": kubectl,
  helm: tool({
    valued: KUBE_FLAGS,
    reads: "list, ls, status, get, history, show, search, version, env, repo list",
    loses: { "it removes or reverts a release": "uninstall, delete, del, un, rollback" },
    otherwise: CHANGES_CLUSTER,
  }),
  "kind minikube k3d eksctl kops colima argocd flux": tool({
    reads: "get, status, version, list, cluster list, app list, app get",
    loses: { "it deletes a cluster or what runs in it": "delete, cluster delete, app delete, uninstall" },
    otherwise: CHANGES_CLUSTER,
  }),
  vagrant: tool({
    reads: "status",
    loses: { "it deletes a virtual machine": "destroy" },
    verbs: {
      ssh: program("-c", (args) => [CHANGES_CONTAINERS, runsScript(args.value("-c") ?? "", { remote: true })]),
    },
  }),
};
