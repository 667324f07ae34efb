import type { Abstention, PanelOutcome, Rules, TaskEvent, Vote } from "./events.ts";

export interface Round {
  readonly author: string | undefined;
  readonly proposal: string;
  readonly votes: ReadonlyArray<Vote>;
  readonly abstentions: ReadonlyArray<Abstention>;
}

export interface OpenTask {
  readonly phase: "brainstorm" | "draft" | "vote";
  /** Counts the phases that have opened. A message names its step, so a late or repeated one changes nothing. */
  readonly step: number;
  readonly deadline: number;
  readonly content: string;
  readonly rules: Rules;
  readonly answers: ReadonlyArray<{ readonly member: string; readonly text: string }>;
  /** Those who gave nothing in this phase. */
  readonly abstentions: ReadonlyArray<Abstention>;
  readonly rounds: ReadonlyArray<Round>;
}

export type PanelTask = OpenTask | { readonly phase: "ended"; readonly outcome: PanelOutcome };

const open = (task: OpenTask, phase: OpenTask["phase"], deadline: number): OpenTask => ({
  ...task,
  phase,
  step: task.step + 1,
  deadline,
  abstentions: [],
});

const inLastRound = (task: OpenTask, change: (round: Round) => Partial<Round>): ReadonlyArray<Round> =>
  task.rounds.map((round, index) => (index === task.rounds.length - 1 ? { ...round, ...change(round) } : round));

export const evolveOpen = (task: OpenTask, event: Exclude<TaskEvent, { type: "TaskEnded" }>): OpenTask => {
  switch (event.type) {
    case "TaskAdmitted":
      return task;
    case "Answered":
      return { ...task, answers: [...task.answers, { member: event.member, text: event.text }] };
    case "Abstained": {
      const abstentions = [...task.abstentions, { member: event.member, reason: event.reason }];
      return { ...task, abstentions, rounds: inLastRound(task, () => ({ abstentions })) };
    }
    case "DraftRequested":
      return open(task, "draft", event.deadline);
    case "DraftFailed": {
      const abstentions = [...task.abstentions, { member: event.member, reason: event.reason }];
      return { ...open(task, "draft", event.deadline), abstentions };
    }
    case "Proposed": {
      const round = { author: event.author, proposal: event.text, votes: [], abstentions: [] };
      return { ...open(task, "vote", event.deadline), rounds: [...task.rounds, round] };
    }
    case "Voted": {
      const { type: _, ...vote } = event;
      return { ...task, rounds: inLastRound(task, ({ votes }) => ({ votes: [...votes, vote] })) };
    }
  }
};

/** `undefined` is a task that has not been admitted. */
export const evolve = (task: PanelTask | undefined, event: TaskEvent): PanelTask | undefined => {
  if (task === undefined) {
    if (event.type !== "TaskAdmitted") return undefined;
    const { content, rules, deadline } = event;
    return { phase: "brainstorm", step: 0, deadline, content, rules, answers: [], abstentions: [], rounds: [] };
  }
  if (task.phase === "ended") return task;
  return event.type === "TaskEnded" ? { phase: "ended", outcome: event.outcome } : evolveOpen(task, event);
};

/** The answers or votes that this phase has gathered. */
export const contributions = (task: OpenTask): ReadonlyArray<{ readonly member: string }> => {
  if (task.phase === "brainstorm") return task.answers;
  return task.phase === "vote" ? (task.rounds.at(-1)?.votes ?? []) : [];
};

/** The members whom this phase would still hear. Any member that answered may write a draft. */
export const awaited = (task: OpenTask): ReadonlyArray<string> => {
  const heard = new Set([...contributions(task), ...task.abstentions].map(({ member }) => member));
  const asked = task.phase === "draft" ? task.answers.map(({ member }) => member) : task.rules.members;
  return asked.filter((member) => !heard.has(member));
};

export const acceptsOf = ({ votes }: Pick<Round, "votes">): number => votes.filter(({ accept }) => accept).length;

export const objectionsOf = ({ votes }: Pick<Round, "votes">): ReadonlyArray<string> =>
  votes.filter(({ accept }) => !accept).map(({ member, reason, rebuttal }) => `${member}: ${rebuttal || reason}`);

// Work is derived from the log alone, so a new leader or a restarted member picks up where another left off.

/** Who leads and who is running, as far as one member can tell. */
export interface Attendance {
  readonly leader: string | undefined;
  readonly present: ReadonlyArray<string>;
}

/** The members whose models the task is waiting for. The leader drafts, unless its own model has failed. */
export const onDuty = (task: OpenTask, { leader, present }: Attendance): ReadonlyArray<string> => {
  const members = awaited(task);
  if (task.phase !== "draft") return members;
  if (leader !== undefined && members.includes(leader)) return [leader];
  const standIn = members.find((member) => present.includes(member)) ?? members[0];
  return standIn === undefined ? [] : [standIn];
};

/** The members whom the leader should stop waiting for, and why. */
export const overdue = (task: OpenTask, attendance: Attendance, now: number) => {
  const members = onDuty(task, attendance);
  if (now >= task.deadline) {
    return members.map((member) => ({ member, reason: `no reply within ${task.rules.timeoutMs / 1000} s` }));
  }
  // Without a quorum the absent get their full time, since they may only be starting.
  if (contributions(task).length < task.rules.quorum) return [];
  return members
    .filter((member) => !attendance.present.includes(member))
    .map((member) => ({ member, reason: "not running" }));
};
