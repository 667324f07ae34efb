// `npm run test:faults [-- --kills N --seed N]`: the long run of the faults that `npm test` samples.
import { parseArgs } from "node:util";
import { removeScratches } from "../../../benchmarks/speed/harness/scratch.js";
import { runKills } from "./kills.js";

const { values } = parseArgs({
  options: { kills: { type: "string", default: "1000" }, seed: { type: "string", default: "1" } },
});

try {
  const { faults, counts, acknowledged } = await runKills({ kills: Number(values.kills), seed: Number(values.seed) });
  console.log(`Killed ${counts.hook} hooks, ${counts.service} services and ${counts.prove} runs of prove.`);
  console.log(`Suspended ${counts.suspension} services. Checked ${acknowledged} answers against the ledger.`);
  console.log(faults.length === 0 ? "Nothing was lost, and no answer or verdict was wrong." : faults.join("\n"));
  process.exitCode = faults.length === 0 ? 0 : 1;
} finally {
  removeScratches();
}
