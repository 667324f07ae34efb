// Each command at a usual size and at ten times that. Time that is linear in the size costs at most 10x.
import { closeSync, cpSync, ftruncateSync, openSync } from "node:fs";
import { join } from "node:path";
import { hookedAgent, SHOP } from "./harness/agent.js";
import { sourceTree } from "./harness/scratch.js";

// The validator costs nothing and so runs no code, which the config excuses.
const CONFIG = {
  ".gravitas/config.json": JSON.stringify({ validators: [{ id: "test", command: ["true"] }], untested: ["src"] }),
};

const provenAgent = (files = {}) => {
  const agent = hookedAgent("antigravity", { files: { ...SHOP, ...CONFIG, ...files } });
  agent.write("src/cart.js", "export const total = 1;\n");
  agent.gravitas(["prove"]);
  return agent;
};

const compare = async (bench, sizes, [small, large], commands, atMost) => {
  for (const args of commands) {
    const side = (name, agent) => ({ name, run: () => agent.gravitas(args) });
    await bench.cost(`${args.slice(0, 2).join(" ")}: ${sizes}`, side("large", large), side("small", small), {
      runs: 3,
      warmUp: 1,
      atMost,
    });
  }
};

const withSessions = (count) => {
  const agent = provenAgent();
  const folder = join(agent.root, ".gravitas/sessions");
  for (let index = 1; index < count; index++)
    cpSync(join(folder, agent.session), join(folder, `copy-${index}`), { recursive: true });
  return agent;
};

const withLargeFile = (bytes) => {
  const agent = provenAgent();
  const descriptor = openSync(join(agent.root, "data.bin"), "w");
  ftruncateSync(descriptor, bytes);
  closeSync(descriptor);
  agent.gravitas(["prove"]);
  return agent;
};

export default async (bench) => {
  const trees = [10_000, 100_000].map((count) => provenAgent(sourceTree(count)));
  const onFiles = [
    ["status"],
    ["prove"],
    ["summarize"],
    ["context", "src/cart.js"],
    ["validators"],
    ["task", "start", "Next"],
  ];
  await compare(bench, "100,000 files against 10,000", trees, onFiles, 10);

  const sessions = [100, 1000].map(withSessions);
  await compare(
    bench,
    "1,000 sessions against 100",
    sessions,
    [["status"], ["replay", "--list"], ["verify-chain"], ["gc"]],
    10,
  );

  // Once it is hashed, a large file costs no more than a small one.
  await compare(bench, "a 500 MB file against none", [provenAgent(), withLargeFile(500e6)], [["status"]], 1.2);
};
