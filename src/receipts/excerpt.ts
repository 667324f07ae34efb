/** What a receipt keeps of a ledger: the tasks and their evidence, and none of the calls, reads and prompts. */
import type { Contract } from "../domain/contract.ts";
import type { Draft, EventOf } from "../domain/event.ts";
import { kindOf, type ReceiptEvent } from "../domain/event-kinds.ts";
import { chain, closingLine, GENESIS } from "../ledger/chain.ts";
import { sealedAs } from "../policy/sealable.ts";

/** A draft that keeps the time of the event that it came from. */
export type TimedDraft = Draft & { readonly at: string };

/** A variable's value is a secret as often as not, whatever it looks like. */
const withoutVariables = (contract: Contract): Contract => ({
  ...contract,
  validators: contract.validators.map((validator) => ({ ...validator, env: undefined, secrets: undefined })),
});

type VerdictDraft = Omit<EventOf<"VerdictReached">, "seq" | "prev">;

/**
 * What else lay in the working tree may never be committed, and even its name is the person's own.
 * The facts go too, since a receipt has none of the calls that their times are compared with.
 */
const withoutOthersChanges = (event: VerdictDraft): VerdictDraft => {
  const own = new Set(event.verdict.changed);
  const changes = event.observed.changes.filter(({ path }) => own.has(path));
  return {
    ...event,
    verdict: { ...event.verdict, changedByOthers: [] },
    observed: { ...event.observed, changes, facts: undefined },
  };
};

/** An event as a receipt holds it: out of its chain, and without what is only the person's business. */
export const timed = ({ seq: _seq, prev: _prev, ...event }: ReceiptEvent): TimedDraft => {
  switch (event.type) {
    case "TaskStarted":
    case "TaskAmended":
      return { ...event, contract: withoutVariables(event.contract) };
    case "ValidatorRan":
      return { ...event, byProducts: undefined, left: undefined, failures: undefined, facts: undefined };
    case "ReproRan":
      return { ...event, byProducts: undefined };
    case "SessionStarted":
    case "ChainRepaired":
    case "ConfigLoaded":
    case "FileWritten":
    case "TaskDelegated":
    case "TaskHandedOff":
    case "TrialsRan":
    case "ProbeRan":
    case "ReviewRecorded":
    case "VerdictReached":
      return event;
  }
};

/** Marks events as a receipt's, by naming the head of the chain that they were taken from. */
export const excerptOf = (head: EventOf<"SessionStarted">["receiptOf"], events: ReadonlyArray<TimedDraft>) =>
  events.map((event): TimedDraft => (event.type === "SessionStarted" ? { ...event, receiptOf: head } : event));

/** Splits events where a task starts from a new baseline. */
const byTask = (events: ReadonlyArray<TimedDraft>) => {
  const tasks: Array<Array<TimedDraft>> = [[]];
  for (const event of events) {
    if (event.type === "TaskStarted" && !event.inherits) tasks.push([]);
    tasks.at(-1)?.push(event);
  }
  return tasks;
};

/** Leaves out the newest task, so that the one before it goes on. */
export const withoutLastTask = (events: ReadonlyArray<TimedDraft>): Array<TimedDraft> => {
  const tasks = byTask(events);
  const last = tasks.pop() ?? [];
  return [...tasks.flat(), ...last.filter((event) => kindOf(event).receipt === "always")];
};

export const isVerdict = (event: TimedDraft): event is VerdictDraft => event.type === "VerdictReached";

/** Each task that can be sealed, up to its last verdict, with one write for each file that it changed. */
export const sealableTasks = (events: ReadonlyArray<TimedDraft>): Array<Array<TimedDraft>> =>
  byTask(events).map((task) => {
    const last = task.findLast(isVerdict);
    const end = last && sealedAs(last.verdict) ? task.indexOf(last) : -1;
    const changed = new Set(last?.verdict.changed);
    const lastWrites = new Map(
      task.slice(0, end).flatMap((event) => (event.type === "FileWritten" ? [[event.path, event]] : [])),
    );
    const kept = task.filter((event, index) => {
      if (index > end) return kindOf(event).receipt === "always";
      if (event.type === "FileWritten") return changed.has(event.path) && lastWrites.get(event.path) === event;
      return !isVerdict(event) || event === last;
    });
    return kept.map((event) => (isVerdict(event) ? withoutOthersChanges(event) : event));
  });

/** By path, the content that was proven. `undefined` is a deletion. */
export type ProvenContent = ReadonlyMap<string, string | undefined>;

export const provenContent = (excerpt: ReadonlyArray<TimedDraft>): ProvenContent =>
  new Map(
    excerpt
      .filter(isVerdict)
      .flatMap(({ observed }) => observed.changes.map(({ path, content }) => [path, content] as const)),
  );

/** Chains the excerpt anew, and closes it. */
export const receiptText = (excerpt: ReadonlyArray<TimedDraft>): string => {
  let head = GENESIS;
  let text = "";
  for (const event of excerpt) {
    const link = chain(head, [event], event.at);
    head = link.head;
    text += link.text;
  }
  return text + closingLine(head, excerpt.at(-1)?.at ?? "").text;
};
