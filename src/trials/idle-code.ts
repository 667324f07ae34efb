import { doingNothing } from "../analysis/code/doing-nothing.ts";
import type { TriedChange } from "./change.ts";
import { type Edits, written } from "./lab.ts";

/** The source with what the change adds there, and doing nothing. */
export const idleCode = ({ source }: TriedChange, undoesTheRest: boolean): Edits =>
  new Map(
    source.flatMap((file) => {
      const { path, before, after, earlier, code } = file;
      if (code === undefined)
        return undoesTheRest && file.kind === "modified" && earlier ? [[path, earlier] as const] : [];
      const othersBefore = source.flatMap((other) => other.before ?? []);
      const othersAfter = source.flatMap((other) => other.after ?? []);
      const text = after && doingNothing(before, after, { undoesTheRest, othersBefore, othersAfter });
      return text === undefined || text === after?.text ? [] : [[path, written(text)] as const];
    }),
  );
