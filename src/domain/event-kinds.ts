// The table of events. A new kind of event needs a row here. Its row then makes it part of the types that the folds and
// other readers switch over, so the compiler names each one that does not handle it yet.
import type { Event, EventOf, EventType } from "./event.ts";

/** The fields of `State`. Each is computed by one fold in `projections/`. */
export type FoldName =
  | "activity"
  | "authorship"
  | "background"
  | "consent"
  | "deliveries"
  | "evidence"
  | "footprint"
  | "freshWrites"
  | "inForce"
  | "lastVerdict"
  | "openCalls"
  | "ownPlaces"
  | "ownRuns"
  | "readSet"
  | "retries"
  | "sinceVerdict"
  | "stops"
  | "task"
  | "windows";

/**
 * - `evidence`: it can speak for the work, so someone could gain by forging it.
 * - `decision`: it holds a decision and its facts, so a replay decides it again.
 */
type Trait = "evidence" | "decision";

interface EventKind {
  /** Whether a receipt keeps it: `always`, or only `with-task`, when that task can be sealed. */
  readonly receipt: "always" | "with-task" | "never";
  readonly traits?: ReadonlyArray<Trait>;
  readonly folds: ReadonlyArray<FoldName>;
}

/** Every event that holds a hook's payload goes to these folds. */
const HOOK = ["activity", "deliveries"] as const;
/** Every call that may go on to run goes to these folds. */
const CALL = [...HOOK, "authorship", "background", "consent", "openCalls", "sinceVerdict", "stops", "windows"] as const;

export const EVENT_KINDS = {
  SessionStarted: { receipt: "always", folds: ["activity"] },
  LinesAdopted: { receipt: "never", folds: ["evidence"] },
  TornLineSetAside: { receipt: "never", folds: [] },
  ChainRepaired: { receipt: "always", folds: [] },
  ConfigLoaded: { receipt: "always", folds: ["inForce"] },
  PolicyLoaded: { receipt: "never", folds: ["inForce"] },

  HookReceived: { receipt: "never", folds: HOOK },
  PromptReceived: {
    receipt: "never",
    folds: [...HOOK, "background", "consent", "openCalls", "retries", "stops", "task", "windows"],
  },
  ContextGiven: { receipt: "never", folds: ["activity"] },
  SubagentStarted: { receipt: "never", folds: ["activity", "task"] },
  SubagentStopped: { receipt: "never", folds: [...HOOK, "windows"] },
  CallAllowed: {
    receipt: "never",
    traits: ["decision"],
    folds: [...CALL, "footprint", "freshWrites", "ownPlaces", "ownRuns", "readSet", "retries"],
  },
  CallAsked: { receipt: "never", traits: ["decision"], folds: CALL },
  CallDenied: { receipt: "never", traits: ["decision"], folds: [...HOOK, "consent", "windows"] },
  CallFinished: {
    receipt: "never",
    folds: [...HOOK, "background", "consent", "openCalls", "ownRuns", "retries", "windows"],
  },
  QuestionAsked: { receipt: "never", folds: [] },
  FileRead: { receipt: "never", folds: ["readSet"] },
  FileWritten: {
    receipt: "with-task",
    folds: ["authorship", "evidence", "footprint", "freshWrites", "readSet", "sinceVerdict", "task"],
  },
  FileRewritten: { receipt: "never", folds: ["authorship", "freshWrites", "readSet"] },

  TaskStarted: {
    receipt: "with-task",
    folds: ["consent", "evidence", "footprint", "inForce", "retries", "sinceVerdict", "stops", "task", "windows"],
  },
  TaskAmended: { receipt: "with-task", folds: ["consent", "inForce", "sinceVerdict", "task"] },
  TaskEnded: { receipt: "never", folds: ["task"] },
  TaskPaused: { receipt: "never", folds: ["task"] },
  TaskDelegated: { receipt: "with-task", folds: ["sinceVerdict", "task"] },
  TaskHandedOff: { receipt: "with-task", folds: ["task"] },
  PlanRecorded: { receipt: "never", folds: ["task"] },
  FailureResolved: { receipt: "never", folds: ["retries"] },

  ValidatorRan: {
    receipt: "with-task",
    traits: ["evidence", "decision"],
    folds: ["evidence", "footprint", "sinceVerdict", "windows"],
  },
  TrialsRan: { receipt: "with-task", traits: ["evidence"], folds: ["evidence"] },
  ReproRan: { receipt: "with-task", traits: ["evidence"], folds: ["evidence", "footprint", "windows"] },
  ProbeRan: { receipt: "with-task", traits: ["evidence"], folds: ["evidence"] },
  ReviewRecorded: { receipt: "with-task", traits: ["evidence"], folds: ["evidence"] },

  VerdictReached: {
    receipt: "with-task",
    traits: ["evidence", "decision"],
    folds: ["footprint", "lastVerdict", "sinceVerdict", "stops", "task"],
  },
  StopAnswered: { receipt: "never", folds: [...HOOK, "background", "consent", "openCalls", "stops", "windows"] },

  // Only a receipt holds these, so there are none to keep from a ledger.
  FilesProven: { receipt: "never", folds: [] },
  ReceiptSealed: { receipt: "never", folds: [] },
} as const satisfies Record<EventType, EventKind>;

type Kinds = typeof EVENT_KINDS;

type EntriesOf<Row, Column extends string> = Row extends Record<Column, ReadonlyArray<infer Entry>> ? Entry : never;

/** The events whose row lists this entry in this column. */
type EventListing<Column extends "folds" | "traits", Entry> = EventOf<
  { [Type in EventType]: Entry extends EntriesOf<Kinds[Type], Column> ? Type : never }[EventType]
>;

/** The events that a fold takes. */
export type EventFor<Name extends FoldName> = EventListing<"folds", Name>;
export type EventWith<Name extends Trait> = EventListing<"traits", Name>;
export type ReceiptEvent = EventOf<
  { [Type in EventType]: Kinds[Type]["receipt"] extends "never" ? never : Type }[EventType]
>;

export const kindOf = ({ type }: Pick<Event, "type">): EventKind => EVENT_KINDS[type];

export const hasTrait = <Name extends Trait>(trait: Name, event: Event): event is EventWith<Name> =>
  kindOf(event).traits?.includes(trait) === true;

export const isKeptInReceipt = (event: Event): event is ReceiptEvent => kindOf(event).receipt !== "never";
