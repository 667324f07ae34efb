import { CLI, scratch, sourceTree } from "./harness/scratch.js";

const FILES = 20_000;

export default async (bench) => {
  // The validator costs nothing and so runs no code, which the config excuses.
  const config = { validators: [{ id: "test", command: ["true"], required: true }], untested: ["src"] };
  const shop = scratch({ ...sourceTree(FILES), ".gravitas/config.json": JSON.stringify(config) });
  shop.gravitas(["init", "--host", "antigravity"]);
  shop.commit();
  const hooks = JSON.parse(shop.run(["cat", ".agents/hooks.json"]));
  const stopCommand = Object.values(hooks)[0].Stop[0].command;
  const gravitas = (...args) =>
    shop.run([process.execPath, CLI, ...args], { env: { ANTIGRAVITY_CONVERSATION_ID: "bench" } });
  const start = () => gravitas("task", "start", "Change one file", "--scope", "src");

  const gitStatus = { name: "git status", run: () => shop.run(["git", "status", "--porcelain"]) };
  const against = (name, side, atMost) =>
    bench.cost(`${name} on ${FILES.toLocaleString("en-US")} files against git status`, { name, ...side }, gitStatus, {
      atMost,
      runs: 11,
    });

  await against("task start", { run: start }, 10);
  shop.write("src/area-0/part-0/file-0.js", "export const changed = true;\n");
  gravitas("prove");
  await against("status", { run: () => gravitas("status") }, 10);
  await against("prove, nothing to run,", { run: () => gravitas("prove") }, 10);

  // A stale proof and a new prompt each time make every Stop judge the files and send the agent back.
  shop.write("src/area-0/part-0/file-0.js", "export const changed = 2;\n");
  const stop = (round) => {
    const input = JSON.stringify({
      conversationId: "bench",
      workspacePaths: [shop.root],
      lastUserInput: round === undefined ? undefined : `Prompt ${round}`,
      fullyIdle: true,
    });
    const answer = shop.run(["sh", "-c", stopCommand], { input });
    if (!answer.includes("stale")) throw new Error(`Stop did not judge the files: ${answer}`);
  };
  shop.gravitas(["service", "start"]);
  // A prompt would end the task while its last verdict is the verified one.
  stop();
  await against("Stop", { run: stop }, 5);
  shop.gravitas(["service", "stop"]);
};
