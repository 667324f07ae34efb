import { hookedAgent } from "./harness/agent.js";

export default async (bench) => {
  const { gravitas, emptyNode } = hookedAgent("antigravity");
  for (const word of ["--help", "status", "status --line"]) {
    const side = { name: word, run: () => gravitas(word.split(" "), { codes: [0, 1] }) };
    await bench.cost(`gravitas ${word} against an empty Node`, side, emptyNode, { atMost: 3 });
  }
};
