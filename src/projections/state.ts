import * as Schema from "effect/Schema";
import { type Draft, type Event, EventOf } from "../domain/event.ts";
import { type EventFor, type FoldName, kindOf } from "../domain/event-kinds.ts";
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
import * as SinceVerdict from "./since-verdict.ts";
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
  sinceVerdict: SinceVerdict.SinceVerdict,
  stops: Stops.Stops,
  task: Schema.optional(Task.Task),
  windows: Windows.Windows,
});
export type State = typeof State.Type;

/** Each part names its absent fields too, since V8 is slow to add a field to a copy and then to read that copy. */
export const initialState: State = {
  activity: Activity.initial,
  authorship: Authorship.initial,
  consent: Consent.NONE,
  deliveries: [],
  evidence: Evidence.initial,
  inForce: Settings.initial,
  openCalls: OpenCalls.initial,
  readSet: ReadSet.initial,
  retries: Retries.initial,
  footprint: Footprint.initial,
  sinceVerdict: SinceVerdict.initial,
  stops: Stops.initial,
  task: undefined,
  windows: Windows.initial,
  lastVerdict: undefined,
};

/** Runs the folds that the table of events names for this kind of event. */
export const evolve = (state: State, event: Event): State => {
  const { activity, authorship, consent, deliveries, evidence, footprint, lastVerdict } = state;
  const { openCalls, readSet, retries, sinceVerdict, stops, task } = state;
  const { folds } = kindOf(event);
  // oxlint-disable-next-line no-unused-vars -- The event is passed only to be narrowed, since its row is already at hand.
  const takes = <Name extends FoldName>(fold: Name, _event: Event): _event is EventFor<Name> => folds.includes(fold);

  const windows = takes("windows", event) ? Windows.evolve(state.windows, event) : state.windows;
  const inForce = takes("inForce", event) ? Settings.evolve(state.inForce, event, windows) : state.inForce;
  return {
    activity: takes("activity", event) ? Activity.evolve(activity, event) : activity,
    authorship: takes("authorship", event) ? Authorship.evolve(authorship, event) : authorship,
    consent: takes("consent", event) ? Consent.evolve(consent, event) : consent,
    deliveries: takes("deliveries", event) ? Deliveries.evolve(deliveries, event) : deliveries,
    evidence: takes("evidence", event) ? Evidence.evolve(evidence, event) : evidence,
    footprint: takes("footprint", event) ? Footprint.evolve(footprint, event) : footprint,
    inForce: windows === state.windows ? inForce : Settings.reconsider(inForce, windows),
    lastVerdict: takes("lastVerdict", event) ? event : lastVerdict,
    openCalls: takes("openCalls", event) ? OpenCalls.evolve(openCalls, event) : openCalls,
    readSet: takes("readSet", event) ? ReadSet.evolve(readSet, event) : readSet,
    retries: takes("retries", event) ? Retries.evolve(retries, event, openCalls) : retries,
    sinceVerdict: takes("sinceVerdict", event) ? SinceVerdict.evolve(sinceVerdict, event) : sinceVerdict,
    stops: takes("stops", event) ? Stops.evolve(stops, event) : stops,
    task: takes("task", event) ? Task.evolve(task, event, inForce.settings) : task,
    windows,
  };
};

/** The state as it would be once these drafts were appended at that time. */
export const anticipate = (state: State, drafts: ReadonlyArray<Draft>, at: string): State =>
  drafts.reduce((next, draft) => evolve(next, { ...draft, seq: Number.MAX_SAFE_INTEGER, at, prev: "" }), state);
