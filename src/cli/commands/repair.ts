import { repair } from "../../sessions/repair.ts";
import { handler } from "../handler.ts";
import { printJson, printLines } from "../output.ts";
import { useSession } from "../session.ts";

const NOTHING_TO_REPAIR =
  "No damage is visible from here, so nothing was changed. If a hook reported some, it repairs that when this call ends.";

export const command = handler("repair", function* ({ session: id, json }) {
  const session = yield* useSession({ id, writes: true, purpose: "repair" }, json);
  const repaired = yield* repair(session);
  if (json) return yield* printJson({ session: session.id, repaired: repaired !== undefined, ...repaired });
  if (repaired === undefined) return yield* printLines([NOTHING_TO_REPAIR]);
  yield* printLines([
    `Session ${session.id} has a new chain. The old one was broken: ${repaired.damage}.`,
    ...(repaired.keptAs === undefined ? [] : [`It is kept beside the new one, as ${repaired.keptAs}.`]),
    repaired.carriedTask
      ? "The task was carried over, and its evidence was not. Read files again before editing them, and run: gravitas prove"
      : 'No task was carried over. Run: gravitas task start "objective" --scope GLOB',
  ]);
});
