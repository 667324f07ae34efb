// The verdict in a line or two, for the person.
import { isOutside } from "../domain/globs.ts";
import { plural, printable, someOf } from "../domain/text.ts";
import type { Verdict } from "../domain/verdict.ts";
import { sideOf } from "../analysis/sides.ts";
import { noteText, verifiedText } from "./proof-text.ts";

const MOST_CLAUSE_LENGTH = 160;

/** Paths, test names and reasons are other people's text, and may be of any length. */
const clause = (text: string): string => {
  const characters = Array.from(printable(text.replace(/\.$/, "")));
  const isLong = characters.length > MOST_CLAUSE_LENGTH;
  return isLong ? `${characters.slice(0, MOST_CLAUSE_LENGTH).join("")}…` : characters.join("");
};

const andMore = ({ length }: ReadonlyArray<unknown>) => (length > 1 ? ` (and ${length - 1} more)` : "");

const wantsOnlyARun = ({ gaps, validators }: Verdict): boolean =>
  gaps.every(({ kind }) => kind === "evidence" || kind === "no-check") &&
  !validators.some(({ needed, status }) => needed && status === "FAIL");

const whyUnverified = (verdict: Verdict): string => {
  const { gaps, changed } = verdict;
  if (wantsOnlyARun(verdict) && changed.every((path) => isOutside(path) || sideOf(path) === "prose")) {
    const what = changed.some(isOutside) ? "nothing that needs proof changed" : "only prose changed";
    return `${what}, and no check was run`;
  }
  return clause(gaps[0]?.message ?? "") + andMore(gaps);
};

/** The verdict with its backing, or with what it lacks. */
export const verdictInBrief = (verdict: Verdict): string => {
  if (verdict.verdict === "idle") return "idle: nothing has changed";
  return verdict.verdict === "verified" ? clause(verifiedText(verdict)) : `unverified: ${whyUnverified(verdict)}`;
};

/** What stands against a verdict without blocking it, in a word each. */
export const reservations = ({ doubts, waivers, knownFailures, untested }: Verdict): Array<string> => {
  const counts = { doubt: doubts, waiver: waivers, "known failure": knownFailures, "never-run line": untested };
  return Object.entries(counts).flatMap(([noun, { length }]) => (length > 0 ? [plural(length, noun)] : []));
};

/** What the person is told at the end of a turn. `aside` is why the turn ends as it does. */
export const noticeOf = (verdict: Verdict, aside?: string): string => {
  const { changed, doubts } = verdict;
  const [doubt] = doubts;
  const details = [
    ...(aside === undefined ? [] : [clause(aside)]),
    ...(changed.length === 0 ? [] : [`Changed: ${clause(someOf(changed, 3))}`]),
    ...(doubt === undefined ? [] : [`Doubt: ${clause(noteText(doubt))}${andMore(doubts)}`]),
    ...reservations({ ...verdict, doubts: [] }),
    "For more, run: gravitas status",
  ];
  return `Gravitas: ${verdictInBrief(verdict)}.\n${details.join(". ")}`;
};
