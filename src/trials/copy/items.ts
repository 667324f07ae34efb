import { join } from "node:path";
import { entriesOf } from "../../observe/tree/listing.ts";
import { errorCode } from "../../platform/files.ts";
import { nameOf } from "../../platform/names.ts";
import { ENVIRONMENT_MARKERS } from "./kinds.ts";
import { reachable } from "./places.ts";

/** A real file or folder, and where it goes. */
export interface CopyItem {
  readonly from: string;
  readonly to: string;
  /** Relative to the working tree. What lies outside it starts with `../`. */
  readonly path: string;
  readonly inEnvironment: boolean;
  /** The copy has something of the same kind there, from an earlier time. */
  readonly isThere?: boolean;
}

/** These are faults of the copy's disk or of the system. Any other concerns one entry, which has gone or is closed to us. */
const STOPS_THE_COPY = new Set(["", "ENOSPC", "EDQUOT", "EROFS", "EMFILE", "ENFILE", "ENOMEM"]);

export const passOver = (cause: unknown): void => {
  if (STOPS_THE_COPY.has(errorCode(cause))) throw cause;
};

export const entriesByName = (folder: string) => new Map(entriesOf(folder).map((entry) => [nameOf(entry.name), entry]));

export const isEnvironment = (folder: string): boolean =>
  ENVIRONMENT_MARKERS.some((marker) => reachable(join(folder, marker)));

export const MOST_DATA_BYTES = 1024 ** 3;

/** It stops looking at either limit. Blocking. */
export const holdsMoreThan = (top: string, most: { readonly entries: number; readonly bytes: number }): boolean => {
  const folders = [top];
  let [entries, bytes] = [0, 0];
  for (const folder of folders) {
    for (const [name, entry] of entriesByName(folder)) {
      if (entry.isDirectory() && name !== ".git" && name !== ".gravitas") folders.push(join(folder, name));
      if (entry.isFile()) bytes += reachable(join(folder, name))?.size ?? 0;
      entries += 1;
      if (entries > most.entries || bytes > most.bytes) return true;
    }
  }
  return false;
};
