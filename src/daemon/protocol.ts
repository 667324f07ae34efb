// How a hook talks to the service, over a pair of FIFOs or over the socket.
//
// A request is a list of fields, each ended by NUL, which neither a shell variable nor JSON text can hold:
//   caller, host, event, NAME=value…, "payload", the payload
// The service sends back lines. An empty one says that it is still working, and the last is the answer:
//   caller, ":", stdout with every byte outside printable ASCII written as `printf %b` reads it
// or, for a hook that needs a process of its own:
//   caller, "!"
import { StringDecoder } from "node:string_decoder";
import type { Variables } from "../platform/folders.ts";

export interface HookRequest {
  readonly host: string;
  readonly event: string;
  readonly payload: string;
  /** The hook's environment. */
  readonly variables: Variables;
}

export interface ReceivedRequest extends HookRequest {
  /** The answer repeats this, and a caller takes no answer that is not its own. */
  readonly caller: string;
}

/** A caller that hears nothing for this long answers the hook without the service. */
export const PATIENCE_SECONDS = 2;

/** How many launchers can be talking to the service at once. Any more run Node. */
export const SLOT_COUNT = 64;

export const STILL_WORKING = "\n";

export const PAYLOAD_FOLLOWS = "payload";

export const encodeRequest = ({ caller, host, event, variables, payload }: ReceivedRequest): string => {
  const assignments = Object.entries(variables).flatMap(([name, value]) =>
    value === undefined ? [] : [`${name}=${value}`],
  );
  return `${[caller, host, event, ...assignments, PAYLOAD_FOLLOWS, payload].join("\0")}\0`;
};

const variablesOf = (assignments: ReadonlyArray<string>): Variables => {
  const variables: Record<string, string> = {};
  for (const assignment of assignments) {
    const equals = assignment.indexOf("=");
    if (equals > 0) variables[assignment.slice(0, equals)] = assignment.slice(equals + 1);
  }
  return variables;
};

const FIXED_FIELDS = 3;

/** Gives a function that takes one request's chunks in order, and returns the request with its last chunk. */
export const requestReader = () => {
  const fields: Array<string> = [];
  // Each chunk is decoded as it comes, so that a huge payload is never one long step.
  const decoder = new StringDecoder();
  let unfinished = "";
  return (chunk: Buffer): ReceivedRequest | undefined => {
    let start = 0;
    for (let end = chunk.indexOf(0); end !== -1; end = chunk.indexOf(0, start)) {
      const field = unfinished + decoder.end(chunk.subarray(start, end));
      unfinished = "";
      start = end + 1;
      if (fields.length > FIXED_FIELDS && fields.at(-1) === PAYLOAD_FOLLOWS) {
        const [caller = "", host = "", event = "", ...assignments] = fields;
        return { caller, host, event, variables: variablesOf(assignments), payload: field };
      }
      fields.push(field);
    }
    unfinished += decoder.write(chunk.subarray(start));
    return undefined;
  };
};

/** With no `stdout`, the service declines the hook. */
export const encodeAnswer = (caller: string, stdout: string | undefined): string => {
  if (stdout === undefined) return `${caller}!\n`;
  const escaped = Buffer.from(stdout)
    .toString("latin1")
    .replace(/[^ -~]|\\/g, (byte) => `\\0${byte.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return `${caller}:${escaped}\n`;
};

/** The stdout in all that the service sent, or `undefined` when that is no whole answer to this caller. */
export const decodeAnswer = (caller: string, received: string): string | undefined => {
  const line = received.trimStart();
  if (!line.startsWith(`${caller}:`) || !line.endsWith("\n")) return undefined;
  const bytes = line
    .slice(caller.length + 1, -1)
    .replace(/\\0([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)));
  return Buffer.from(bytes, "latin1").toString();
};
