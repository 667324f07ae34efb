/** The environment variables that team policy reads. The launcher hands them to the resident service. */
export const teamVariables: Array<string> = [
  "WEAVE_WARD_PATH",
  "ANTIGRAVITY_CONFIG_DIR",
  "ADLC_P4_ENFORCEMENT",
  "ADLC_TICKET",
  "ADLC_TICKET_STORE",
  "ADLC_TICKETS",
];
