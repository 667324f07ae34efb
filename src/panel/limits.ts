import * as Effect from "effect/Effect";
import { isIPv4 } from "node:net";
import { InvalidInput } from "../domain/problem.ts";

/** For a task, a diff or a reply. Each must fit a model's context, and one NATS message. */
export const MOST_TEXT_BYTES = 384 * 1024;

export const isTooLong = (text: string): boolean => Buffer.byteLength(JSON.stringify(text)) > MOST_TEXT_BYTES;

export const OVER_THE_LIMIT = `over the panel's limit of ${MOST_TEXT_BYTES / 1024} KiB`;

export const checkTask = (content: string): Effect.Effect<void, InvalidInput> => {
  if (content.trim() === "")
    return new InvalidInput({ message: "The task is empty.", next: "Say what the panel should do." });
  return isTooLong(content)
    ? new InvalidInput({ message: `The task is ${OVER_THE_LIMIT}.`, next: "Shorten it." })
    : Effect.void;
};

/** `hostname` is as a URL gives it, with an IPv6 address in brackets. */
export const isLoopback = (hostname: string): boolean =>
  hostname === "localhost" || hostname === "[::1]" || (isIPv4(hostname) && hostname.startsWith("127."));
