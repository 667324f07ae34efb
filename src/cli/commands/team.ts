import * as Command from "effect/cli/Command";
import * as Flag from "effect/cli/Flag";
import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import * as Schema from "effect/Schema";
import { Refusal } from "../../domain/problem.ts";
import { mayPass } from "../../mirror/connection.ts";
import { DEFAULT_PATIENCE_SECONDS } from "../../mirror/jetstream.ts";
import type { SyncResult } from "../../mirror/local-copy.ts";
import { Mirror, status } from "../../mirror/mirror.ts";
import { pull, push, verify, watch } from "../../mirror/sync.ts";
import { failureText } from "../failure.ts";
import { exitWith, jsonFlag, printJson, printLines, switchFlag, textFlag } from "../output.ts";
import { table } from "../table.ts";

const countFlag = (name: string, description: string) =>
  Flag.Int(name).pipe(Flag.withDescription(description), Flag.withSchema(Schema.Int.check(Schema.isGreaterThan(0))));

const mirrorFlags = {
  url: textFlag("url", "The NATS servers, with commas between (default: NATS_URL)"),
  project: textFlag("project", "The project's id (default: GRAVITAS_PROJECT, else its first commit)"),
  timeout: countFlag("timeout", "Seconds to wait for an unavailable stream").pipe(
    Flag.withDefault(DEFAULT_PATIENCE_SECONDS),
  ),
  json: jsonFlag,
};

const session = textFlag("session", "Only this session (default: all)");

const rowOf = (finding: SyncResult) => [finding.state, finding.session, finding.detail];

const report = Effect.fnUntraced(function* (findings: ReadonlyArray<SyncResult>, json: boolean) {
  const ok = findings.every((finding) => finding.ok);
  if (json) yield* printJson({ ok, sessions: findings });
  else yield* printLines(findings.length > 0 ? table(findings.map(rowOf)) : ["There are no sessions."]);
  if (!ok) yield* exitWith(1);
});

const pushCommand = Command.make(
  "push",
  {
    ...mirrorFlags,
    session,
    keepWatching: switchFlag("watch", "Go on pushing as the ledgers grow, through any outage"),
    interval: countFlag("interval", "With --watch, the seconds between pushes").pipe(Flag.withDefault(1)),
    replicas: countFlag("replicas", "Copies that a new stream keeps (default: 3 in a cluster, else 1)").pipe(
      Flag.withDefault(undefined),
    ),
  },
  Effect.fnUntraced(function* ({ session: named, keepWatching, interval, json, ...options }) {
    if (!keepWatching) return yield* report(yield* Effect.provide(push(named), Mirror.layer(options)), json);
    const show = (finding: SyncResult) =>
      json ? Console.log(JSON.stringify(finding)) : printLines(table([rowOf(finding)]));
    yield* watch(named, interval, show).pipe(
      Effect.provide(Mirror.layer(options)),
      Effect.tapError((problem) => (mayPass(problem) ? Console.error(failureText(problem)) : Effect.void)),
      Effect.retry({ while: mayPass, schedule: Schedule.jittered(Schedule.spaced("5 seconds")) }),
    );
  }),
).pipe(Command.withDescription("Mirror this workspace's ledgers. Exits 1 for a fork"));

const pullCommand = Command.make(
  "pull",
  { ...mirrorFlags, session, out: Flag.String("out").pipe(Flag.withDescription("The folder to restore ledgers into")) },
  Effect.fnUntraced(function* ({ session: named, out, json, ...options }) {
    yield* report(yield* Effect.provide(pull(named, out), Mirror.layer(options)), json);
  }),
).pipe(Command.withDescription("Restore the project's ledgers, for `gravitas replay`"));

const statusCommand = Command.make(
  "status",
  mirrorFlags,
  Effect.fnUntraced(function* ({ json, ...options }) {
    const found = yield* Effect.provide(status, Mirror.layer(options));
    if (json) return yield* printJson(found);
    const rows = found.sessions.map((each) => [
      each.session,
      each.machine,
      each.verdict,
      `${each.events ?? ""}`,
      each.pushedAt,
    ]);
    const listing = table([["SESSION", "MACHINE", "VERDICT", "EVENTS", "PUSHED"], ...rows]);
    yield* printLines([`Project ${found.project}`, ...(rows.length > 0 ? listing : ["Nothing has been pushed."])]);
  }),
).pipe(Command.withDescription("List every machine's sessions and verdicts"));

const verifyCommand = Command.make(
  "verify",
  {
    ...mirrorFlags,
    session,
    ignoreGone: switchFlag("ignore-gone", "Accept ledgers that were deleted here, as by `gc`"),
  },
  Effect.fnUntraced(function* ({ session: named, ignoreGone, json, ...options }) {
    const findings = yield* Effect.provide(verify(named, ignoreGone), Mirror.layer(options));
    if (findings.some(({ state }) => state !== "unmirrored")) return yield* report(findings, json);
    return yield* new Refusal({
      message: "The mirror holds none of this workspace's ledgers, so there is nothing to check them against.",
      next: "Run `gravitas team push`, or check --url and --project.",
    });
  }),
).pipe(Command.withDescription("Check this workspace's ledgers against the mirror"));

export const command = Command.make("team").pipe(
  Command.withDescription("Mirrors ledgers to NATS JetStream. Credentials and TLS come from NATS's own variables."),
  Command.withSubcommands([pushCommand, pullCommand, statusCommand, verifyCommand]),
);
