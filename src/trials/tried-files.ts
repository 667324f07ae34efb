// Turns the markers that were reached into a fact for each changed file.
import * as Effect from "effect/Effect";
import { posix } from "node:path";
import type { Probe } from "../analysis/code/probes.ts";
import { isCode } from "../analysis/file-names.ts";
import { isAside, sideOf } from "../analysis/sides.ts";
import { grammarOf } from "../analysis/syntax/grammars.ts";
import { Miss, type TriedFile } from "../domain/trials.ts";
import { nearTests } from "../related/tests.ts";
import type { SourceFile } from "./change.ts";
import { probesOf, type Reach } from "./reach.ts";
import type { Setting } from "./setting.ts";
import { builtInPlaceOf } from "./stale-builds.ts";

const MOST_MISSES = 50;
const MOST_NEIGHBOURS = 20;
const GRAVEST_FIRST = Miss.fields.kind.literals;

const missesOf = (probes: ReadonlyArray<Probe>, { reached }: Reach): Array<Miss> => {
  const misses = probes
    .filter((probe) => probe.isStub || !reached.has(probe))
    .map(({ kind, isStub, line, name }): Miss => ({ kind: isStub ? "stub" : kind, line, name }))
    .toSorted((one, other) => GRAVEST_FIRST.indexOf(one.kind) - GRAVEST_FIRST.indexOf(other.kind));
  // One line is enough to name a function that never ran.
  const idle = new Set(misses.filter(({ kind }) => kind === "function").map(({ name }) => name));
  const lines = new Set<number>();
  return misses
    .filter(({ kind, name }) => kind === "function" || kind === "stub" || !idle.has(name))
    .filter(({ line }) => lines.size < lines.add(line).size)
    .slice(0, MOST_MISSES);
};

/** What calls a new function is part of the change, so one that the change names only once never runs. */
const uncalledIn = ({ code }: SourceFile, { change }: Setting): Array<Miss> => {
  if (!code?.unmarkable.length) return [];
  const words = change.files.flatMap(({ after }) => after?.text.match(/\w+/g) ?? []);
  return code.unmarkable
    .filter(({ name }) => words.indexOf(name) === words.lastIndexOf(name))
    .map((uncalled) => ({ kind: "function", ...uncalled }));
};

const whyUnread = ({ path, earlier, code, after }: SourceFile): string | undefined => {
  if (earlier === undefined) return "its earlier content is no longer there to compare";
  if (code === undefined)
    return grammarOf(path) ? "it is too large to parse, or no plain file" : "Gravitas has no grammar for it";
  return after?.hasError && code.probes.length === 0 ? "the grammar cannot read all of it" : undefined;
};

/** A new file has no past, so its neighbours say whether this is code that the project tests. */
const hasTestedNeighbours = Effect.fnUntraced(function* ({ root, snapshot }: Setting, { path }: SourceFile) {
  const isNeighbour = (other: string) =>
    other !== path && posix.dirname(other) === posix.dirname(path) && isCode(other) && sideOf(other) === "source";
  const neighbours = [...snapshot.keys()].filter(isNeighbour).slice(0, MOST_NEIGHBOURS);
  return (yield* nearTests(root, snapshot, [path, ...neighbours], [])).length > 0;
});

interface Circumstances {
  /** A validator that runs code, and that the config keeps out of the trials. */
  readonly untried: string | undefined;
  /** The checks pass when the new functions do nothing. */
  readonly isUnchecked: boolean;
}

export const triedFiles = (setting: Setting, reach: Reach, { untried, isUnchecked }: Circumstances) =>
  Effect.forEach(
    setting.change.source,
    Effect.fnUntraced(function* (file) {
      const { path, kind, after } = file;
      const ran = probesOf(file).filter((probe) => reach.reached.has(probe));
      const unchecked = ran
        .filter((probe) => isUnchecked && probe.kind === "function" && !probe.isStub)
        .map(({ line, name }): Miss => ({ kind: "unchecked", line, name }));
      const missed = [...uncalledIn(file, setting), ...missesOf(probesOf(file), reach), ...unchecked];
      const isRun = reach.filesRun.has(path);
      const hasChecks = setting.checks.length > 0;

      // Code in any language is untested where no check runs code.
      let unseen = hasChecks || untried !== undefined || !isCode(path) ? whyUnread(file) : undefined;
      if (untried !== undefined && (missed.length > 0 || !hasChecks))
        unseen ??= `the config keeps ${untried} out of the trials`;
      if (missed.length > 0) unseen ??= reach.trouble;
      const built =
        unseen === undefined && missed.length > 0 && !isRun ? yield* builtInPlaceOf(setting, file) : undefined;
      if (built) unseen = `the tests load ${built}, which their command does not refresh`;

      const hasTests = isRun || (kind === "added" && missed.length > 0 && (yield* hasTestedNeighbours(setting, file)));
      const tried: TriedFile = {
        path,
        ran: ran.filter(({ kind }) => kind !== "load").length,
        ranOnLoad: ran.filter(({ kind }) => kind === "load").length,
        missed,
        unseen,
        hasTests: hasTests || undefined,
        isAside: isAside(path, after?.text) || undefined,
      };
      return tried;
    }),
  );
