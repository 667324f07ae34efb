import type { CallFacts } from "../domain/call.ts";
import type { Event, EventOf } from "../domain/event.ts";
import { commandLine, plural, someOf } from "../domain/text.ts";
import type { Gap } from "../domain/verdict.ts";
import type { ReadEvent } from "../ledger/fold.ts";
import { find } from "../projections/open-calls.ts";
import { isWitness, untestedLines } from "../policy/backing.ts";
import type { State } from "../projections/state.ts";
import { isPrelude } from "../projections/evidence.ts";
import type { EventRow, Tone } from "./row.ts";

type Words = Pick<EventRow, "tone" | "label" | "text" | "detail" | "paths">;

const say = (tone: Tone, label: string, text: string, more: Pick<EventRow, "detail" | "paths"> = {}): Words => ({
  tone,
  label,
  text,
  ...more,
});

const pathsOf = ({ targets, accesses }: CallFacts) => [...targets, ...accesses].map(({ path }) => path);

export const callText = (call: CallFacts): string =>
  call.command ??
  `${call.tool} ${someOf([...pathsOf(call), ...(call.requests ?? []).map(({ url }) => url)], 3)}`.trimEnd();

const allowedTone = ({ kind, level, gravitas }: CallFacts): Tone => {
  // A file tool or a `gravitas` command records events of its own, which say more than its call does.
  if (kind === "read" || kind === "write" || kind === "inert" || kind === "question") return "routine";
  if (kind === "list" || level === "none") return "read";
  return gravitas ? "routine" : "command";
};

const keptText = ({ uncommitted = [] }: CallFacts): string | undefined => {
  const kept = uncommitted.filter(({ isKept }) => isKept);
  return kept.map(({ path, content }) => `What ${path} held is kept: git show ${content}`).join("\n") || undefined;
};

const allowed = (call: CallFacts): Words =>
  say(call.opaque ? "command" : allowedTone(call), call.command === undefined ? "call" : "run", callText(call), {
    detail: keptText(call),
    paths: pathsOf(call),
  });

const refused = (event: EventOf<"CallDenied" | "CallAsked">): Words =>
  say("refusal", event.type === "CallAsked" ? "asked" : "denied", `${callText(event.call)} (${event.objection.rule})`, {
    detail: event.objection.reason,
    paths: pathsOf(event.call),
  });

const finished = (event: EventOf<"CallFinished">, before: State): Words => {
  const call = event.call ?? find(before.openCalls, event);
  const text = `${call ? callText(call) : event.id}${event.exitCode ? ` (exit ${event.exitCode})` : ""}`;
  const isAnswer = call?.gravitas !== undefined || (event.exitCode === 1 && call?.exitOneIsAnswer);
  const paths = call && pathsOf(call);
  return event.outcome === "failed" && !isAnswer
    ? say("bad", "failed", text, { paths })
    : say("routine", "ended", `${text}: ${event.outcome}`, { paths });
};

const written = ({ path, content, created, how, from }: EventOf<"FileWritten">): Words => {
  const paths = [path];
  if (content === undefined) return say("write", "delete", path, { paths });
  if (how === "move") return say("write", "move", `${from} to ${path}`, { paths });
  return say("write", created ? "create" : "write", path, { paths });
};

const waiversText = (waivers: ReadonlyArray<string> | undefined) =>
  waivers && `The person agreed to ${waivers.join("; and to ")}.`;

const taskChange = (event: EventOf<"TaskStarted" | "TaskAmended">): Words => {
  const { objective, mode, scope, openScope } = event.contract;
  const bounds = `${mode}; scope: ${openScope ? "open" : someOf(scope) || "none"}`;
  const detail = waiversText(event.waivers);
  return event.type === "TaskStarted"
    ? say("task", "task", `${objective} (${bounds}${event.inherits ? "; takes over the last task" : ""})`, { detail })
    : say("task", "amend", `${event.reason} (${bounds})`, { detail });
};

export const endingOf = ({ note, exitCode, durationMs }: EventOf<"ValidatorRan">): string =>
  `${note ?? `exit ${exitCode}`}, ${(durationMs / 1000).toFixed(1)} s`;

const ran = (run: EventOf<"ValidatorRan">): Words => {
  const text = `${run.validator}: ${commandLine(run.command)} (${endingOf(run)}${run.byAgent ? ", run by the agent" : ""})`;
  if (run.withoutChange) return say("note", "control", `without the change, ${text}`);
  if (isPrelude(run)) return say("note", "related", text);
  if (run.carriedFrom !== undefined)
    return say("good", run.result, `${text}, the run of event ${run.carriedFrom} with its failures known`);
  return say(run.result === "PASS" ? "good" : "bad", run.result, text);
};

const STOP_TEXTS = {
  released: "the agent was let go",
  "sent-back": "the agent was sent back",
  deferred: "work was still pending",
  interrupted: "the turn was cut short",
} as const;

const gapsText = (gaps: ReadonlyArray<Gap>) => gaps.map(({ message }) => message).join(" ") || undefined;

const stopped = ({ answer }: EventOf<"StopAnswered">, { lastVerdict, deliveries }: State): Words => {
  const isJudged = lastVerdict?.by === "stop" && lastVerdict.seq > (deliveries.at(-1)?.seq ?? 0);
  const { verdict, gaps = [] } = isJudged ? lastVerdict.verdict : {};
  const detail = gapsText(gaps);
  const text = `${verdict ? `${verdict}: ` : ""}${STOP_TEXTS[answer]}`;
  if (answer === "sent-back") return say("refusal", "stop", text, { detail });
  if (verdict === "unverified") return say("bad", "stop", text, { detail });
  return say(verdict === "verified" ? "good" : "note", "stop", text);
};

const judged = ({ by, verdict, observed }: EventOf<"VerdictReached">): Words => {
  const more = { detail: gapsText(verdict.gaps), paths: observed.changes.map(({ path }) => path) };
  // The row of the Stop that follows shows this verdict.
  if (by === "stop") return say("routine", "verdict", verdict.verdict, more);
  return say(verdict.verdict === "verified" ? "good" : "note", by, verdict.verdict, more);
};

const wordsFor = (event: Event, before: State): Words => {
  switch (event.type) {
    case "SessionStarted":
      return say("routine", "session", `${event.session}, format ${event.format}`);
    case "LinesAdopted":
      return event.rejected.length === 0
        ? say("routine", "adopted", `events ${event.from} to ${event.to}, from a writer that could not move the anchor`)
        : say(
            "bad",
            "rejected",
            `events ${someOf(event.rejected.map(String))} were not written by a gravitas call, and do not count`,
          );
    case "TornLineSetAside":
      return say("note", "ledger", `an unfinished line was set aside as ${event.file}`);
    case "ChainRepaired":
      return say("bad", "repair", `this chain replaces a broken one: ${event.damage}`);
    case "ConfigLoaded":
      return event.problem
        ? say("bad", "config", event.problem)
        : say(before.inForce.configDigest ? "note" : "routine", "config", "loaded");
    case "PolicyLoaded":
      return event.policy.broken
        ? say("bad", "policy", event.policy.broken)
        : say("note", "policy", "team policy loaded");
    case "HookReceived":
      return say("routine", "hook", event.event);
    case "PromptReceived":
      return event.fromPerson
        ? say("prompt", "prompt", `from the person (${plural(event.prompt.bytes, "byte")})`)
        : say("routine", "wake-up", "not from a person");
    case "ContextGiven":
      return say(
        "routine",
        "context",
        event.topic ? "the agent was told how to finish" : "the agent was told of its task",
      );
    case "SubagentStarted":
    case "SubagentStopped":
      return say("note", "subagent", event.type === "SubagentStarted" ? "started" : "stopped");
    case "CallAllowed":
      return allowed(event.call);
    case "CallAsked":
    case "CallDenied":
      return refused(event);
    case "CallFinished":
      return finished(event, before);
    case "QuestionAsked":
      return say("note", "question", "the agent asked the person");
    case "FileRead":
      return say("read", "read", event.path, { paths: [event.path] });
    case "FileWritten":
      return written(event);
    case "FileRewritten":
      return say("note", event.cause === "layout" ? "format" : "rewrite", event.path, { paths: [event.path] });
    case "TaskStarted":
    case "TaskAmended":
      return taskChange(event);
    case "TaskEnded":
      return event.idle ? say("routine", "task", "ended, having changed nothing") : say("task", "task", "ended");
    case "TaskPaused":
      return say("task", "pause", event.reason);
    case "TaskDelegated":
      return say("task", "delegate", `${event.child.id}: ${event.child.objective}`);
    case "TaskHandedOff":
      return say("task", "handoff", event.child);
    case "PlanRecorded":
      return say("routine", "plan", `${event.plan.planning} (${event.plan.reason_codes.join(", ")})`);
    case "FailureResolved":
      return say("note", "resolved", event.reason);
    case "ValidatorRan":
      return ran(event);
    case "TrialsRan": {
      const { files, redTests } = event.facts;
      const [witnesses, missed] = [redTests.filter(isWitness).length, untestedLines(files).length];
      const text = `${plural(witnesses, "test")} failed without the change, and ${plural(missed, "changed line")} never ran`;
      return say("note", "trials", text);
    }
    case "ReproRan":
      return say(
        event.passed ? "good" : "note",
        "repro",
        `${commandLine(event.command)} ${event.passed ? "passes" : "fails"}`,
      );
    case "ProbeRan":
      return say(
        "note",
        "probe",
        `${event.unnoticed.length} of ${plural(event.tried, "change")} could be undone unnoticed`,
      );
    case "ReviewRecorded":
      return say(event.accepted ? "good" : "bad", "review", event.accepted ? "accepted" : "rejected", {
        detail: event.objections.join(" ") || undefined,
      });
    case "VerdictReached":
      return judged(event);
    case "StopAnswered":
      return stopped(event, before);
    case "FilesProven":
      return say("note", "receipt", `covers ${plural(event.files.length, "file")}`, {
        paths: event.files.map(({ path }) => path),
      });
    case "ReceiptSealed":
      return say("routine", "receipt", "sealed");
  }
};

const actorOf = (event: Event): string | undefined => {
  if ("actor" in event) return event.actor;
  return "call" in event ? event.call.actor : undefined;
};

export const rowOf = ({ event, discounted, before }: ReadEvent): EventRow => {
  const words = wordsFor(event, before);
  const row = { seq: event.seq, at: event.at, type: event.type, actor: actorOf(event), ...words };
  if (discounted === undefined) return row;
  const text =
    discounted === "forged"
      ? `does not count: ${words.label} ${words.text}`
      : `does not count: nothing vouches for this ${event.type}`;
  return { ...row, tone: "bad", label: discounted, text, detail: discounted === "forged" ? row.detail : undefined };
};
