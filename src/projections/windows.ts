import * as Schema from "effect/Schema";
import { actsWhileRunning, type CallFacts, mayChangeWork } from "../domain/call.ts";
import { runsCommandThat } from "../domain/commands.ts";
import type { EventOf } from "../domain/event.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { OptionalBoolean, OptionalNumber } from "../domain/primitives.ts";
import { callKey } from "./open-calls.ts";

/** A span in which one of the session's commands was running. Times are in milliseconds. */
const CommandWindow = Schema.Struct({
  actor: Schema.String,
  from: Schema.Number,
  /** Absent while the command runs. */
  to: OptionalNumber,
  /**
   * What its command may have done. `checks` is code that Gravitas ran, whose changes to files it saw for itself.
   * `commits` is a commit or a push, which changes no working file.
   */
  reach: Schema.Literals(["files", "checks", "commits"]),
  /** It ran a script that the session wrote, or code in the command itself. */
  isOwnCode: OptionalBoolean,
});
type CommandWindow = typeof CommandWindow.Type;

const WaitingWindow = Schema.Struct({
  ...CommandWindow.fields,
  key: Schema.String,
  /** The person was asked about its call, and nothing has yet shown that it ran. */
  isAsked: Schema.Boolean,
});
type WaitingWindow = typeof WaitingWindow.Type;

/**
 * Windows that have ended, all of one actor and sort. Each has the same index in `starts` and `ends`. A long session
 * has many thousands, and a checkpoint loads lists of numbers several times as fast as it loads objects.
 */
const Batch = Schema.Struct({
  actor: Schema.String,
  reach: CommandWindow.fields.reach,
  isOwnCode: OptionalBoolean,
  starts: Schema.Array(Schema.Number),
  ends: Schema.Array(Schema.Number),
});
type Batch = typeof Batch.Type;

export const Windows = Schema.Struct({
  /** The batch that grew last comes first. */
  closed: Schema.Array(Batch),
  /** Calls with no after-hook yet. Each runs to its actor's next call, and grows if the after-hook does come. */
  waiting: Schema.Array(WaitingWindow),
});
export type Windows = typeof Windows.Type;

/** Older calls than this are taken never to get their after-hook. */
const MOST_WAITING = 32;
/** Closing a window copies its batch, so a batch is kept small. */
const BATCH_SIZE = 128;

export const initial: Windows = { closed: [], waiting: [] };

const windowReachOf = (call: CallFacts): CommandWindow["reach"] | undefined => {
  if (mayChangeWork(call) && actsWhileRunning(call)) return "files";
  if (runsCommandThat("runsChecks", call)) return "checks";
  return call.level !== "none" && call.programs?.includes("git") ? "commits" : undefined;
};

const close = (closed: ReadonlyArray<Batch>, window: CommandWindow, to: number): Array<Batch> => {
  const { actor, from, reach, isOwnCode } = window;
  const isAlike = (each: Batch) => each.actor === actor && each.reach === reach && each.isOwnCode === isOwnCode;
  const batch = closed.find((each) => isAlike(each) && each.ends.length < BATCH_SIZE);
  const { starts = [], ends = [] } = batch ?? {};
  const grown = { actor, reach, isOwnCode, starts: [...starts, from], ends: [...ends, to] };
  return [grown, ...closed.filter((each) => each !== batch)];
};

const endWaiting = (windows: Windows, at: string, actor?: string): Windows => {
  const ends = (window: CommandWindow) => window.to === undefined && (actor === undefined || window.actor === actor);
  if (!windows.waiting.some(ends)) return windows;
  const waiting = windows.waiting.map((window) => (ends(window) ? { ...window, to: Date.parse(at) } : window));
  return { closed: windows.closed, waiting };
};

const open = (
  windows: Windows,
  event: EventOf<"CallAllowed" | "CallAsked">,
  reach: CommandWindow["reach"],
): Windows => {
  const { closed, waiting } = windows;
  const window = {
    key: callKey(event.call),
    actor: event.call.actor,
    from: Date.parse(event.at),
    to: undefined,
    reach,
    isOwnCode: event.call.watch?.runs === "own-code" || undefined,
    isAsked: event.type === "CallAsked",
  };
  const [oldest, ...others] = waiting;
  if (oldest === undefined || waiting.length < MOST_WAITING) return { closed, waiting: [...waiting, window] };
  const to = Math.min(oldest.to ?? Infinity, window.from);
  return { closed: oldest.isAsked ? closed : close(closed, oldest, to), waiting: [...others, window] };
};

const confirm = (windows: Windows, ran: (window: WaitingWindow) => boolean): Windows => ({
  closed: windows.closed,
  waiting: windows.waiting.map((window) => (ran(window) ? { ...window, isAsked: false } : window)),
});

const finish = (windows: Windows, event: EventOf<"CallFinished">): Windows => {
  if (windows.waiting.length === 0) return windows;
  const key = callKey(event);
  const finished = windows.waiting.findLast((window) => window.key === key);
  if (finished === undefined) return windows;
  if (event.outcome === "running") return confirm(windows, (window) => window === finished);
  const neverRan = finished.isAsked && event.outcome === "cancelled";
  return {
    closed: neverRan ? windows.closed : close(windows.closed, finished, Date.parse(event.at)),
    waiting: windows.waiting.filter((window) => window !== finished),
  };
};

export const evolve = (windows: Windows, event: EventFor<"windows">): Windows => {
  switch (event.type) {
    case "CallAllowed":
    case "CallAsked": {
      const ended = endWaiting(windows, event.at, event.call.actor);
      const reach = windowReachOf(event.call);
      return reach ? open(ended, event, reach) : ended;
    }
    case "CallDenied":
      return endWaiting(windows, event.at, event.call.actor);
    case "CallFinished":
      return finish(windows, event);
    case "ValidatorRan":
    case "ReproRan":
      // A `gravitas` command at the end of the line has shown that the line is running.
      return confirm(windows, ({ to }) => to === undefined);
    case "PromptReceived":
    case "StopAnswered":
      return endWaiting(windows, event.at);
    case "SubagentStopped":
      return endWaiting(windows, event.at, event.actor);
    case "TaskStarted": {
      if (event.carriedSince === undefined) return windows;
      // The damaged chain's windows are lost, so all that changed in its time is taken to be the session's.
      const lost = { actor: "", from: event.carriedSince, reach: "files" as const };
      return { ...windows, closed: close(windows.closed, lost, Date.parse(event.at)) };
    }
  }
};

/** Whether any window of a call that ran passes the test. */
export const some = ({ waiting, closed }: Windows, test: (window: CommandWindow) => boolean): boolean =>
  waiting.some((window) => !window.isAsked && test(window)) ||
  closed.some(({ actor, reach, isOwnCode, starts, ends }) =>
    starts.some((from, index) => test({ actor, reach, isOwnCode, from, to: ends[index] })),
  );

const isRunningCode = ({ reach, to }: CommandWindow): boolean => reach !== "commits" && to === undefined;

/** One of the session's commands other than a commit or a push is running now. */
export const isOpen = (windows: Windows): boolean => windows.waiting.some(isRunningCode);

/** Whether a command ended between two states. */
export const endsWindow = (before: Windows, after: Windows): boolean =>
  after.closed !== before.closed || (isOpen(before) && !isOpen(after));

/** A window across which the clock stepped back holds the times on both sides of the step. */
const holds = ({ from, to = Infinity }: CommandWindow, time: number): boolean =>
  to >= from ? time >= from && Math.floor(time) <= to : time >= from || Math.floor(time) <= to;

/** Whether a command of the session, or of one actor, may have changed a file with this ctime. */
export const mayHaveWrittenAt = (windows: Windows, changedAt: number, actor?: string): boolean =>
  some(
    windows,
    (window) => holds(window, changedAt) && window.reach === "files" && (actor === undefined || window.actor === actor),
  );

export const ranOwnCodeAt = (windows: Windows, time: number): boolean =>
  some(windows, (window) => window.isOwnCode === true && holds(window, time));

/**
 * Whether any code of the session's was running then. No snapshot shows what a check does to `.gravitas/`. The newest
 * call that was asked about counts too, since its after-hook reads the config before it says that the call ran.
 */
export const ranCodeAt = (windows: Windows, time: number): boolean =>
  windows.waiting.some((window) => isRunningCode(window) && window.from <= time) ||
  some(windows, (window) => holds(window, time) && window.reach !== "commits");
