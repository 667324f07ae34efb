import * as Command from "effect/cli/Command";
import * as Flag from "effect/cli/Flag";
import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import * as Logger from "effect/Logger";
import * as Record from "effect/Record";
import * as References from "effect/References";
import { buffer } from "node:stream/consumers";
import { plural, printable, someOf } from "../../domain/text.ts";
import { AGENT_KEYS, loadAgentConfig } from "../../panel/cluster/agent-config.ts";
import { runAgent } from "../../panel/cluster/agent.ts";
import { DEFAULT_PANEL } from "../../panel/cluster/messaging.ts";
import { findPanel } from "../../panel/find-panel.ts";
import { checkTask } from "../../panel/limits.ts";
import type { PanelOutcome } from "../../panel/protocol/events.ts";
import { acceptsOf, objectionsOf } from "../../panel/protocol/task.ts";
import { prepareReview } from "../../panel/review.ts";
import { decodeText } from "../../platform/files.ts";
import { findSession } from "../../sessions/find.ts";
import { exitWith, jsonFlag, printJson, printLines, sessionFlag, switchFlag, textFlag } from "../output.ts";
import { sessionLines } from "../session.ts";
import { table } from "../table.ts";

const panelFlags = {
  url: textFlag("url", "A cluster's NATS servers, or an agent's http:// address (default: the config's members)").pipe(
    Flag.withAlias("u"),
  ),
  panel: Flag.String("panel").pipe(
    Flag.withDescription("The panel's name, where several share a server"),
    Flag.withDefault(DEFAULT_PANEL),
  ),
  json: jsonFlag,
};

/** Remarks go to stderr, so that stdout holds the answer alone. */
const remark = (lines: ReadonlyArray<string>) => Console.error(lines.map(printable).join("\n"));

/** Keeps a text's lines and tabs, and nothing else that could drive a terminal. */
const printText = (text: string) => Console.log(text.replaceAll("\r\n", "\n").replace(/[^\n\t]+/g, printable));

const tally = (outcome: Pick<PanelOutcome, "votes" | "abstentions" | "confidence">): string =>
  `${acceptsOf(outcome)} of ${plural(outcome.votes.length, "vote")} for, confidence ${outcome.confidence.toFixed(2)}`;

const dissent = (outcome: Pick<PanelOutcome, "votes" | "abstentions">): ReadonlyArray<string> => [
  ...objectionsOf(outcome).map((objection) => `  ${objection}`),
  ...outcome.abstentions.map(({ member, reason }) => `  ${member} abstained: ${reason}`),
];

const readStdin = Effect.promise(async () => (process.stdin.isTTY ? "" : decodeText(await buffer(process.stdin))));

const submitCommand = Command.make(
  "submit",
  { content: textFlag("content", "The task (default: stdin)").pipe(Flag.withAlias("c")), ...panelFlags },
  Effect.fnUntraced(function* ({ content, url, panel, json }) {
    const task = (content ?? (yield* readStdin)).trim();
    yield* checkTask(task);
    const outcome = yield* (yield* findPanel(url, panel)).submit(task);
    if (outcome.status === "failed") yield* exitWith(1);
    if (json) return yield* printJson(outcome);
    if (outcome.status === "failed") return yield* remark([`The task failed. ${outcome.result}`, ...dissent(outcome)]);
    yield* printText(outcome.result);
    yield* remark([`Accepted in round ${outcome.round} of ${outcome.rounds}: ${tally(outcome)}.`, ...dissent(outcome)]);
  }, Effect.scoped),
).pipe(Command.withDescription("Put a task to the panel, and print the answer that it agrees on"));

const REVIEW_CODES = { accepted: 0, rejected: 1, undecided: 2 };

const reviewCommand = Command.make(
  "review",
  { dryRun: switchFlag("dry-run", "Print what would be sent, and send nothing"), session: sessionFlag, json: jsonFlag },
  Effect.fnUntraced(function* ({ dryRun, session: id, json }) {
    const session = yield* findSession({ id, writes: true });
    const { conduct, content, diff, ...scope } = yield* prepareReview(session);
    yield* remark([
      ...sessionLines(session),
      `The diff of ${plural(scope.files.length, "file")} ${dryRun ? "would go" : "goes"} to:`,
      ...table(
        scope.recipients.map(({ id, provider, model = "", destination }) => ["", id, provider, model, destination]),
      ),
      ...(scope.withheld.length > 0
        ? [`Left out, as the team's policy forbids reading: ${someOf(scope.withheld)}`]
        : []),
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
  }),
).pipe(Command.withDescription("Put the task's diff and criteria to the project's panel, and record its vote"));

const statusCommand = Command.make(
  "status",
  panelFlags,
  Effect.fnUntraced(function* ({ url, panel, json }) {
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
  }, Effect.scoped),
).pipe(Command.withDescription("Show the members, the leader, their models and their reputations"));

const agentCommand = Command.make(
  "agent",
  {
    config: textFlag("config", "The agent's file (default: gravity.yaml in ., /etc/gravity or ~/.gravity)"),
    url: textFlag("url", "The same as --nats-url"),
    settings: Record.map(AGENT_KEYS, (description, key) =>
      key === "bootstrap"
        ? Flag.map(switchFlag(key, description), (given) => (given ? "true" : undefined))
        : textFlag(key, description),
    ),
  },
  Effect.fnUntraced(function* ({ config: path, url, settings }) {
    const config = yield* loadAgentConfig(path, { ...settings, "nats-url": url ?? settings["nats-url"] });
    if (config.notes.length > 0) yield* remark(config.notes);
    yield* Effect.provideService(runAgent(config), References.MinimumLogLevel, config.logLevel);
  }),
).pipe(Command.withDescription("Run one member of a panel on NATS JetStream, with Ollama's HTTP routes"));

const stderrLogger = Logger.make(({ date, message }) =>
  console.error(printable(`${date.toISOString()} ${String(message)}`)),
);

export const command = Command.make("panel").pipe(
  Command.withDescription("Several models answer, vote and revise until they agree."),
  Command.withSubcommands([submitCommand, reviewCommand, statusCommand, agentCommand]),
  Command.provide(Logger.layer([stderrLogger])),
);
