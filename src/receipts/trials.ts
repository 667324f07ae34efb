// What a receipt keeps of one task's trials.
import type { Contract } from "../domain/contract.ts";
import { type Matcher, matches } from "../domain/globs.ts";
import type { LineNote } from "../domain/verdict.ts";
import { trialContent } from "../policy/proof.ts";
import { isVerdict, type TimedDraft } from "./excerpt.ts";

type Events = ReadonlyArray<TimedDraft>;

/** A task's verdict, and the contract that it was reached under. */
const endOf = (task: Events) => {
  const ended = task.findLast(isVerdict);
  const contract: Contract | undefined = task.flatMap((event) => ("contract" in event ? [event.contract] : [])).at(-1);
  return ended && contract && { ...ended, contract };
};

const contentOf = (task: Events): string | undefined => {
  const end = endOf(task);
  if (end === undefined) return undefined;
  const { verdict, observed, contract } = end;
  const isNeeded = ({ id }: { id: string }) => verdict.validators.some((each) => each.id === id && each.needed);
  return trialContent(observed, { changed: verdict.changed, needed: contract.validators.filter(isNeeded) });
};

/**
 * Keeps only the trials that the verdict rests on. They are filed under a digest of commands and paths, which `scrub`
 * may change, so they are filed anew.
 */
export const withFinalTrials = (task: Events, scrub: (events: Events) => Events): Events => {
  const filedUnder = contentOf(task);
  const final = task.findLast((event) => event.type === "TrialsRan" && event.content === filedUnder);
  const scrubbed = scrub(task.filter((event) => event.type !== "TrialsRan" || event === final));
  const content = contentOf(scrubbed) ?? "";
  return scrubbed.map((event) => (event.type === "TrialsRan" ? { ...event, content } : event));
};

const HIDDEN = "…";

/** The suite also runs tests that are in no commit and no part of the task. Their names are the person's own. */
export const withoutOthersTests = (task: Events, isUntracked: Matcher): Events => {
  const end = endOf(task);
  if (end === undefined) return task;
  // The verdict depends on these names, and states them anyway.
  const stated = new Set([...end.verdict.changed, ...end.observed.weakenings.map(({ path }) => path)]);
  const isOthers = (path: string) =>
    isUntracked(path) && !stated.has(path) && !matches(end.contract.allowedTestChanges)(path);
  const note = (each: LineNote): LineNote => (isOthers(each.path) ? { path: HIDDEN, line: 1, message: HIDDEN } : each);
  const test = <Test extends { readonly path: string; readonly name: string }>(each: Test): Test =>
    isOthers(each.path) ? { ...each, path: HIDDEN, name: each.name && HIDDEN } : each;

  return task.map((event) => {
    if (event.type === "ValidatorRan") return { ...event, flaky: event.flaky?.map(note) };
    if (event.type === "TrialsRan") {
      const { redTests, oldTests, doubts } = event.facts;
      const old = oldTests.map((each) => ({ ...test(each), expectations: each.expectations.map(note) }));
      return {
        ...event,
        facts: { ...event.facts, redTests: redTests.map(test), oldTests: old, doubts: doubts.map(note) },
      };
    }
    if (!isVerdict(event)) return event;
    const witnesses = event.verdict.witnesses?.map((each) =>
      isOthers(each.path) ? { ...each, ...note(each), test: each.test && HIDDEN } : each,
    );
    return { ...event, verdict: { ...event.verdict, witnesses, doubts: event.verdict.doubts?.map(note) } };
  });
};
