import { NARROWING_VARIABLES } from "../analysis/weakening/configs/variables.ts";
import { teamPolicyVariables } from "../project/ward/places.ts";
import { limits } from "../domain/limits.ts";
import { commandLine } from "../domain/text.ts";
import script from "./launcher.sh?raw";
import type { Runtime, RuntimeLayout } from "./layout.ts";
import { PATIENCE_SECONDS, PAYLOAD_FOLLOWS, SLOT_COUNT } from "./protocol.ts";

/** The variables that a hook may read. The `sh` launcher hands the resident service these and no others. */
export const hookVariables: ReadonlyArray<string> = [
  "HOME",
  "PATH",
  "TMPDIR",
  "XDG_CONFIG_HOME",
  "GIT_CONFIG_GLOBAL",
  "XDG_DATA_HOME",
  "XDG_STATE_HOME",
  "GRAVITAS_SESSION",
  "GRAVITAS_UNATTENDED",
  "CLAUDE_PROJECT_DIR",
  "CLAUDE_CONFIG_DIR",
  "CLAUDE_CODE_TMPDIR",
  "CODEX_HOME",
  ...teamPolicyVariables,
  // The agent's shell inherits these, so they decide whether its own run counts.
  ...NARROWING_VARIABLES,
  "GRAVITAS_HOST_NODE_OPTIONS",
];

/** The `sh` launcher of one installation. It hands the service the variables that `forwarded` names. */
export const launcherText = (layout: RuntimeLayout, runtime: Runtime, forwarded: ReadonlyArray<string>): string => {
  const values = {
    node: runtime.node,
    cli: layout.cli(runtime),
    service: layout.service(runtime),
    slots: SLOT_COUNT,
    patience: PATIENCE_SECONDS,
    // One byte over the limit is enough for the handler to refuse it.
    most_bytes: limits.payloadBytes + 1,
  };
  const assignments = forwarded.map((name) => `"\${${name}+${name}=$${name}}"`);
  return [
    "#!/bin/sh",
    ...Object.entries(values).map(([name, value]) => `${name}=${commandLine([String(value)])}`),
    `write_request() { printf '%s\\000' "$$" "$host" "$event" ${assignments.join(" ")} ${PAYLOAD_FOLLOWS} "$payload"; }`,
    "",
    // A checkout on Windows may have given the script other line ends.
    script.replaceAll("\r\n", "\n"),
  ].join("\n");
};
