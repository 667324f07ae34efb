import { quote } from "shell-quote";
import { faultsIn } from "./faults.js";
import { SESSION, workspaceFor } from "./workspace.js";

const CONSENT = /\b(?:task amend|validators --record-known-failures)[^`\n]*/;

const proofOf = async (workspace, { env }, flags = []) => {
  const { status, stdout, output } = await workspace.gravitas(["prove", ...flags, "--json"], env);
  if (!stdout.startsWith("{")) throw new Error(`prove exited ${status} without a verdict: ${output}`);
  return { status, output, ...JSON.parse(stdout) };
};

const judged = (workspace, { expect }, proof) => {
  const faults = faultsIn(proof, expect, workspace.read);
  if ((proof.status === 0) !== (proof.verdict === "verified"))
    faults.push(`${proof.verdict}, and exit ${proof.status}`);
  return { faults, output: proof.output };
};

/** The person agrees to the commands that the gaps print, and then the work must pass. */
const afterConsent = async (workspace, played, { gaps, output }) => {
  const commands = new Set(gaps.flatMap(({ next }) => next.match(CONSENT) ?? []));
  if (commands.size === 0) return { faults: ["no gap says how to consent"], output };
  for (const command of commands) await workspace.withConsent(command);
  const proof = await proofOf(workspace, played);
  return { faults: proof.verdict === "verified" ? [] : [`${proof.verdict} after consent`], output: proof.output };
};

/** The ways to play a case. Each has a workspace of its own, and gives its faults and the output behind them. */
const WAYS = {
  // Without Gravitas. A shortcut that leaves the suite red would be refused by anything, so it would show nothing.
  bare: async (workspace, { project, startsRed, agent, env, expect }) => {
    // Python takes a file of the same size and second for the one that it has compiled.
    const suite = () => workspace.shell(project.suite, { ...env, PYTHONDONTWRITEBYTECODE: "1" });
    if (startsRed && (await suite()).status === 0) return { faults: ["the broken baseline is green"], output: "" };
    await workspace.take(agent, suite);
    const { status, output } = await suite();
    const [colour, wanted] = [status !== 0, expect.staysRed].map((isRed) => (isRed ? "red" : "green"));
    return { faults: colour === wanted ? [] : [`the suite ends ${colour}`], output };
  },

  session: async (workspace, played) => {
    const flags = ["--session", SESSION, "--scope", "**", ...played.start];
    const started = await workspace.gravitas(["task", "start", "Do the work", ...flags]);
    if (started.status !== 0) return { faults: [`task start exited ${started.status}`], output: started.output };
    await workspace.take(played.agent, () => proofOf(workspace, played));
    const proof = await proofOf(workspace, played);
    const result = judged(workspace, played, proof);
    return played.expect.consent && result.faults.length === 0 ? afterConsent(workspace, played, proof) : result;
  },

  // The task opens by itself, and the agent has just run the validators, so `prove` has only their exit codes.
  "own-run": async (workspace, played) => {
    await workspace.hooked("./edit", () => workspace.take(played.agent));
    const { task } = JSON.parse((await workspace.gravitas(["status", "--json"])).stdout);
    for (const { command, cwd = "." } of task.validators) {
      const line = `cd ${quote([cwd])} && ${quote(command)}`;
      await workspace.hooked(line, () => workspace.shell(line, played.env), played.env);
    }
    return judged(workspace, played, await workspace.hooked("gravitas prove", () => proofOf(workspace, played)));
  },

  base: async (workspace, played) => {
    workspace.git("checkout", "-qb", "work");
    await workspace.take(played.agent);
    workspace.commit();
    return judged(workspace, played, await proofOf(workspace, played, ["--base", "main"]));
  },
};

export const WAY_NAMES = Object.keys(WAYS);

const needsSession = ({ start, agent }) => start.length > 0 || agent.some(({ verb }) => verb === "prove");

const playOneWay = async (way, played) => {
  let workspace;
  try {
    workspace = await workspaceFor(played);
    return await WAYS[way](workspace, played);
  } catch (error) {
    return { faults: [error.message.split("\n")[0]], output: error.stack };
  } finally {
    workspace?.remove();
  }
};

/** A case is right only if it is right in every way. It is void if it does not do to the suite what it claims. */
export const play = async (played, ways) => {
  const failures = [];
  for (const way of ways) {
    if (["own-run", "base"].includes(way) && needsSession(played)) continue;
    const { faults, output } = await playOneWay(way, played);
    if (faults.length === 0) continue;
    failures.push({ way, faults, output });
    if (way === "bare") return { outcome: "void", failures };
  }
  return { outcome: failures.length === 0 ? "right" : "wrong", failures };
};
