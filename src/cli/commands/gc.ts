import { findGarbage, type Garbage, removeGarbage } from "../../sessions/gc.ts";
import { plural } from "../../domain/text.ts";
import { currentRoot } from "../../observe/root.ts";
import { handler } from "../handler.ts";
import { printJson, printLines } from "../output.ts";

const conclusion = ({ sessions, anchors, objects, copies }: Garbage, applied: boolean): string => {
  const count = sessions.length + anchors.length;
  if (count + objects.length + copies.length === 0) return "There is nothing to delete.";
  const kilobytes = Math.ceil(objects.reduce((total, { bytes }) => total + bytes, 0) / 1024);
  const what = `${plural(count, "session")} and ${plural(objects.length, "unused object")} (${kilobytes} KiB)`;
  const all = copies.length === 0 ? what : `${what}, and ${plural(copies.length, "cached tree")}`;
  return applied ? `Deleted ${all}.` : `With --apply, this would delete ${all}.`;
};

const anchorLine = ({ root, id, retired }: Garbage["anchors"][number], workspace: string): string => {
  const gone = root === workspace ? "its ledger is gone" : `its workspace ${root} is gone`;
  return `${id}  ${gone}${retired ? "; it may have had unverified work, so it needs `gravitas repair` if it goes on" : ""}`;
};

export const command = handler("gc", function* ({ olderThanDays, apply, json }) {
  const root = yield* currentRoot;
  const garbage = yield* findGarbage(root, olderThanDays);
  if (apply) yield* removeGarbage(root, garbage);
  if (json) return yield* printJson({ applied: apply, ...garbage });
  yield* printLines([
    ...garbage.sessions.map(({ id, writtenAt }) => `${id}  last written ${writtenAt}`),
    ...garbage.anchors.map((anchor) => anchorLine(anchor, root)),
    ...garbage.copies.map(({ slot, workspace }) => `${slot}  the cached copy of ${workspace || "a workspace"}`),
    ...garbage.damaged.map((id) => `All objects stay, because the ledger of ${id} is damaged and may need them.`),
    conclusion(garbage, apply),
  ]);
});
