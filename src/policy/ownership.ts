// Whose a file is. Timing may blame the session for a change, and never lets it destroy one.
import * as HashMap from "effect/HashMap";
import type { FileOnDisk, Target } from "../domain/call.ts";
import { lineageOf, startsFromNothing, wasWritten } from "../projections/authorship.ts";
import { seenBy } from "../projections/read-set.ts";
import { isInOwnPlace } from "../projections/own-places.ts";
import { namedAs } from "../projections/footprint.ts";
import type { State } from "../projections/state.ts";
import * as Windows from "../projections/windows.ts";

/** The session's recorded writes made all of this file. Only this lets a call destroy it unasked. */
export const isOwnFile = (state: State, { path, content }: FileOnDisk): boolean =>
  startsFromNothing(lineageOf(state.authorship, path, content));

/** The session wrote this content, or it came about while one of the session's commands or validators ran. */
export const seemsChangedBySession = (state: State, { path, content, changedAt }: FileOnDisk): boolean =>
  wasWritten(state.authorship, path, content) ||
  HashMap.has(state.evidence.byProducts, path) ||
  namedAs(state.footprint, path)?.byRun === true ||
  (changedAt !== undefined && Windows.mayHaveWrittenAt(state.windows, changedAt));

export const seemsMadeBySession = (state: State, target: Target): boolean =>
  target.found === "file" && target.baseline === "absent" && seemsChangedBySession(state, target);

/** A file with these times came to be during the agent's own script, or in a place that it made during any command. */
export const hasTimesOfGenerated = ({ windows, ownPlaces }: State, path: string, bornAt: number, changedAt: number) =>
  Windows.mayHaveWrittenAt(windows, changedAt) &&
  (Windows.ranOwnCodeAt(windows, bornAt) ||
    (isInOwnPlace(ownPlaces, path) && Windows.mayHaveWrittenAt(windows, bornAt)));

/** The write only takes back what the session seems to have done to the baseline. */
export const undoesOwnChange = (state: State, target: Target): boolean => {
  const { how, found, baseline, files } = target;
  if (how === "delete") {
    return files ? files.every((file) => seemsChangedBySession(state, file)) : seemsMadeBySession(state, target);
  }
  if (how !== "restore" || found === "folder" || baseline === undefined || baseline === "same") return false;
  return found === "nothing" ? baseline === "different" : seemsChangedBySession(state, target);
};

/** `shifted`: it was read, and then changed while one of the actor's own commands ran, as a formatter changes it. */
type Knowledge = "whole" | "part" | "shifted" | "outdated" | "none";

/** What an actor knows of a file's present content. */
export const knowledgeOf = (state: State, actor: string, { path, content, changedAt }: FileOnDisk): Knowledge => {
  const seen = seenBy(state.readSet, actor, path);
  if (seen === undefined) return "none";
  if (seen.content === content) return seen.whole ? "whole" : "part";
  if (content !== undefined && seen.shiftedTo === content) return "shifted";
  return changedAt !== undefined && Windows.mayHaveWrittenAt(state.windows, changedAt, actor) ? "shifted" : "outdated";
};
