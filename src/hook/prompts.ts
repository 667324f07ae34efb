// A prompt's text is kept, masked, among the private objects. The ledger holds only digests.
import * as Effect from "effect/Effect";
import { maskSecrets } from "../analysis/secrets/mask.ts";
import { sha256 } from "../domain/digest.ts";
import { putObject } from "../ledger/objects.ts";

/** What goes beyond this is a pasted log or file. */
const MOST_KEPT_LENGTH = 32 * 1024;

/** Gives the object's name. A prompt that cannot be kept is still recorded. */
export const keepPrompt = (root: string, text: string) => {
  // The cut comes after the masking, so that it leaves no half of a secret that would not be known for one.
  const masked = maskSecrets(text.slice(0, 2 * MOST_KEPT_LENGTH));
  const kept = text.length > MOST_KEPT_LENGTH ? `${masked.slice(0, MOST_KEPT_LENGTH)}…` : masked;
  const digest = sha256(kept);
  return Effect.match(putObject(root, digest, kept), { onSuccess: () => digest, onFailure: () => undefined });
};
