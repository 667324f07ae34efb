// A folded state on disk, so that a new process does not fold a long ledger from its start. It is only a cache. It lies
// beside the anchor, out of the agent's reach, and counts only for the build that wrote it and the bytes that it names.
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { unlinkSync, writeFileSync } from "node:fs";
import { thisBuild } from "../platform/bundle.ts";
import type { Environment } from "../platform/environment.ts";
import { attempt, Files, orIfUnreadable, statOf } from "../platform/files.ts";
import { State } from "../projections/state.ts";
import { besideAnchor } from "./anchor.ts";
import type { Folded } from "./fold.ts";
import { PRIVATE_FILE, type SessionRef } from "./layout.ts";

export interface Checkpoint {
  readonly folded: Folded;
  /** SHA-256 of the ledger's bytes up to `folded.position`. */
  readonly digest: string;
}

const Position = Schema.Struct({
  head: Schema.Struct({ seq: Schema.Number, hash: Schema.String }),
  offset: Schema.Number,
  line: Schema.Number,
});

const StoredCheckpoint = Schema.Struct({
  build: Schema.String,
  digest: Schema.String,
  folded: Schema.Struct({ position: Position, state: State }),
});

const decode = Schema.decodeUnknownOption(Schema.fromJsonString(StoredCheckpoint));

/** A state's JSON is already its Schema's encoded form. Encoding it field by field would only slow each hook. */
export const checkpointText = (checkpoint: Checkpoint, build: string): string =>
  JSON.stringify({ build, ...checkpoint });

/** Text that is damaged, or that another build wrote, holds no checkpoint. */
export const checkpointIn = (text: string, build: string): Checkpoint | undefined => {
  const stored = Option.getOrUndefined(decode(text));
  return stored?.build === build ? { folded: stored.folded, digest: stored.digest } : undefined;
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
    return bytes && checkpointIn(bytes.toString(), thisBuild().build);
  }).pipe(orIfUnreadable(undefined));
