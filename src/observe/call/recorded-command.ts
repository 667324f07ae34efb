import type { Classification } from "../../domain/classification.ts";
import { digested } from "../../domain/digest.ts";
import { maskSecrets } from "../../analysis/secrets/mask.ts";

const MOST_RECORDED_CHARACTERS = 2000;

const elided = (text: string): string => {
  const { bytes, sha256: digest } = digested(text);
  return `[${bytes} bytes, sha256 ${digest}]`;
};

/** The command as the ledger holds it: bodies as digest and length, and secrets masked before it is cut. */
export const recordedCommand = (command: string, { bodies }: Classification): string => {
  let [text, from] = ["", 0];
  for (const { start, end } of bodies) {
    const body = command.slice(start, end);
    text += `${command.slice(from, start)}${elided(body)}${body.endsWith("\n") ? "\n" : ""}`;
    from = end;
  }
  const masked = maskSecrets(text + command.slice(from));
  return masked.length <= MOST_RECORDED_CHARACTERS
    ? masked
    : `${masked.slice(0, MOST_RECORDED_CHARACTERS)}… ${elided(command)}`;
};
