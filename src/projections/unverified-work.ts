// What a ledger alone, with no look at the files, says about a session's work.
import * as HashMap from "effect/HashMap";
import type { State } from "./state.ts";
import * as Windows from "./windows.ts";

/** Its last verdict was `unverified`, or it has acted under a task since the last Stop that let it go. */
export const mayBeUnverified = ({ task, stops, lastVerdict }: State): boolean =>
  task !== undefined && (stops.engaged || lastVerdict?.verdict.verdict === "unverified");

/** Its last verdict found a change, or a call that no Stop has judged may have made one. */
export const mayHaveChangedFiles = ({ task, stops, lastVerdict, footprint, windows }: State): boolean => {
  if (task === undefined) return false;
  if (lastVerdict !== undefined && lastVerdict.verdict.verdict !== "idle") return true;
  const ranCommand = Windows.some(windows, ({ reach, to = Infinity }) => reach === "files" && to >= task.since);
  return stops.engaged && (ranCommand || !HashMap.isEmpty(footprint.named));
};
