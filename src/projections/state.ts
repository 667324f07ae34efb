import * as Schema from "effect/Schema";
import { type Draft, type Event, EventOf } from "../domain/event.ts";
import { type FoldName, isFor } from "../domain/event-kinds.ts";
import * as Activity from "./activity.ts";
import * as Authorship from "./authorship.ts";
import * as Consent from "./consent.ts";
import * as Deliveries from "./deliveries.ts";
import * as Evidence from "./evidence.ts";
import * as OpenCalls from "./open-calls.ts";
import * as ReadSet from "./read-set.ts";
import * as Retries from "./retries.ts";
import * as Footprint from "./footprint.ts";
import * as Settings from "./settings.ts";
import * as Stops from "./stops.ts";
import * as Task from "./task.ts";
import * as Windows from "./windows.ts";

/** Everything that follows from a ledger. The hook, the gate, `status` and `replay` all fold with this. */
export const State = Schema.Struct({
  activity: Activity.Activity,
  authorship: Authorship.Authorship,
  consent: Consent.Consent,
  deliveries: Deliveries.Deliveries,
  evidence: Evidence.TaskEvidence,
  footprint: Footprint.Footprint,
  inForce: Settings.SettingsInForce,
  /** The last one recorded. The files may have changed since. */
  lastVerdict: Schema.optional(EventOf("VerdictReached")),
  openCalls: OpenCalls.OpenCalls,
  readSet: ReadSet.ReadSet,
  retries: Retries.Retries,
  stops: Stops.Stops,
  task: Schema.optional(Task.Task),
  windows: Windows.Windows,
} satisfies Record<FoldName, Schema.Top>);
export type State = typeof State.Type;

export const initialState: State = {
  activity: Activity.initial,
  authorship: Authorship.initial,
  consent: undefined,
  deliveries: [],
  evidence: Evidence.initial,
  inForce: Settings.initial,
  openCalls: OpenCalls.initial,
  readSet: ReadSet.initial,
  retries: Retries.initial,
  footprint: Footprint.initial,
  stops: Stops.initial,
  task: undefined,
  windows: Windows.initial,
  lastVerdict: undefined,
};

/** Runs the folds that the table of events names for this kind of event. */
export const evolve = (state: State, event: Event): State => {
  const next = { ...state };
  if (isFor("activity", event)) next.activity = Activity.evolve(state.activity, event);
  if (isFor("authorship", event)) next.authorship = Authorship.evolve(state.authorship, event);
  if (isFor("consent", event)) next.consent = Consent.evolve(state.consent, event);
  if (isFor("deliveries", event)) next.deliveries = Deliveries.evolve(state.deliveries, event);
  if (isFor("evidence", event)) next.evidence = Evidence.evolve(state.evidence, event);
  if (isFor("footprint", event)) next.footprint = Footprint.evolve(state.footprint, event);
  if (isFor("inForce", event)) next.inForce = Settings.evolve(state.inForce, event, state.windows);
  if (isFor("lastVerdict", event)) next.lastVerdict = event;
  if (isFor("openCalls", event)) next.openCalls = OpenCalls.evolve(state.openCalls, event);
  if (isFor("readSet", event)) next.readSet = ReadSet.evolve(state.readSet, event);
  if (isFor("retries", event)) next.retries = Retries.evolve(state.retries, event, state.openCalls);
  if (isFor("stops", event)) next.stops = Stops.evolve(state.stops, event);
  if (isFor("task", event)) next.task = Task.evolve(state.task, event, state.inForce.settings);
  if (isFor("windows", event)) {
    next.windows = Windows.evolve(state.windows, event);
    next.inForce = Settings.reconsider(next.inForce, next.windows);
  }
  return next;
};

/** The state as it would be once these drafts were appended at that time. */
export const anticipate = (state: State, drafts: ReadonlyArray<Draft>, at: string): State =>
  drafts.reduce((next, draft) => evolve(next, { ...draft, seq: Number.MAX_SAFE_INTEGER, at, prev: "" }), state);
