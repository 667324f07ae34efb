import type { PanelRules } from "../../domain/config.ts";
import { reputationOf, type Reputations } from "./board.ts";
import type { Ballot, PanelOutcome, Rules, TaskEvents, Vote } from "./events.ts";
import { acceptsOf, awaited, contributions, evolveOpen, type OpenTask, type PanelTask, type Round } from "./task.ts";

const AUTHOR_STAKE = 10;
const VOTER_STAKE = 1;

const weightOf = (votes: ReadonlyArray<Vote>, reputations: Reputations): number =>
  votes.reduce((sum, { member }) => sum + reputationOf(reputations, member), 0);

/** An outcome that `round` decided. It scores that round's author and voters. */
const decidedBy = (task: OpenTask, round: Round, accepted: boolean, reputations: Reputations): PanelOutcome => {
  const { author, votes, abstentions } = round;
  const agreeing = votes.filter(({ accept }) => accept === accepted);
  const total = weightOf(votes, reputations);
  const voterScores = votes
    .filter(({ member }) => member !== author)
    .map(({ member, accept }) => ({ member, change: accept === accepted ? VOTER_STAKE : -VOTER_STAKE }));
  const authorScores =
    author === undefined ? [] : [{ member: author, change: accepted ? AUTHOR_STAKE : -AUTHOR_STAKE }];
  return {
    status: accepted ? "done" : "failed",
    result: accepted ? round.proposal : `No proposal was accepted by ${task.rules.quorum} of the members.`,
    confidence: total === 0 ? 0 : weightOf(agreeing, reputations) / total,
    round: task.rounds.indexOf(round) + 1,
    rounds: task.rounds.length,
    votes,
    abstentions,
    scores: [...authorScores, ...voterScores],
  };
};

/** An outcome that no vote decided. It scores nobody. */
const abandoned = (task: OpenTask, why: string): PanelOutcome => ({
  status: "failed",
  result: why,
  confidence: 0,
  round: task.rounds.length,
  rounds: task.rounds.length,
  votes: task.rounds.at(-1)?.votes ?? [],
  abstentions: task.abstentions,
  scores: [],
});

/** The round with the most accepts among those that a quorum accepted, the latest on a tie. */
const fallbackRound = ({ rounds, rules }: OpenTask): Round | undefined => {
  const most = Math.max(rules.quorum, ...rounds.map(acceptsOf));
  return rounds.findLast((round) => acceptsOf(round) === most);
};

interface Admit {
  readonly type: "Admit";
  readonly content: string;
  readonly rules: Rules;
  /** Skips the brainstorm, and puts this to the vote. */
  readonly proposal?: string;
}

/** What a member contributes to a step. The leader sends `Abstain` for those who miss a deadline. */
export type Contribution =
  | { readonly type: "Write"; readonly text: string }
  | { readonly type: "Vote"; readonly ballot: Ballot }
  | { readonly type: "Abstain"; readonly reason: string };

export type Message = Admit | (Contribution & { readonly member: string; readonly step: number });

interface Circumstances {
  readonly now: number;
  readonly reputations: Reputations;
}

export const rulesFor = (members: ReadonlyArray<string>, chosen: PanelRules): Rules => {
  const quorum = Math.floor(members.length / 2) + 1;
  return {
    members,
    quorum,
    target: Math.min(members.length, Math.max(chosen.target ?? 3, quorum)),
    maxRounds: chosen.maxRounds ?? 10,
    timeoutMs: (chosen.timeoutSeconds ?? 60) * 1000,
  };
};

const end = (outcome: PanelOutcome): TaskEvents => [{ type: "TaskEnded", outcome }];

const tooFew = (task: OpenTask, what: string) => {
  const { members, quorum } = task.rules;
  const count = contributions(task).length;
  return end(abandoned(task, `Only ${count} of ${members.length} members ${what}, and ${quorum} are needed.`));
};

const closeRound = (task: OpenTask, round: Round, deadline: number, reputations: Reputations) => {
  const { quorum, target, maxRounds } = task.rules;
  const accepts = acceptsOf(round);
  const rejects = round.votes.length - accepts;
  if (accepts >= target) return end(decidedBy(task, round, true, reputations));
  if (rejects < quorum && awaited(task).length > 0) return [];
  if (round.votes.length < quorum) return tooFew(task, "voted");
  // Abstentions alone kept it from the target, and a revision would have no objection to answer.
  if (rejects === 0) return end(decidedBy(task, round, true, reputations));
  if (task.rounds.length < maxRounds) return [{ type: "DraftRequested", deadline } as const];
  const fallback = fallbackRound(task);
  return end(decidedBy(task, fallback ?? round, fallback !== undefined, reputations));
};

/** What follows, if the phase has now heard enough. */
const consequences = (task: OpenTask, deadline: number, reputations: Reputations): TaskEvents => {
  const round = task.rounds.at(-1);
  if (task.phase === "vote" && round) return closeRound(task, round, deadline, reputations);
  if (awaited(task).length > 0) return [];
  if (task.phase === "draft") return end(abandoned(task, "No member could write a proposal."));
  return task.answers.length < task.rules.quorum ? tooFew(task, "answered") : [{ type: "DraftRequested", deadline }];
};

const record = ({ phase }: OpenTask, message: Exclude<Message, Admit>, deadline: number) => {
  const { member } = message;
  switch (message.type) {
    case "Vote":
      return phase === "vote" ? ({ type: "Voted", member, ...message.ballot } as const) : undefined;
    case "Write":
      if (phase === "draft") return { type: "Proposed", author: member, text: message.text, deadline } as const;
      return phase === "brainstorm" ? ({ type: "Answered", member, text: message.text } as const) : undefined;
    case "Abstain":
      return phase === "draft"
        ? ({ type: "DraftFailed", member, reason: message.reason, deadline } as const)
        : ({ type: "Abstained", member, reason: message.reason } as const);
  }
};

const admit = ({ content, rules, proposal }: Admit, now: number): TaskEvents => {
  const deadline = now + rules.timeoutMs;
  const admitted = { type: "TaskAdmitted", content, rules, deadline } as const;
  return proposal === undefined ? [admitted] : [admitted, { type: "Proposed", text: proposal, deadline }];
};

/** The events that a message causes. One that is late, repeated or from an outsider causes none. */
export const decide = (task: PanelTask | undefined, message: Message, at: Circumstances): TaskEvents => {
  if (message.type === "Admit") return task === undefined ? admit(message, at.now) : [];
  if (task === undefined || task.phase === "ended") return [];
  if (message.step !== task.step || !awaited(task).includes(message.member)) return [];

  const deadline = at.now + task.rules.timeoutMs;
  const event = record(task, message, deadline);
  return event ? [event, ...consequences(evolveOpen(task, event), deadline, at.reputations)] : [];
};
