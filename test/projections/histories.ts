// Random histories over a few names, so that their events often concern the same call, file or task.
import fc from "fast-check";
import * as Given from "../support/given.ts";
import * as Events from "./events.ts";

const { constantFrom: oneOf, tuple } = fc;

const actor = oneOf("main", "sub", "__proto__");
const path = oneOf("a", "dir/b", "c.log");
const content = oneOf("old", "1", undefined);
const how = oneOf("edit", "replace", "append", "delete", "move");
const flag = oneOf(true, undefined);
const settings = oneOf({}, { enabled: false }, { protected: ["a"] });

const target = tuple(path, fc.record({ content, how, conflicted: flag })).map((parts) => Given.target(...parts));

const call = tuple(
  fc.oneof(
    target.map((each) => Given.writing(each)),
    oneOf(Given.script(), Given.script("make"), Given.shell("git push", { level: "mutation", programs: ["git"] })),
    oneOf(Events.gravitas("prove"), Events.gravitas("task amend", {}, { consent: ["widen the scope"] })),
    oneOf(Given.call({ kind: "subagent" }), Given.call({ requests: [{ url: "https://a.example", method: "GET" }] })),
  ),
  fc.record({ actor, id: oneOf("1", "2") }),
).map(([facts, key]) => ({ ...facts, ...key }));

const outcome = oneOf("ok", "failed", "unknown", "cancelled", "running");

const callEvents = fc.oneof(
  tuple(oneOf(Given.allowed, Events.asked, Events.denied), call).map(([decided, facts]) => decided(facts)),
  tuple(oneOf(Given.finished, Given.ran), call, outcome).map(([end, facts, each]) => end(facts, { outcome: each })),
);

const fileEvents = fc.oneof(
  tuple(path, fc.record({ actor, whole: fc.boolean() })).map(([file, fields]) => Given.fileRead(file, "old", fields)),
  tuple(path, content, fc.record({ actor, how, created: flag, amidOtherCode: flag })).map((parts) =>
    Given.fileWritten(...parts),
  ),
  path.map((file) => Given.fileWritten(file, "new", { wording: "wording" })),
  fc
    .record({ actor, path, cause: fc.constantFrom("command", "layout") })
    .map((fields) => ({ type: "FileRewritten", before: "old", content: "new", ...fields })),
);

const hostEvents = fc.oneof(
  oneOf(Given.prompted(), Given.prompted("Go on", false), Events.hookReceived()),
  oneOf("released", "sent-back", "deferred", "interrupted").map((answer) => Events.stopped(answer)),
  tuple(oneOf(Events.subagentStarted, Events.subagentStopped), actor).map(([event, name]) => event(name)),
  fc.record({ type: oneOf("ContextGiven"), actor, text: oneOf(Given.payload) }),
);

const plan = {
  planning: "deep",
  context_depth: "target",
  verification_depth: "full",
  delegation: "none",
  reason_codes: [],
};

const taskEvents = fc.oneof(
  fc
    .record({ inherits: flag, carriedSince: oneOf(Given.START, undefined) })
    .map((fields) => Given.taskStarted({}, fields)),
  oneOf(
    Events.amended({ scope: ["src", "docs"] }, { waivers: ["wider"], reloadsConfig: true }),
    Events.delegated("child"),
    { type: "TaskHandedOff", child: "child" },
    { type: "TaskPaused", reason: "Why?" },
    { type: "TaskEnded" },
    { type: "PlanRecorded", plan },
    { type: "FailureResolved", fingerprints: ["make"], reason: "Mended" },
  ),
);

const evidenceEvents = fc.oneof(
  tuple(oneOf("PASS", "FAIL", "VOID"), oneOf("1", "2"), oneOf({}, { disturbed: ["a"] }, { left: [{ path: "a" }] })).map(
    (parts) => Events.validatorRan(...parts),
  ),
  oneOf(Events.trialsRan("1"), Events.trialsRan("2", { doubts: [{ path: "a", line: 1, message: "Why?" }] })),
  oneOf(Events.reproRan(), Events.probeRan(1), Events.reviewed(true)),
  tuple(oneOf("verified", "unverified"), oneOf("prove", "stop")).map(([verdict, by]) =>
    Events.verdictReached(verdict, by, [{ path: "a", kind: "deleted", by: "other" }]),
  ),
);

const ledgerEvents = fc.oneof(
  tuple(settings, fc.nat(30)).map(([each, seq]) => Given.configLoaded(each, { changedAt: Given.justAfter(seq) })),
  oneOf(
    { type: "SessionStarted", format: 1, session: "session", host: "codex" },
    { type: "PolicyLoaded", digest: "team", policy: { sources: ["WARD.md"] } },
    Events.linesAdopted(1),
  ),
);

const drafts = fc.oneof(callEvents, callEvents, fileEvents, hostEvents, taskEvents, evidenceEvents, ledgerEvents);

export const histories = fc.array(drafts, { maxLength: 60, size: "max" }).map((each) => Given.history(each));
