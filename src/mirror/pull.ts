import * as Effect from "effect/Effect";
import { join } from "node:path";
import { plural } from "../domain/text.ts";
import { PRIVATE_FILE } from "../ledger/layout.ts";
import { bytesOf, linesOf } from "../ledger/lines.ts";
import { scanLines } from "../ledger/scan.ts";
import { attempt, Files } from "../platform/files.ts";
import { damagedMirror, type Finding } from "./finding.ts";
import { chosenFrom } from "./local-copy.ts";
import { AT_ONCE, Mirror } from "./mirror.ts";
import { startsWith, wholeLines } from "./pieces.ts";

/** `chains` are all that this pull restores. A file is replaced only if one of them holds every byte of it. */
const restore = Effect.fnUntraced(function* (
  session: string,
  path: string,
  chain: Buffer,
  chains: ReadonlyArray<Buffer>,
) {
  const files = yield* Files;
  const found = (state: Finding["state"], ok: boolean, detail: string): Finding => ({ session, state, ok, detail });
  // One byte more than any chain has is enough to tell that the file is none of them.
  const enough = Math.max(...chains.map(({ length }) => length)) + 1;
  const existing = (yield* files.stat(path)) && (yield* attempt("read", path, () => bytesOf(path, 0, enough)));
  if (existing && !chains.some((kept) => startsWith(kept, existing))) {
    return startsWith(existing, chain)
      ? found("ahead", true, `${path} extends the mirror, and was left alone`)
      : found("fork", false, `${path} differs from the mirror, and was left alone`);
  }
  if (!existing?.equals(chain)) yield* files.write(path, chain, { mode: PRIVATE_FILE });

  const { damage, position } = yield* attempt("check", path, () => scanLines(linesOf([chain], 0)));
  if (damage) return found("broken", false, `${path}: ${damage.detail}`);
  return found("pulled", true, `${plural(position.head.seq + 1, "event")} in ${path}`);
});

const pullSession = Effect.fnUntraced(function* (session: string, out: string) {
  const mirror = yield* Mirror;
  const { chains: stored, isWhole } = yield* mirror.read(session, yield* mirror.tip(session));
  const chains = stored.map(wholeLines).filter((chain) => chain.length > 0);
  const restored = yield* Effect.forEach(chains, (chain, index) => {
    const name = index === chains.length - 1 ? "events.jsonl" : `before-repair-${index + 1}.jsonl`;
    return restore(session, join(out, session, name), chain, chains);
  });
  return isWhole ? restored : [...restored, damagedMirror(session)];
});

export const pull = Effect.fnUntraced(function* (named: string | undefined, out: string) {
  const sessions = yield* chosenFrom(yield* (yield* Mirror).sessions, named);
  return (yield* Effect.forEach(sessions, (session) => pullSession(session, out), AT_ONCE)).flat();
});
