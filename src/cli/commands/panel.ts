import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import * as Record from "effect/Record";
import * as References from "effect/References";
import { buffer } from "node:stream/consumers";
import { AGENT_KEYS } from "../../domain/commands.ts";
import { camelCase } from "../../domain/parameters.ts";
import { plural, printable, someOf } from "../../domain/text.ts";
import { loadAgentConfig } from "../../panel/cluster/agent-config.ts";
import { runAgent } from "../../panel/cluster/agent.ts";
import { findPanel } from "../../panel/find-panel.ts";
import { checkTask } from "../../panel/client.ts";
import type { PanelOutcome } from "../../panel/protocol/events.ts";
import { acceptsOf, objectionsOf } from "../../panel/protocol/task.ts";
import { prepareReview } from "../../panel/review.ts";
import { decodeText } from "../../platform/files.ts";
import { findSession } from "../../sessions/find.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines, remark, table } from "../output.ts";
import { sessionLines } from "../session.ts";

/** Keeps a text's lines and tabs, and nothing else that could drive a terminal. */
const printText = (text: string) => Console.log(text.replaceAll("\r\n", "\n").replace(/[^\n\t]+/g, printable));

const tally = (outcome: Pick<PanelOutcome, "votes" | "abstentions" | "confidence">): string =>
  `${acceptsOf(outcome)} of ${plural(outcome.votes.length, "vote")} for, confidence ${outcome.confidence.toFixed(2)}`;

const dissent = (outcome: Pick<PanelOutcome, "votes" | "abstentions">): ReadonlyArray<string> => [
  ...objectionsOf(outcome).map((objection) => `  ${objection}`),
  ...outcome.abstentions.map(({ member, reason }) => `  ${member} abstained: ${reason}`),
];

const readStdin = Effect.promise(async () => (process.stdin.isTTY ? "" : decodeText(await buffer(process.stdin))));

export const submit = handler("panel submit", function* ({ content, url, panel, json }) {
  const task = (content ?? (yield* readStdin)).trim();
  yield* checkTask(task);
  const outcome = yield* (yield* findPanel(url, panel)).submit(task);
  if (outcome.status === "failed") yield* exitWith(1);
  if (json) return yield* printJson(outcome);
  if (outcome.status === "failed") return yield* remark([`The task failed. ${outcome.result}`, ...dissent(outcome)]);
  yield* printText(outcome.result);
  yield* remark([`Accepted in round ${outcome.round} of ${outcome.rounds}: ${tally(outcome)}.`, ...dissent(outcome)]);
});

const REVIEW_CODES = { accepted: 0, rejected: 1, undecided: 2 };

export const reviewChange = handler("panel review", function* ({ dryRun, session: id, json }) {
  const session = yield* findSession({ id, writes: true });
  const { conduct, content, diff, ...scope } = yield* prepareReview(session);
  yield* remark([
    ...sessionLines(session),
    `The diff of ${plural(scope.files.length, "file")} ${dryRun ? "would go" : "goes"} to:`,
    ...table(
      scope.recipients.map(({ id, provider, model = "", destination }) => ["", id, provider, model, destination]),
    ),
    ...(scope.withheld.length > 0 ? [`Left out, as the team's policy forbids reading: ${someOf(scope.withheld)}`] : []),
  ]);
  if (dryRun)
    return yield* json
      ? printJson({ session: session.id, ...scope, content, diff })
      : printText(`${content}\n\n${diff}`);

  const review = yield* conduct;
  yield* exitWith(REVIEW_CODES[review.verdict]);
  if (json) return yield* printJson({ session: session.id, ...review, ...scope });
  const heading =
    review.verdict === "undecided"
      ? "Too few members voted to decide, so nothing was recorded. Run it again once they can."
      : `The panel ${review.verdict} the change: ${tally(review)}.`;
  yield* printLines([heading, ...dissent(review)]);
});

export const status = handler("panel status", function* ({ url, panel, json }) {
  const members = yield* (yield* findPanel(url, panel)).status;
  if (json) return yield* printJson(members);
  const rows = members.map((each) => [
    each.id,
    each.raft_state,
    `${each.reputation}`,
    each.llm_provider,
    each.llm_model,
  ]);
  yield* printLines(table([["MEMBER", "ROLE", "REPUTATION", "PROVIDER", "MODEL"], ...rows]));
});

export const agent = handler("panel agent", function* ({ config: path, url, bootstrap, ...flags }) {
  const texts = { ...flags, bootstrap: bootstrap ? "true" : undefined };
  const settings = Record.map(AGENT_KEYS, (_, key) => texts[camelCase(key)]);
  const config = yield* loadAgentConfig(path, { ...settings, "nats-url": url ?? settings["nats-url"] });
  if (config.notes.length > 0) yield* remark(config.notes);
  yield* Effect.provideService(runAgent(config), References.MinimumLogLevel, config.logLevel);
});
