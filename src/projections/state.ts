import type { Draft, Event, EventOf } from "../domain/event.ts";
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
export interface State {
  readonly activity: Activity.Activity;
  readonly authorship: Authorship.Authorship;
  readonly consent: Consent.Consent;
  readonly deliveries: Deliveries.Deliveries;
  readonly evidence: Evidence.TaskEvidence;
  readonly inForce: Settings.SettingsInForce;
  readonly openCalls: OpenCalls.OpenCalls;
  readonly readSet: ReadSet.ReadSet;
  readonly retries: Retries.Retries;
  readonly footprint: Footprint.Footprint;
  readonly stops: Stops.Stops;
  readonly task: Task.Task | undefined;
  readonly windows: Windows.Windows;
  /** The last one recorded. The files may have changed since. */
  readonly lastVerdict: EventOf<"VerdictReached"> | undefined;
}

export const initialState: State = {
  activity: Activity.initial,
  authorship: Authorship.initial,
  consent: undefined,
  deliveries: undefined,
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

export const evolve = (state: State, event: Event): State => {
  const finished = event.type === "CallFinished" ? (event.call ?? OpenCalls.find(state.openCalls, event)) : undefined;
  const windows = Windows.evolve(state.windows, event);
  return {
    activity: Activity.evolve(state.activity, event),
    authorship: Authorship.evolve(state.authorship, event),
    consent: Consent.evolve(state.consent, event),
    deliveries: Deliveries.evolve(state.deliveries, event),
    evidence: Evidence.evolve(state.evidence, event),
    inForce: Settings.evolve(state.inForce, event, windows),
    openCalls: OpenCalls.evolve(state.openCalls, event),
    readSet: ReadSet.evolve(state.readSet, event),
    retries: Retries.evolve(state.retries, event, finished),
    footprint: Footprint.evolve(state.footprint, event),
    stops: Stops.evolve(state.stops, event),
    task: Task.evolve(state.task, event, state.inForce.settings),
    windows,
    lastVerdict: event.type === "VerdictReached" ? event : state.lastVerdict,
  };
};

/** The state as it would be once these drafts were appended at that time. */
export const anticipate = (state: State, drafts: ReadonlyArray<Draft>, at: string): State =>
  drafts.reduce((next, draft) => evolve(next, { ...draft, seq: Number.MAX_SAFE_INTEGER, at, prev: "" }), state);
