import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { Contract } from "../domain/contract.ts";
import { sha256 } from "../domain/digest.ts";
import { Baseline } from "../domain/event.ts";
import { Strings } from "../domain/primitives.ts";
import { Files, orIfUnreadable } from "../platform/files.ts";
import { besideAnchor } from "./anchor.ts";
import { PRIVATE_FILE, type SessionRef } from "./layout.ts";
import { getObject, putObject } from "./objects.ts";

// A rewritten or deleted ledger cannot be trusted for its task, so `repair` takes that from beside the anchor.

const KeptTask = Schema.Struct({ contract: Contract, baseline: Baseline, since: Schema.Finite, waivers: Strings });
type KeptTask = typeof KeptTask.Type;

export const keepTask = Effect.fnUntraced(function* (
  session: SessionRef,
  { contract, baseline, since, waivers }: KeptTask,
) {
  const text = JSON.stringify({ contract, baseline, since, waivers });
  const files = yield* Files;
  const keep = (ending: "task" | "baseline", content: string | Buffer) =>
    Effect.flatMap(besideAnchor(session, ending), (path) =>
      files.write(path, content, { mode: PRIVATE_FILE, fsync: false }),
    );
  const isKept = (yield* keptTask(session))?.baseline.tree === baseline.tree;
  const manifest = isKept ? undefined : yield* getObject(session.root, baseline.tree, sha256);
  if (manifest) yield* keep("baseline", manifest);
  yield* keep("task", text);
});

export const keptTask = Effect.fnUntraced(function* (session: SessionRef) {
  const text = yield* (yield* Files).readText(yield* besideAnchor(session, "task"), Infinity);
  return Option.getOrUndefined(Schema.decodeUnknownOption(Schema.fromJsonString(KeptTask))(text));
}, orIfUnreadable(undefined));

/** Puts the baseline's manifest back, for when all of `.gravitas/` was removed. */
export const restoreBaseline = Effect.fnUntraced(
  function* (session: SessionRef) {
    const manifest = yield* (yield* Files).readBytes(yield* besideAnchor(session, "baseline"));
    if (manifest) yield* putObject(session.root, sha256(manifest), manifest);
  },
  (restoring) => Effect.ignore(restoring),
);
