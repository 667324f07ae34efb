// What a turn has done, which decides whether the agent is sent back for proof and whether the person is told.
import { isCode, isExhibit, isReport } from "../analysis/file-names.ts";
import { sideOf } from "../analysis/sides.ts";
import { sha256 } from "../domain/digest.ts";
import { isOutside } from "../domain/globs.ts";
import type { Change, Observation, Verdict, WorkDigests } from "../domain/verdict.ts";
import { namedAs } from "../projections/footprint.ts";
import type { State } from "../projections/state.ts";
import { isNamed } from "./attribution.ts";

export interface Turn {
  readonly work: WorkDigests;
  /** The task's changes are not those of the last Stop that let the session go. */
  readonly hasChanged: boolean;
  /** This turn has made or undone a change that is more than prose and output. */
  readonly callsForProof: boolean;
}

const mayAffectChecks = (path: string): boolean => !isOutside(path) && !isReport(path) && sideOf(path) !== "prose";

/** A new file that is no code, such as the table that a script wrote to answer a question. */
const isOutput = (state: State, change: Change): boolean => {
  const { kind, path } = change;
  if (kind !== "added" || isCode(path) || sideOf(path) !== "source") return false;
  return isExhibit(path) || !isNamed(state, change);
};

/** Whether one of the task's calls, from that event on, has named a file whose change would need proof. */
export const hasNamedWorkToProve = ({ footprint }: State, from = 0): boolean =>
  Array.from(footprint.named).some(([path, { seq }]) => seq >= from && mayAffectChecks(path));

export const turnOf = (state: State, observed: Observation, { changed }: Verdict): Turn => {
  const { footprint, stops } = state;
  const own = new Set(changed);
  const { since = 0, changedAfter = [] } = observed.facts ?? {};
  const seen = observed.changes.map((change, index) => ({
    path: change.path,
    version: change.content,
    needsProof: mayAffectChecks(change.path) && !isOutput(state, change),
    isRecent: since + (changedAfter[index] ?? Infinity) >= stops.engagedAt.time,
  }));
  const unseen = observed.ignoredWrites.map((path) => {
    const { seq = 0, last } = namedAs(footprint, path) ?? {};
    return { path, version: last, needsProof: mayAffectChecks(path), isRecent: seq >= stops.engagedAt.seq };
  });
  const all = [...seen, ...unseen].filter(({ path }) => own.has(path));
  const toProve = all.filter(({ needsProof }) => needsProof);
  const digestOf = (files: typeof all) => sha256(files.map(({ path, version }) => `${version} ${path}`).join("\0"));
  const work = { all: digestOf(all), toProve: digestOf(toProve) };

  const before = stops.released?.work;
  // Between turns the person may edit the agent's files, which is no reason to send the agent back.
  const hasActed = toProve.some(({ isRecent }) => isRecent) || hasNamedWorkToProve(state, stops.engagedAt.seq);
  return {
    work,
    hasChanged: before?.all !== work.all,
    callsForProof: toProve.length > 0 && (before === undefined || (before.toProve !== work.toProve && hasActed)),
  };
};
