import * as Effect from "effect/Effect";
import { appendFileSync } from "node:fs";
import { CONFIG_PATH, type PanelConfig } from "../domain/config.ts";
import { jsonLines } from "../domain/primitives.ts";
import { InvalidInput, Refusal } from "../domain/problem.ts";
import { firstRepeated } from "../domain/text.ts";
import { ensureGravitasFolder, gravitasFolder, PRIVATE_FILE } from "../ledger/layout.ts";
import { attempt, Files } from "../platform/files.ts";
import { statusOf } from "./client.ts";
import { awaitOutcome, memoryLog, PanelLog, send } from "./log.ts";
import { serveAsMember } from "./member.ts";
import { connectModel } from "./models/connect.ts";
import { applyScores, emptyBoard, nextLeader } from "./protocol/board.ts";
import { rulesFor } from "./protocol/decide.ts";
import { Scores } from "./protocol/events.ts";

// Without a server the whole panel runs in this process, and only each task's scores outlive it.

export const noMembers = new Refusal({
  message: "This project's panel has no members.",
  next: `List them in ${CONFIG_PATH}, such as "panel": {"members": [{"id": "ada", "provider": "ollama", "model": "llama3"}]}.`,
});

const scoresPath = (root: string) => `${gravitasFolder(root)}/panel-scores.jsonl`;

/** An answer is worth more than its scores, so a read-only workspace is no failure. */
const keepScores = Effect.fnUntraced(
  function* (root: string, scores: Scores) {
    yield* ensureGravitasFolder(root);
    const line = `${JSON.stringify(scores)}\n`;
    yield* attempt("write", scoresPath(root), () => appendFileSync(scoresPath(root), line, { mode: PRIVATE_FILE }));
  },
  Effect.catch(({ message }) => Effect.logWarning(`Reputations were not saved: ${message}`)),
);

/** Replays the scores, with a hand-over after each task. */
const standings = Effect.fnUntraced(function* (root: string, { members }: PanelConfig) {
  const present = members.map(({ id }) => id);
  const repeated = firstRepeated(present);
  if (repeated !== undefined) {
    return yield* new InvalidInput({
      message: `${CONFIG_PATH}: two panel members have the id "${repeated}".`,
      next: "Rename one.",
    });
  }
  let { reputations } = emptyBoard;
  let leader = present[0] ?? "";
  const saved = yield* (yield* Files).readText(scoresPath(root), Infinity);
  for (const scores of jsonLines(Scores, saved ?? "")) {
    reputations = applyScores(reputations, scores);
    leader = nextLeader(reputations, leader, present);
  }
  return { reputations, attendance: { leader, present } };
});

export const localStatus = (root: string, config: PanelConfig) =>
  Effect.map(standings(root, config), ({ attendance, reputations }) =>
    statusOf(config.members, attendance, reputations),
  );

/** Checks every member's settings. No model is called until `run`. */
export const localPanel = Effect.fnUntraced(function* (root: string, config: PanelConfig) {
  const { reputations, attendance } = yield* standings(root, config);
  const rules = rulesFor(attendance.present, config);
  const members = yield* Effect.forEach(config.members, (member) =>
    Effect.map(connectModel(member), (connection) => ({ ...member, connection })),
  );

  const run = Effect.fnUntraced(
    function* (task: { readonly content: string; readonly proposal?: string }) {
      const id = "task";
      yield* send(id, { type: "Admit", ...task, rules });
      for (const member of members)
        yield* Effect.forkScoped(serveAsMember(member.id, member.connection.model, Effect.succeed(attendance)));
      const outcome = yield* awaitOutcome(id);
      if (outcome.scores.length > 0) yield* keepScores(root, outcome.scores);
      return outcome;
    },
    Effect.scoped,
    Effect.provideServiceEffect(PanelLog, memoryLog({ ...emptyBoard, reputations })),
  );
  return { members, rules, run };
});
