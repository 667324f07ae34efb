export const RECEIPTS_FOLDER = ".gravitas/receipts";
export const WORKFLOW_PATH = ".github/workflows/gravitas.yml";
/** The copy of Gravitas that the workflow runs. */
export const PINNED_COPY = ".github/gravitas";

/** Any other file in that folder is a change like the rest, so that nothing can be slipped in there. */
export const isReceipt = (path: string): boolean => path.startsWith(`${RECEIPTS_FOLDER}/`) && path.endsWith(".jsonl");
