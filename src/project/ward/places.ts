import { join, resolve } from "node:path";
import { userFolders, type Variables } from "../../platform/environment.ts";

/** The environment variables that team policy reads. The launcher hands them to the resident service. */
export const teamPolicyVariables: Array<string> = [
  "WEAVE_WARD_PATH",
  "ANTIGRAVITY_CONFIG_DIR",
  "ADLC_P4_ENFORCEMENT",
  "ADLC_TICKET",
  "ADLC_TICKET_STORE",
  "ADLC_TICKETS",
];

/** Where a WARD.md may be. The first that exists applies, with no merging. */
export const wardPlaces = (root: string, variables: Variables): Array<string> => {
  const gemini = join(userFolders(variables).home, ".gemini");
  const folders = [
    root,
    join(root, ".agents"),
    join(root, ".weave"),
    join(gemini, "config"),
    variables.ANTIGRAVITY_CONFIG_DIR || join(gemini, "antigravity-cli"),
  ];
  const named = variables.WEAVE_WARD_PATH ? [resolve(root, variables.WEAVE_WARD_PATH)] : [];
  return [...named, ...folders.map((folder) => join(folder, "WARD.md"))];
};

/** ADLC's switch for the in-session guard. */
export const enforcesRails = (variables: Variables): boolean => variables.ADLC_P4_ENFORCEMENT === "1";
