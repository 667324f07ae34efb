const MIB = 1024 * 1024;

/** Larger files are hashed in steps, so that a hook whose caller has gone can be stopped. */
export const SMALL_FILE_BYTES = 4 * MIB;

export const limits = {
  payloadBytes: 64 * MIB,
  commandBytes: MIB,
  shellNesting: 64,
  /** A config, contract or policy file. */
  settingsBytes: 4 * MIB,
  /** One line of a ledger or a receipt. A verdict takes about 140 bytes for each changed file. */
  ledgerLineBytes: 128 * MIB,
  /** How many workspaces and ledgers the resident service remembers. */
  cachedWorkspaces: 32,
  sendBacksPerPrompt: 3,
} as const;
