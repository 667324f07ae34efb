import { teamVariables } from "../project/ward/variables.ts";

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
  ...teamVariables,
];
