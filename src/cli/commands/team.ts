import * as Console from "effect/Console";
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import { Refusal } from "../../domain/problem.ts";
import { mayPass } from "../../mirror/connection.ts";
import { Mirror, status } from "../../mirror/mirror.ts";
import { pull, push, type SyncResult, verify, watch } from "../../mirror/sync.ts";
import { handler } from "../handler.ts";
import { exitWith, failureText, printJson, printLines, table } from "../output.ts";

const rowOf = (result: SyncResult) => [result.state, result.session, result.detail];

const report = Effect.fnUntraced(function* (results: ReadonlyArray<SyncResult>, json: boolean) {
  const ok = results.every((result) => result.ok);
  if (json) yield* printJson({ ok, sessions: results });
  else yield* printLines(results.length > 0 ? table(results.map(rowOf)) : ["There are no sessions."]);
  if (!ok) yield* exitWith(1);
});

export const pushCommand = handler(
  "team push",
  function* ({ session: named, watch: keepWatching, interval, json, ...options }) {
    if (!keepWatching) return yield* report(yield* Effect.provide(push(named), Mirror.layer(options)), json);
    const show = (result: SyncResult) =>
      json ? Console.log(JSON.stringify(result)) : printLines(table([rowOf(result)]));
    yield* watch(named, interval, show).pipe(
      Effect.provide(Mirror.layer(options)),
      Effect.tapError((problem) => (mayPass(problem) ? Console.error(failureText(problem)) : Effect.void)),
      Effect.retry({ while: mayPass, schedule: Schedule.jittered(Schedule.spaced("5 seconds")) }),
    );
  },
);

export const pullCommand = handler("team pull", function* ({ session: named, out, json, ...options }) {
  yield* report(yield* Effect.provide(pull(named, out), Mirror.layer(options)), json);
});

export const statusCommand = handler("team status", function* ({ json, ...options }) {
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
});

export const verifyCommand = handler("team verify", function* ({ session: named, ignoreGone, json, ...options }) {
  const results = yield* Effect.provide(verify(named, ignoreGone), Mirror.layer(options));
  if (results.some(({ state }) => state !== "unmirrored")) return yield* report(results, json);
  return yield* new Refusal({
    message: "The mirror holds none of this workspace's ledgers, so there is nothing to check them against.",
    next: "Run `gravitas team push`, or check --url and --project.",
  });
});
