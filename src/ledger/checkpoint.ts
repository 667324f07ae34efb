// A folded state on disk, so that a new process does not fold a long ledger from its start. It is only a cache. It lies
// beside the anchor, out of the agent's reach, and counts only for the build that wrote it and the bytes that it names.
import * as Effect from "effect/Effect";
import * as HashMap from "effect/HashMap";
import * as HashSet from "effect/HashSet";
import { unlinkSync, writeFileSync } from "node:fs";
import { thisBuild } from "../platform/bundle.ts";
import type { Environment } from "../platform/environment.ts";
import { attempt, Files, statOf } from "../platform/files.ts";
import { besideAnchor } from "./anchor.ts";
import type { Folded } from "./fold.ts";
import { PRIVATE_FILE, type SessionRef } from "./layout.ts";

export interface Checkpoint {
  readonly folded: Folded;
  /** SHA-256 of the ledger's bytes up to `folded.position`. */
  readonly digest: string;
}

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

const mapFields = (fields: Fields, change: (value: unknown) => unknown) =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, change(value)]));

/** A state's collections are its projections or their fields. Below that it is plain data, which needs no walk. */
const COLLECTION_DEPTH = 2;

/** Lists that link through `earlier` become arrays, since JSON's depth is limited by the stack. */
const pack = (value: unknown, depth: number): unknown => {
  if (HashMap.isHashMap(value)) return { $map: HashMap.toEntries(value) };
  if (HashSet.isHashSet(value)) return { $set: [...value] };
  if (!isFields(value)) return value;
  if (isFields(value.earlier)) {
    const $list: Array<Fields> = [];
    for (let link: unknown = value; isFields(link); link = link.earlier) $list.push({ ...link, earlier: undefined });
    return { $list };
  }
  return depth === 0 ? value : mapFields(value, (field) => pack(field, depth - 1));
};

const unpack = (value: unknown, depth: number): unknown => {
  if (!isFields(value)) return value;
  const { $map, $set, $list } = value;
  if (Array.isArray($map)) return HashMap.fromIterable($map);
  if (Array.isArray($set)) return HashSet.fromIterable($set);
  if (Array.isArray($list)) return $list.reduceRight((earlier, link) => Object.assign(link, { earlier }), undefined);
  return depth === 0 ? value : mapFields(value, (field) => unpack(field, depth - 1));
};

/** It throws for a state that would not come back the same, so that such a one is folded again instead. */
export const checkpointText = ({ folded, digest }: Checkpoint, build: string): string => {
  // No text in a ledger can hold that ledger's own digest.
  const infinity = `infinity ${digest}`;
  function exactly(this: Fields, name: string, value: unknown) {
    const original = this[name];
    if (original === Infinity) return infinity;
    const isData = Array.isArray(original) || isFields(original) || Number.isFinite(original) || original === null;
    const isLeftOut = original === undefined && !Array.isArray(this);
    if (isData || isLeftOut || typeof original === "string" || typeof original === "boolean") return value;
    throw new Error(`JSON cannot hold the field ${name}`);
  }
  const packed = { build, digest, ...folded, state: pack(folded.state, COLLECTION_DEPTH) };
  // JSON has no word for infinity, but reads a number this large as that.
  return JSON.stringify(packed, exactly).replaceAll(`"${infinity}"`, "1e999");
};

export const checkpointIn = (text: string, wantedBuild: string): Checkpoint | undefined => {
  const { build, digest, state, ...rest } = JSON.parse(text);
  return build === wantedBuild ? { digest, folded: { ...rest, state: unpack(state, COLLECTION_DEPTH) } } : undefined;
};

export const saveCheckpoint = (session: SessionRef, checkpoint: Checkpoint): Effect.Effect<void, never, Environment> =>
  Effect.gen(function* () {
    const path = yield* besideAnchor(session, "folded");
    yield* attempt("write", path, () => {
      const text = checkpointText(checkpoint, thisBuild().build);
      // Replacing a file makes some file systems flush it. A reader that finds none, or half of one, folds instead.
      if (statOf(path)) unlinkSync(path);
      writeFileSync(path, text, { mode: PRIVATE_FILE, flag: "wx" });
    });
  }).pipe(Effect.ignore);

export const loadCheckpoint = (
  session: SessionRef,
): Effect.Effect<Checkpoint | undefined, never, Environment | Files> =>
  Effect.gen(function* () {
    const path = yield* besideAnchor(session, "folded");
    const bytes = yield* (yield* Files).readBytes(path);
    return bytes && (yield* attempt("read", path, () => checkpointIn(bytes.toString(), thisBuild().build)));
  }).pipe(Effect.orElseSucceed(() => undefined));
