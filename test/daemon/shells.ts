import { spawnSync } from "node:child_process";
import { delimiter } from "node:path";

const COMMON = [
  ["/bin/sh"],
  ["dash"],
  ["bash"],
  ["bash", "--posix"],
  ["busybox", "sh"],
  ["ksh"],
  ["mksh"],
  ["posh"],
  ["yash"],
  ["zsh", "--emulate", "sh"],
];

/** `GRAVITAS_TEST_SHELLS` lists the paths of more shells, as PATH does: a bash 3.2, for example. */
const named = (process.env.GRAVITAS_TEST_SHELLS ?? "").split(delimiter).filter(Boolean);

const succeeds = ([program, ...flags]: string[], script: string) =>
  spawnSync(program, [...flags, "-c", script]).status === 0;

/** Each shell that might be a machine's `sh`, and that this machine has. */
export const SHELLS = [...COMMON.filter((shell) => succeeds(shell, "true")), ...named.map((path) => [path])];

/** Those that can carry any text, as the launcher tells them. The others hand each hook to Node. */
export const SERVED_SHELLS = SHELLS.filter((shell) =>
  succeeds(shell, `[ -z "$YASH_VERSION" ] && PATH=/dev/null printf ''`),
);
