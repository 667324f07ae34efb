import { createHash, hash } from "node:crypto";
import type { Digested } from "./primitives.ts";

/** `hash` takes a third of the time on a ledger's line, but Node has it only from 20.12. */
export const sha256 = (data: string | Uint8Array): string =>
  typeof hash === "function" ? hash("sha256", data) : createHash("sha256").update(data).digest("hex");

export const digested = (data: string | Uint8Array): Digested => ({
  sha256: sha256(data),
  bytes: Buffer.byteLength(data),
});

/** Ties a consent to one command. */
export const argvDigest = (argv: ReadonlyArray<string>): string => sha256(JSON.stringify(argv));

/** Starts the hash that git gives a blob of this size. File content is named this way, so git can supply it. */
export const blobHash = (size: number) => createHash("sha1").update(`blob ${size}\0`);

export const blobId = (content: Uint8Array): string => blobHash(content.length).update(content).digest("hex");

/** The blob id of an empty file. */
export const EMPTY_CONTENT = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

const byBytes = (first: string, second: string) => Buffer.compare(Buffer.from(first), Buffer.from(second));

/** Compact JSON with sorted keys: equal for two values that mean the same. */
export const canonicalJson = (value: unknown): string => {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const entries = Object.entries(value).toSorted(([first], [second]) => byBytes(first, second));
  return `{${entries.map(([key, each]) => `${JSON.stringify(key)}:${canonicalJson(each)}`).join(",")}}`;
};
