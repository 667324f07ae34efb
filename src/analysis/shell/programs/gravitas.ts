import { delivers, type Findings, outputs, type ProgramTable, when } from "../findings.ts";
import { isOneOf } from "../flags.ts";
import { GravitasFlags } from "../gravitas-flags.ts";

const READERS = "status summarize replay classify guard context validators edge-cases doctor rails-guard verify-chain";

/** The arguments are data. The hook itself judges any command that they ask Gravitas to run. */
export function gravitasCall(argv: ReadonlyArray<string>, program?: string): Findings {
  const flags = new GravitasFlags(argv);
  const runsChecks = flags.mayBeOn("rerun") || flags.mayBeOn("record-known-failures");
  const onlyReads = argv.length === 0 || (isOneOf(argv[0], READERS) && !runsChecks) || flags.asksForHelp;
  return [
    { kind: "gravitas", program, argv },
    ...when(!onlyReads, delivers("it runs Gravitas, which keeps its own record")),
    ...(argv[0] === "replay" ? outputs(flags.values("html")) : []),
  ];
}

export const isGravitas = (path: string): boolean => /(^|[\\/])gravitas(\.[cm]?js|\.cmd|@[\w.^~-]+)?$/.test(path);

export const gravitas: ProgramTable = {
  "gravitas gravitas.js gravitas.mjs gravitas.cjs": ({ args }) => gravitasCall(args),
};
