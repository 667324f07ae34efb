import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { PanelRules } from "../../src/domain/config.ts";
import {
  applyEntry,
  applyScores,
  emptyBoard,
  versionedTask,
  nextLeader,
  outcomeOf,
} from "../../src/panel/protocol/board.ts";
import { type Contribution, decide, type Message, rulesFor } from "../../src/panel/protocol/decide.ts";
import type { LogEntry } from "../../src/panel/protocol/events.ts";
import { onDuty, type OpenTask, overdue } from "../../src/panel/protocol/task.ts";

const NAMES = ["ada", "bo", "cy", "di", "ed", "flo", "gus"];
const write = (text: string): Contribution => ({ type: "Write", text });
const vote = (accept: boolean): Contribution => ({ type: "Vote", ballot: { accept, reason: "why", rebuttal: "" } });
const abstain: Contribution = { type: "Abstain", reason: "HTTP 500" };

function panel(size: number, rules: PanelRules = {}, reputations: Record<string, number> = {}) {
  const members = NAMES.slice(0, size);
  const entries: Array<Extract<LogEntry, { task: string }>> = [];
  let board = { ...emptyBoard, reputations: new Map(Object.entries(reputations)) } as typeof emptyBoard;
  const task = () => versionedTask(board, "t").task as OpenTask;
  const send = (message: Message) => {
    const events = decide(task(), message, { now: 0, reputations: board.reputations });
    if (events.length > 0) board = applyEntry(board, { task: "t", events }, entries.push({ task: "t", events }));
    return events;
  };
  const say = (member: string, contribution: Contribution) => send({ ...contribution, member, step: task().step });
  const admission: Message = { type: "Admit", content: "task", rules: rulesFor(members, rules) };
  send(admission);
  return {
    members,
    entries,
    admission,
    task,
    send,
    say,
    board: () => board,
    outcome: () => outcomeOf(board, "t"),
    brainstorm: () => members.forEach((member) => say(member, write("idea"))),
    /** Ada drafts, and then each letter is one member's vote: yes, no or error. */
    round: (votes: string) => {
      say("ada", write(`draft ${task().rounds.length + 1}`));
      [...votes].forEach((letter, index) => say(members[index], letter === "e" ? abstain : vote(letter === "y")));
    },
  };
}

const played = (rounds: string[], rules: PanelRules = {}, reputations = {}) => {
  const game = panel(rounds[0].length, { maxRounds: rounds.length, ...rules }, reputations);
  game.brainstorm();
  rounds.forEach(game.round);
  return { ...game.outcome(), reputations: Object.fromEntries(game.board().reputations) };
};

describe("thresholds", () => {
  test.each([
    [1, 1, 1],
    [2, 2, 2],
    [3, 2, 3],
    [4, 3, 3],
    [7, 4, 4],
  ])("%i members have quorum %i and target %i", (size, quorum, target) => {
    expect(rulesFor(NAMES.slice(0, size), {})).toMatchObject({ quorum, target, maxRounds: 10, timeoutMs: 60_000 });
  });

  test("a chosen target stays between the quorum and the whole panel", () => {
    expect([1, 4, 9].map((target) => rulesFor(NAMES.slice(0, 5), { target }).target)).toEqual([3, 4, 5]);
  });
});

describe("rounds", () => {
  test("two of three is short of the target, so the proposal is revised", () => {
    expect(played(["yyn", "yyy"], { maxRounds: 10 })).toMatchObject({
      status: "done",
      result: "draft 2",
      confidence: 1,
    });
  });

  test("with the quorum as target, two of three is enough", () => {
    expect(played(["yny"], { maxRounds: 10, target: 2 })).toMatchObject({ status: "done", rounds: 1 });
  });

  test("the fallback is the latest round of most accepts, and its votes set confidence and reputation", () => {
    expect(played(["yyn", "yny", "ynn"], {}, { ada: 50, bo: 20, cy: 30 })).toMatchObject({
      status: "done",
      result: "draft 2",
      round: 2,
      rounds: 3,
      confidence: 0.8,
      reputations: { ada: 60, bo: 19, cy: 31 },
    });
  });

  test("a task that no quorum accepted fails, and costs its author ten", () => {
    expect(played(["ynn", "nyn"])).toMatchObject({ status: "failed", reputations: { ada: 90, bo: 99, cy: 100 } });
  });

  test("a provider's error is no vote, and is not scored", () => {
    const outcome = played(["yye"], { maxRounds: 10 }, { ada: 50, bo: 50, cy: 50 });
    expect(outcome).toMatchObject({
      status: "done",
      rounds: 1,
      confidence: 1,
      reputations: { ada: 60, bo: 51, cy: 50 },
    });
  });

  test("too few votes fail the task, and change nobody", () => {
    const { status, scores } = played(["yee"], { maxRounds: 10 });
    expect({ status, scores }).toEqual({ status: "failed", scores: [] });
  });

  test("a round closes at the deciding vote, so a slower member is not scored", () => {
    expect(played(["yyynn"]).scores?.map(({ member }) => member)).toEqual(["ada", "bo", "cy"]);
  });

  test("confidence is 0 when the voters have no reputation", () => {
    expect(played(["y"], {}, { ada: 0 }).confidence).toBe(0);
  });

  test("a member's first vote stands, and an outsider has none", () => {
    const game = panel(3);
    game.brainstorm();
    game.round("n");
    expect([game.say("ada", vote(true)), game.say("gus", vote(true))]).toEqual([[], []]);
  });
});

describe("duties", () => {
  const everyone = { leader: "bo", present: ["ada", "bo", "cy"] };

  test("the leader drafts, then each member in turn as their models fail, and then the task fails", () => {
    const game = panel(3);
    game.brainstorm();
    const drafters = game.members.map(() => {
      const [drafter] = onDuty(game.task(), everyone);
      game.say(drafter, abstain);
      return drafter;
    });
    expect(drafters).toEqual(["bo", "ada", "cy"]);
    expect(game.outcome()).toMatchObject({ status: "failed", scores: [] });
  });

  test("the absent are waited for until a quorum has spoken, and the slow until the deadline", () => {
    const game = panel(3);
    const late = (present: string[], now: number) =>
      overdue(game.task(), { leader: "ada", present }, now).map(({ member }) => member);
    game.say("ada", write("idea"));
    expect(late(["ada"], 0)).toEqual([]);
    game.say("bo", write("idea"));
    expect(late(["ada", "bo"], 0)).toEqual(["cy"]);
    expect(late(everyone.present, 59_999)).toEqual([]);
    expect(late(everyone.present, 60_000)).toEqual(["cy"]);
  });

  test("a leader gives way only to a strictly better peer", () => {
    const reputations = new Map(Object.entries({ ada: 90, bo: 90, cy: 91 }));
    expect(nextLeader(reputations, "bo", ["ada", "bo"])).toBe("bo");
    expect(nextLeader(reputations, "bo", ["ada", "bo", "cy"])).toBe("cy");
  });
});

describe("for any order and repetition of messages", () => {
  const SETTINGS = { seed: 9, numRuns: 300 };
  const contribution = fc.oneof(
    { weight: 5, arbitrary: fc.constant(write("text")) },
    { weight: 5, arbitrary: fc.boolean().map(vote) },
    { weight: 1, arbitrary: fc.constant(abstain) },
  );
  const move = fc.record({
    contribution,
    member: fc.constantFrom(...NAMES),
    stepsLate: fc.constantFrom(0, 0, 0, 0, 1, -1),
    repeats: fc.nat(),
  });
  const games = fc
    .record({
      size: fc.integer({ min: 1, max: 6 }),
      maxRounds: fc.integer({ min: 1, max: 4 }),
      reputations: fc.dictionary(fc.constantFrom(...NAMES), fc.constantFrom(0, 5, 95, 100)),
      moves: fc.array(move, { maxLength: 250, size: "max" }),
    })
    .map(({ size, maxRounds, reputations, moves }) => {
      const game = panel(size, { maxRounds }, reputations);
      const sent = [game.admission];
      const repeated = moves.flatMap(({ contribution, member, stepsLate, repeats }) => {
        const message = { ...contribution, member, step: game.task().step - stepsLate };
        if (game.send(message).length > 0) sent.push(message);
        return game.send(sent[repeats % sent.length]);
      });
      return { game, maxRounds, repeated };
    });

  test("a task ends at most once, within the round limit, with reputations from 0 to 100", () => {
    const endings = new Set();
    const property = fc.property(games, ({ game, maxRounds, repeated }) => {
      const types = game.entries.flatMap(({ events }) => events.map(({ type }) => type));
      expect(repeated).toEqual([]);
      expect([-1, types.length - 1]).toContain(types.indexOf("TaskEnded"));
      expect(types.filter((type) => type === "Proposed").length).toBeLessThanOrEqual(maxRounds);
      for (const reputation of game.board().reputations.values())
        expect(reputation >= 0 && reputation <= 100).toBe(true);
      endings.add(game.outcome()?.status);
    });
    fc.assert(property, SETTINGS);
    expect(endings).toEqual(new Set(["done", "failed", undefined]));
  });

  test("deadlines alone end whatever is left, and only a quorum's accepts make it done", () => {
    const property = fc.property(games, ({ game }) => {
      for (let phases = 0; !game.outcome() && phases < 10; phases++) {
        const task = game.task();
        for (const { member } of overdue(task, { leader: "ada", present: [] }, Infinity)) {
          game.send({ ...abstain, member, step: task.step });
        }
      }
      const { status, votes } = game.outcome() ?? expect.unreachable();
      if (status === "done")
        expect(votes.filter(({ accept }) => accept).length * 2).toBeGreaterThan(game.members.length);
    });
    fc.assert(property, SETTINGS);
  });

  test("an ending that is delivered twice is scored once", () => {
    const game = panel(3, { maxRounds: 1 });
    game.brainstorm();
    game.round("ynn");
    expect(applyEntry(game.board(), game.entries.at(-1) ?? expect.unreachable(), 99)).toBe(game.board());
  });

  test("no run of scores takes a reputation out of range", () => {
    const scores = fc.array(fc.record({ member: fc.constantFrom("ada", "__proto__"), change: fc.integer() }));
    const inRange = (reputation: number) => reputation >= 0 && reputation <= 100;
    fc.assert(
      fc.property(scores, (all) => [...applyScores(new Map(), all).values()].every(inRange)),
      SETTINGS,
    );
  });
});
