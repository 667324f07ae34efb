import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { posix, resolve } from "node:path";
import {
  SHARDED_STORE,
  shardName,
  SINGLE_STORE,
  STORE_MARKER,
  storeFault,
  type Ticket,
  TicketFields,
} from "../../analysis/ward/tickets.ts";
import { type FileError, InvalidInput } from "../../domain/problem.ts";
import { Environment } from "../../platform/environment.ts";
import { attempt, Files, linkStatOf } from "../../platform/files.ts";
import { decodeFile, parseJson } from "../../platform/json.ts";

const TRANSACTIONS = ".adlc/ticket-transactions";
const DESKTOP_LITTER = [".DS_Store", "Thumbs.db"];

/** The files that a store is read from: a working tree, or a commit. */
export interface StoreSource {
  readonly kindOf: (path: string) => Effect.Effect<"file" | "folder" | "link" | undefined, FileError | InvalidInput>;
  readonly list: (folder: string) => Effect.Effect<ReadonlyArray<string> | undefined, FileError | InvalidInput>;
  readonly read: (path: string) => Effect.Effect<string | undefined, FileError | InvalidInput>;
}

export interface TicketStore {
  readonly path: string;
  readonly tickets: ReadonlyArray<Ticket>;
}

interface StoredTicket {
  readonly value: unknown;
  /** `file:line`. Finding the line costs a second parse, so it waits until there is a fault. */
  readonly where: () => string;
}

const SingleFile = Schema.Struct({ tickets: Schema.Array(Schema.Unknown) });
const Marker = Schema.Struct({ format: Schema.Literal("adlc-ticket-directory"), version: Schema.Literal(1) });
const isTicket = Schema.is(TicketFields);

const invalid = (message: string) => new InvalidInput({ message, next: "Fix the ticket store." });

const readJson = Effect.fnUntraced(function* (source: StoreSource, path: string) {
  const kind = yield* source.kindOf(path);
  if (kind !== "file") return yield* invalid(`${path} is ${kind ? `a ${kind}, not a file` : "missing"}.`);
  const text = (yield* source.read(path)) ?? "";
  return { text, value: yield* parseJson(text, path) };
});

const singleFileEntries = Effect.fnUntraced(function* (source: StoreSource, path: string) {
  const { text, value } = yield* readJson(source, path);
  const { tickets } = yield* decodeFile(SingleFile, value, `${path}:1`);
  const lineOf = (index: number) => {
    const tree = parseTree(text);
    return text.slice(0, tree && findNodeAtLocation(tree, ["tickets", index])?.offset).split("\n").length;
  };
  return tickets.map((ticket, index): StoredTicket => ({ value: ticket, where: () => `${path}:${lineOf(index)}` }));
});

const shardEntries = Effect.fnUntraced(function* (source: StoreSource, folder: string) {
  const marker = `${folder}/${STORE_MARKER}`;
  yield* decodeFile(Marker, (yield* readJson(source, marker)).value, `${marker}:1`);
  const entries: Array<StoredTicket> = [];
  for (const name of (yield* source.list(folder)) ?? []) {
    if (name === STORE_MARKER || DESKTOP_LITTER.includes(name)) continue;
    const path = `${folder}/${name}`;
    if (!name.endsWith(".json")) return yield* invalid(`${path} is no ticket, and does not belong in the store.`);
    const { value } = yield* readJson(source, path);
    if (isTicket(value) && name !== shardName(value.id)) {
      return yield* invalid(`${path}:1: ticket ${value.id} must be in a file named ${shardName(value.id)}.`);
    }
    entries.push({ value, where: () => `${path}:1` });
  }
  return entries;
});

/** Reads and checks the store at one of `paths`. A name that ends in `.json` is the single-file form. */
export const readStore = Effect.fnUntraced(function* (source: StoreSource, paths = [SINGLE_STORE, SHARDED_STORE]) {
  const present: Array<string> = [];
  for (const path of [".adlc", ...paths]) {
    const kind = yield* source.kindOf(path);
    if (kind === "link") return yield* invalid(`${path} is a symbolic link, which a ticket store may not be.`);
    if (kind !== undefined && path !== ".adlc") present.push(path);
  }
  const [path, second] = present;
  if (path === undefined) return undefined;
  if (second !== undefined) return yield* invalid(`There are two ticket stores, ${path} and ${second}.`);
  if ((yield* source.kindOf(TRANSACTIONS)) && (yield* source.list(TRANSACTIONS))?.length) {
    return yield* invalid(`${TRANSACTIONS} holds a change to the store that was never finished.`);
  }

  const entries = yield* (path.endsWith(".json") ? singleFileEntries : shardEntries)(source, path);
  const tickets: Array<Ticket> = [];
  for (const { value, where } of entries) {
    // Decoding would drop the fields that are not checked, and a ticket's hash covers those too.
    tickets.push(isTicket(value) ? value : yield* decodeFile(TicketFields, value, where()));
  }
  const fault = storeFault(tickets);
  if (fault) return yield* invalid(`${entries[fault.index]?.where()}: ${fault.message}.`);
  return { path, tickets } satisfies TicketStore;
});

export const workingTree = Effect.fnUntraced(function* (root: string) {
  const files = yield* Files;
  return {
    kindOf: Effect.fnUntraced(function* (path: string) {
      const absolute = resolve(root, path);
      const stats = yield* files.stat(absolute);
      if ((yield* attempt("inspect", path, () => linkStatOf(absolute)))?.isSymbolicLink()) return "link";
      return stats && (stats.isDirectory() ? "folder" : "file");
    }),
    list: (folder) => files.list(resolve(root, folder)),
    read: (path) => files.readText(resolve(root, path)),
  } satisfies StoreSource;
});

/** The workspace's store, or the one that the environment names instead. */
export const readSessionStore = Effect.fnUntraced(function* (root: string) {
  const { ADLC_TICKET_STORE: named, ADLC_TICKETS: older } = yield* Environment;
  if (named && older && resolve(root, named) !== resolve(root, older)) {
    return yield* invalid("ADLC_TICKET_STORE and ADLC_TICKETS name different stores.");
  }
  const source = yield* workingTree(root);
  const path = named || older;
  if (!path) return yield* readStore(source);
  const store = yield* readStore(source, [posix.normalize(path)]);
  return store ?? (yield* invalid(`There is no ticket store at ${path}, which the environment names.`));
});
