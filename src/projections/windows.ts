import { runsCommandThat } from "../domain/commands.ts";
import { actsWhileRunning, type CallFacts, mayChangeWork } from "../domain/call.ts";
import type { EventOf } from "../domain/event.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { callKey } from "./open-calls.ts";

/** A span in which one of the session's commands was running. Times are in milliseconds. */
export interface CommandWindow {
  readonly actor: string;
  readonly from: number;
  readonly to: number;
  /**
   * What its command may have done. `checks` is code that Gravitas ran, whose changes to files it saw for itself.
   * `commits` is delivery, which changes no working file.
   */
  readonly reach: "files" | "checks" | "commits";
  /** The person was asked about its call, and nothing has yet shown that it ran. */
  readonly isAsked?: boolean | undefined;
}

interface Closed extends CommandWindow {
  readonly earlier: Closed | undefined;
}

export interface Windows {
  /** Newest first. A linked list, so that adding one costs the same however long the session is. */
  readonly closed: Closed | undefined;
  /** Calls with no after-hook yet. Each runs to its actor's next call, and grows if the after-hook does come. */
  readonly waiting: ReadonlyArray<CommandWindow & { readonly key: string }>;
}

/** Older calls than this are taken never to get their after-hook. */
const MOST_WAITING = 32;

export const initial: Windows = { closed: undefined, waiting: [] };

const windowReachOf = (call: CallFacts): CommandWindow["reach"] | undefined => {
  if (mayChangeWork(call) && actsWhileRunning(call)) return "files";
  if (runsCommandThat("runsChecks", call)) return "checks";
  return call.level !== "none" && call.programs?.includes("git") ? "commits" : undefined;
};

const close = (closed: Closed | undefined, { actor, from, to, reach }: CommandWindow): Closed => ({
  actor,
  from,
  to,
  reach,
  earlier: closed,
});

const endWaiting = (windows: Windows, at: string, actor?: string): Windows => {
  const ends = (window: CommandWindow) => window.to === Infinity && (actor === undefined || window.actor === actor);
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
    to: Infinity,
    reach,
    isAsked: event.type === "CallAsked" || undefined,
  };
  const [oldest, ...others] = waiting;
  if (oldest === undefined || waiting.length < MOST_WAITING) return { closed, waiting: [...waiting, window] };
  const ended = { ...oldest, to: Math.min(oldest.to, window.from) };
  return { closed: oldest.isAsked ? closed : close(closed, ended), waiting: [...others, window] };
};

const confirm = (windows: Windows, ran: (window: Windows["waiting"][number]) => boolean): Windows => ({
  closed: windows.closed,
  waiting: windows.waiting.map((window) => (ran(window) ? { ...window, isAsked: undefined } : window)),
});

const finish = (windows: Windows, event: EventOf<"CallFinished">): Windows => {
  if (windows.waiting.length === 0) return windows;
  const key = callKey(event);
  const finished = windows.waiting.findLast((window) => window.key === key);
  if (finished === undefined) return windows;
  if (event.outcome === "running") return confirm(windows, (window) => window === finished);
  const neverRan = finished.isAsked && event.outcome === "cancelled";
  return {
    closed: neverRan ? windows.closed : close(windows.closed, { ...finished, to: Date.parse(event.at) }),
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
      return confirm(windows, ({ to }) => to === Infinity);
    case "PromptReceived":
    case "StopAnswered":
      return endWaiting(windows, event.at);
    case "SubagentStopped":
      return endWaiting(windows, event.at, event.actor);
    case "TaskStarted": {
      if (event.carriedSince === undefined) return windows;
      // The damaged chain's windows are lost, so all that changed in its time is taken to be the session's.
      const lost = { actor: "", from: event.carriedSince, to: Date.parse(event.at), reach: "files" as const };
      return { ...windows, closed: close(windows.closed, lost) };
    }
  }
};

/** The windows of the calls that ran. */
export function* all(windows: Windows): Generator<CommandWindow> {
  for (const window of windows.waiting) if (!window.isAsked) yield window;
  for (let window = windows.closed; window !== undefined; window = window.earlier) yield window;
}

const isRunningCode = ({ reach, to }: CommandWindow): boolean => reach !== "commits" && to === Infinity;

/** One of the session's commands other than delivery is running now. */
export const isOpen = (windows: Windows): boolean => windows.waiting.some(isRunningCode);

export const endsWindow = (before: Windows, after: Windows): boolean =>
  after.closed !== before.closed || (isOpen(before) && !isOpen(after));

/** A window across which the clock stepped back holds the times on both sides of the step. */
const holds = ({ from, to }: CommandWindow, time: number): boolean =>
  to >= from ? time >= from && Math.floor(time) <= to : time >= from || Math.floor(time) <= to;

const someAt = (windows: Windows, time: number, counts: (window: CommandWindow) => boolean): boolean => {
  for (const window of all(windows)) if (holds(window, time) && counts(window)) return true;
  return false;
};

/** Whether a command of the session, or of one actor, may have changed a file with this ctime. */
export const mayHaveWrittenAt = (windows: Windows, changedAt: number, actor?: string): boolean =>
  someAt(windows, changedAt, (window) => window.reach === "files" && (actor === undefined || window.actor === actor));

/**
 * Whether any code of the session's was running then. No snapshot shows what a check does to `.gravitas/`. The newest
 * call that was asked about counts too, since its after-hook reads the config before it says that the call ran.
 */
export const ranCodeAt = (windows: Windows, time: number): boolean =>
  windows.waiting.some((window) => isRunningCode(window) && window.from <= time) ||
  someAt(windows, time, ({ reach }) => reach !== "commits");
