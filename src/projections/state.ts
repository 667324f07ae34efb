import * as Schema from "effect/Schema";
import type { Draft, Event } from "../domain/event.ts";
import { type EventFor, type FoldName, kindOf } from "../domain/event-kinds.ts";
import * as Activity from "./activity.ts";
import * as Authorship from "./authorship.ts";
import * as Background from "./background.ts";
import * as Consent from "./consent.ts";
import * as Deliveries from "./deliveries.ts";
import * as Evidence from "./evidence.ts";
import * as FreshWrites from "./fresh-writes.ts";
import * as OpenCalls from "./open-calls.ts";
import * as OwnPlaces from "./own-places.ts";
import * as OwnRuns from "./own-runs.ts";
import * as ReadSet from "./read-set.ts";
import * as Retries from "./retries.ts";
import * as Footprint from "./footprint.ts";
import * as Settings from "./settings.ts";
import * as SinceVerdict from "./since-verdict.ts";
import * as Stops from "./stops.ts";
import * as Task from "./task.ts";
import * as TaskState from "./task-state.ts";
import * as Windows from "./windows.ts";

/** Everything that follows from a ledger. The hook, the gate, `status` and `replay` all fold with this. */
export const State = Schema.Struct({
  activity: Activity.Activity,
  authorship: Authorship.Authorship,
  background: Background.Background,
  consent: Consent.Consent,
  deliveries: Deliveries.Deliveries,
  freshWrites: FreshWrites.FreshWrites,
  inForce: Settings.SettingsInForce,
  openCalls: OpenCalls.OpenCalls,
  ownPlaces: OwnPlaces.OwnPlaces,
  ownRuns: OwnRuns.OwnRuns,
  readSet: ReadSet.ReadSet,
  retries: Retries.Retries,
  stops: Stops.Stops,
  windows: Windows.Windows,
  ...TaskState.TaskState.fields,
  /** The task before the newest. */
  earlier: Schema.optional(TaskState.TaskState),
});
export type State = typeof State.Type;

/** Each part names its absent fields too, since V8 is slow to add a field to a copy and then to read that copy. */
export const initialState: State = {
  activity: Activity.initial,
  authorship: Authorship.initial,
  background: Background.initial,
  consent: Consent.NONE,
  deliveries: [],
  freshWrites: [],
  inForce: Settings.initial,
  openCalls: OpenCalls.initial,
  ownPlaces: OwnPlaces.initial,
  ownRuns: OwnRuns.initial,
  readSet: ReadSet.initial,
  retries: Retries.initial,
  stops: Stops.initial,
  windows: Windows.initial,
  ...TaskState.initial,
  earlier: undefined,
};

/** Runs the folds that the table of events names for this kind of event. */
export const evolve = (state: State, event: Event): State => {
  if (event.type === "TaskEnded" && event.idle) return TaskState.withEarlierTask(state);
  const { activity, authorship, background, consent, deliveries, evidence, footprint, lastVerdict } = state;
  const { freshWrites, openCalls, ownPlaces, ownRuns, readSet, retries, sinceVerdict, stops, task } = state;
  const { folds } = kindOf(event);
  // oxlint-disable-next-line no-unused-vars -- The event is passed only to be narrowed, since its row is already at hand.
  const takes = <Name extends FoldName>(fold: Name, _event: Event): _event is EventFor<Name> => folds.includes(fold);

  const windows = takes("windows", event) ? Windows.evolve(state.windows, event) : state.windows;
  const inForce = takes("inForce", event) ? Settings.evolve(state.inForce, event, windows) : state.inForce;
  return {
    activity: takes("activity", event) ? Activity.evolve(activity, event) : activity,
    authorship: takes("authorship", event) ? Authorship.evolve(authorship, event) : authorship,
    background: takes("background", event) ? Background.evolve(background, event) : background,
    consent: takes("consent", event) ? Consent.evolve(consent, event) : consent,
    deliveries: takes("deliveries", event) ? Deliveries.evolve(deliveries, event) : deliveries,
    earlier: event.type === "TaskStarted" && !event.inherits ? TaskState.setAside(state) : state.earlier,
    evidence: takes("evidence", event) ? Evidence.evolve(evidence, event) : evidence,
    footprint: takes("footprint", event) ? Footprint.evolve(footprint, event) : footprint,
    freshWrites: takes("freshWrites", event) ? FreshWrites.evolve(freshWrites, event) : freshWrites,
    inForce: windows === state.windows ? inForce : Settings.reconsider(inForce, windows),
    lastVerdict: takes("lastVerdict", event) ? event : lastVerdict,
    openCalls: takes("openCalls", event) ? OpenCalls.evolve(openCalls, event) : openCalls,
    ownPlaces: takes("ownPlaces", event) ? OwnPlaces.evolve(ownPlaces, event) : ownPlaces,
    ownRuns: takes("ownRuns", event) ? OwnRuns.evolve(ownRuns, event) : ownRuns,
    readSet: takes("readSet", event) ? ReadSet.evolve(readSet, event) : readSet,
    retries: takes("retries", event) ? Retries.evolve(retries, event, openCalls) : retries,
    sinceVerdict: takes("sinceVerdict", event) ? SinceVerdict.evolve(sinceVerdict, event) : sinceVerdict,
    stops: takes("stops", event) ? Stops.evolve(stops, event) : stops,
    task: takes("task", event) ? Task.evolve(task, event, inForce) : task,
    windows,
  };
};

/** The state as it would be once these drafts were appended at that time. */
export const anticipate = (state: State, drafts: ReadonlyArray<Draft>, at: string): State =>
  drafts.reduce((next, draft) => evolve(next, { ...draft, seq: Number.MAX_SAFE_INTEGER, at, prev: "" }), state);
