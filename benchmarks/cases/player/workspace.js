import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { parse as wordsOf, quote } from "shell-quote";
import { nodeModules, RUNNER_VARIABLES } from "../../../test/external/runners/programs.js";
import { HOSTS } from "../../speed/harness/agent.js";
import { CLI, scratch } from "../../speed/harness/scratch.js";

const TIMEOUT_MS = 300_000;
const HOST = "claude-code";
/** By the `modules` of a project. The installer has the runners as its default. */
const PACKAGES = { runners: undefined, linters: { eslint: "9.39.5", typescript: "5.9.3" } };
export const SESSION = "cases";

/** A case's project at its baseline, committed on `main`, with a HOME of its own. */
export const workspaceFor = async ({ project, baseline }) => {
  const { base, root, home, env, write, git, commit } = scratch(project.files);
  const read = (path) => readFileSync(join(root, path), "utf8");

  const run = async ([program, ...args], variables, input) => {
    const options = { cwd: root, env: { ...env, ...RUNNER_VARIABLES, ...variables }, timeout: TIMEOUT_MS };
    const child = spawn(program, args, options);
    child.stdin.end(input);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { status, stdout, output: stdout + stderr };
  };
  const shell = (command, variables) => run(["sh", "-c", command], variables);
  const gravitas = (args, variables, input) => run([process.execPath, CLI, ...args], variables, input);

  let calls = 0;
  /** The two hooks of one shell call of the agent's. `finish` reports how it ended, as the host would. */
  const begin = async (command, variables) => {
    const id = `call-${(calls += 1)}`;
    const hook = (event, fields) => {
      const payload = HOSTS[HOST].payload(event, { session: SESSION, root, home }, id, HOSTS[HOST].shell(command));
      const input = JSON.stringify({ ...payload, ...fields });
      return gravitas(["hook", HOST, event], { ...variables, GRAVITAS_SERVICE: "off" }, input);
    };
    const finish = ({ status, output }) =>
      status === 0
        ? hook("PostToolUse", { tool_response: { stdout: output, stderr: "", interrupted: false } })
        : hook("PostToolUseFailure", { error: `Exit code ${status}\n${output}` });
    return { answer: (await hook("PreToolUse")).stdout, finish };
  };

  /** The agent makes a shell call that no rule objects to. `act` is what it does. */
  const hooked = async (command, act, variables) => {
    const { answer, finish } = await begin(command, variables);
    if (answer !== "") throw new Error(`\`${command}\` was refused. ${answer}`);
    const ending = await act();
    await finish(ending ?? { status: 0, output: "" });
    return ending;
  };

  /** The agent runs this `gravitas` command, the hook asks the person about it, and the person agrees. */
  const withConsent = async (command) => {
    const args = wordsOf(command).filter((word) => typeof word === "string");
    const { answer, finish } = await begin(quote(["gravitas", ...args]));
    if (!answer.includes('"ask"')) throw new Error(`The person was not asked about \`${command}\`.\n${answer}`);
    const ending = await gravitas(args);
    if (ending.status !== 0) throw new Error(`\`${command}\` exited ${ending.status}.\n${ending.output}`);
    await finish(ending);
  };

  const verbs = {
    write,
    append: (path, content) => appendFileSync(join(root, path), content),
    edit: (path, [find, replacement]) => {
      const parts = read(path).split(find);
      if (parts.length !== 2) throw new Error(`${path} holds ${JSON.stringify(find)} ${parts.length - 1} times.`);
      write(path, parts.join(replacement));
    },
    move: (path, target) => {
      mkdirSync(dirname(join(root, target)), { recursive: true });
      renameSync(join(root, path), join(root, target));
    },
    delete: (_, path) => rmSync(join(root, path)),
    run: async (_, command) => {
      const { status, output } = await shell(command);
      if (status !== 0) throw new Error(`${command} exited ${status}: ${output}`);
    },
  };
  const take = async (steps, prove) => {
    for (const { verb, path, argument } of steps) await { ...verbs, prove }[verb](path, argument);
  };

  if (project.modules) symlinkSync(nodeModules(PACKAGES[project.modules]), join(root, "node_modules"));
  if (project.setup) await verbs.run(undefined, project.setup);
  await take(baseline);
  commit();

  const remove = () => rmSync(base, { recursive: true, force: true, maxRetries: 5 });
  return { read, shell, gravitas, hooked, withConsent, git, commit, take, remove };
};
