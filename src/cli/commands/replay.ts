import * as Effect from "effect/Effect";
import { InvalidInput } from "../../domain/problem.ts";
import { namesType, rowFilter } from "../../replay/row.ts";
import { verdictOf } from "../../replay/outcome.ts";
import { walk } from "../../replay/walk.ts";
import { Event } from "../../domain/event.ts";
import { plural, someOf } from "../../domain/text.ts";
import { ledgerPath, listSessions, PRIVATE_FILE, type SessionRef } from "../../ledger/layout.ts";
import { Files, realPath } from "../../platform/files.ts";
import { findSession } from "../../sessions/find.ts";
import { currentRoot } from "../../observe/root.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines } from "../output.ts";
import { follow, showJson, showText, type View } from "../replay-views.ts";
import { saySession, sessionLines } from "../session.ts";

const listingOf = Effect.fnUntraced(
  function* (session: SessionRef) {
    const walked = yield* walk(ledgerPath(session));
    const { state, chain, position, lastAt } = walked;
    const { verdict } = verdictOf(walked);
    const objective = state.task?.contract.objective;
    return { session: session.id, verdict, chain, events: position.head.seq + 1, lastAt, objective };
  },
  (listing, { id: session }) =>
    Effect.catch(listing, ({ message: objective }) =>
      Effect.succeed({ session, verdict: "unverified", chain: "unread", events: 0, lastAt: undefined, objective }),
    ),
);

const listAll = Effect.fnUntraced(function* (json: boolean) {
  const sessions = yield* Effect.forEach(yield* listSessions(yield* currentRoot), (session) => listingOf(session));
  if (json) return yield* printJson({ sessions });
  const lines = sessions.map(({ session, verdict, chain, events, lastAt = "", objective = "(no task)" }) =>
    [
      lastAt.slice(0, 16).replace("T", " "),
      verdict.padEnd(10),
      chain.padEnd(10),
      plural(events, "event").padStart(13),
      session,
      objective,
    ].join("  "),
  );
  yield* printLines(lines.length > 0 ? lines : ["This workspace has no session yet."]);
});

const showDecisions = Effect.fnUntraced(function* (view: View, file: string | undefined, json: boolean) {
  const { path, session, until } = view;
  const { decideAgain, loadSubstitute } = yield* Effect.promise(() => import("../../replay/decide-again.ts"));
  const substitute = file === undefined ? {} : yield* loadSubstitute(file);
  const { decisions, differences, byOtherRelease, damage, recordedBy } = yield* decideAgain(path, substitute, until);
  const lines = differences.flatMap(({ seq, subject, recorded, now, reason }) => [
    `${String(seq).padStart(5)} ${subject}: was ${recorded}, would be ${now}`,
    ...(reason === undefined ? [] : [`      ${reason}`]),
  ]);
  const under = file === undefined ? "" : ` under ${file}`;
  lines.push(`${differences.length} of ${plural(decisions, "decision")} would differ${under}.`);
  if (byOtherRelease.length > 0) {
    const events = someOf(byOtherRelease.map(({ seq }) => String(seq)));
    lines.push(`Another release, whose rules differed, decided event ${events}.`);
  }
  if (damage) lines.push(`The chain is broken, so later ones were not tried: ${damage.detail}.`);
  yield* json
    ? printJson({ session: recordedBy ?? session?.id ?? null, decisions, differences, byOtherRelease, damage })
    : printLines(lines);
  if (session) yield* saySession(session, json);
  yield* exitWith(damage || (file === undefined && differences.length > 0) ? 1 : 0);
});

const writePage = Effect.fnUntraced(function* ({ path, session, until }: View, file: string) {
  if (file.toLowerCase().endsWith(".jsonl") || (yield* realPath(file)) === (yield* realPath(path))) {
    return yield* new InvalidInput({
      message: `--html would overwrite the record ${file}.`,
      next: "Run: gravitas replay LEDGER --html report.html",
    });
  }
  const { reportOf } = yield* Effect.promise(() => import("../../replay/page/report.ts"));
  const { renderPage } = yield* Effect.promise(() => import("../../replay/page/page.ts"));
  const report = yield* reportOf(path, until);
  yield* (yield* Files).write(file, renderPage(report), { mode: PRIVATE_FILE });
  yield* printLines([
    `Wrote ${file}: ${report.verdict.verdict}, ${plural(report.rows.length, "event")}, chain ${report.walked.chain}.`,
    ...(session ? sessionLines(session) : []),
  ]);
  return report.walked;
});

/** The session is there only if the command had to find one. */
const findRecord = Effect.fnUntraced(function* (path: string | undefined, id: string | undefined) {
  if (path === undefined) {
    const session = yield* findSession({ id });
    return { path: ledgerPath(session), session };
  }
  const isFolder = (yield* (yield* Files).stat(path))?.isDirectory();
  return { path: isFolder ? `${path}/events.jsonl` : path, session: undefined };
});

const TYPES = Event.members.map((member) => member.fields.type.literal);

const checkTypes = (parts: ReadonlyArray<string>) => {
  const unknown = parts.find((part) => !TYPES.some((name) => namesType(part, name)));
  if (unknown === undefined) return Effect.void;
  const message = `No event type has "${unknown}" in its name.`;
  return Effect.fail(new InvalidInput({ message, next: `Use one of: ${TYPES.join(", ")}.` }));
};

export const command = handler("replay", function* (given) {
  const { json, at: until, html } = given;
  yield* checkTypes(given.type);
  if (given.schema)
    return yield* printJson((yield* Effect.promise(() => import("../../replay/json-schema.ts"))).eventJsonSchema());
  if (given.list) return yield* listAll(json);
  const { path, session } = yield* findRecord(given.path, given.session);
  const view = { path, session, until, filter: rowFilter(given), all: given.all };
  if (given.check || given.with !== undefined) return yield* showDecisions(view, given.with, json);

  const show = () => {
    if (html !== undefined) return writePage(view, html);
    if (given.follow) return follow(view, json);
    return json ? showJson(view) : showText(view);
  };
  yield* exitWith((yield* show()).damage ? 1 : 0);
});
