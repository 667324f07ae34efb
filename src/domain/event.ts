import * as Schema from "effect/Schema";
import { CallFacts, Outcome, Write } from "./call.ts";
import { ChecksInCall } from "./checks-in-call.ts";
import { Settings } from "./config.ts";
import { ChildTask, Contract, Plan } from "./contract.ts";
import { Objection } from "./decision.ts";
import { Digested, OptionalBoolean, OptionalNumber, OptionalString, OptionalStrings, Strings } from "./primitives.ts";
import { Failures, RunFacts, Selection } from "./run.ts";
import { TeamPolicy } from "./team-policy.ts";
import { TrialFacts } from "./trials.ts";
import { LineNote, Observation, RecordedVerdict, WorkDigests } from "./verdict.ts";

export const FORMAT_VERSION = 3;

const event = <const Type extends string, const Fields extends Schema.Struct.Fields>(type: Type, fields: Fields) =>
  Schema.Struct({ seq: Schema.Int, at: Schema.String, type: Schema.Literal(type), prev: Schema.String, ...fields });

const actor = Schema.String;
/** The hook payload that caused the event. */
const payload = Digested;

/** The version of Gravitas that made a decision. Releases before 0.3.0 did not record it. */
const release = OptionalString;

const checks = Schema.optional(ChecksInCall);

/** The working tree when a task began. */
export const Baseline = Schema.Struct({
  /** Names the tree manifest in `.gravitas/objects`. */
  tree: Schema.String,
  /** The commit that was checked out. */
  head: OptionalString,
  /** How many entries HEAD's reflog had. While it has no others, HEAD has not moved. */
  reflog: OptionalNumber,
  /** Digest of `.git/info/exclude` and the person's global ignore file, which hide files from every snapshot. */
  excludes: OptionalString,
});
export type Baseline = typeof Baseline.Type;

/** A by-product, as a run left it. */
export const ByProduct = Schema.Struct({
  path: Schema.String,
  /** Absent when the run removed it. */
  content: OptionalString,
  /** It was there before any run wrote it, so the tests may read it. */
  wasInput: OptionalBoolean,
  /** Two runs in a row wrote it, so it is the validator's doing and nobody's save. */
  recurs: OptionalBoolean,
});
export type ByProduct = typeof ByProduct.Type;

const execution = {
  /** Masked. */
  command: Strings,
  /** `null` after a timeout or a signal, or when it could not start. */
  exitCode: Schema.NullOr(Schema.Int),
  durationMs: Schema.Finite,
  output: Digested,
};

export const Event = Schema.Union([
  // The ledger's own life.
  event("SessionStarted", {
    format: Schema.Int,
    session: Schema.String,
    host: OptionalString,
    /** In a receipt: the head of the ledger that it is an excerpt of. */
    receiptOf: Schema.optional(Schema.Struct({ seq: Schema.Int, hash: Schema.String })),
  }),
  event("LinesAdopted", { from: Schema.Int, to: Schema.Int, rejected: Schema.Array(Schema.Int) }),
  event("TornLineSetAside", { file: Schema.String, line: Digested }),
  event("ChainRepaired", { keptAs: OptionalString, damaged: Schema.optional(Digested), damage: Schema.String }),
  event("ConfigLoaded", {
    digest: Schema.String,
    settings: Settings,
    problem: OptionalString,
    changedAt: OptionalNumber,
  }),
  event("PolicyLoaded", { digest: Schema.String, policy: TeamPolicy }),

  // What the host reported.
  event("HookReceived", { actor, event: Schema.String, payload }),
  event("PromptReceived", {
    prompt: Digested,
    /** Names the private object that holds its text, masked. */
    keptAs: OptionalString,
    fromPerson: Schema.Boolean,
    payload,
  }),
  /** With no `topic`, it is the briefing. */
  event("ContextGiven", { actor, text: Digested, topic: Schema.optional(Schema.Literal("how-to-finish")) }),
  event("SubagentStarted", { actor }),
  event("SubagentStopped", { actor, payload }),
  event("CallAllowed", { call: CallFacts, checks, payload, release }),
  event("CallAsked", { call: CallFacts, checks, objection: Objection, payload, release }),
  /** `unattended` marks an ask that became a denial because nobody could answer. */
  event("CallDenied", { call: CallFacts, checks, objection: Objection, unattended: OptionalBoolean, payload, release }),
  event("CallFinished", {
    actor,
    id: Schema.String,
    outcome: Outcome,
    exitCode: OptionalNumber,
    /** Present when no open call has this id. */
    call: Schema.optional(CallFacts),
    payload,
  }),
  event("QuestionAsked", { actor, id: Schema.String }),
  event("FileRead", { actor, path: Schema.String, content: Schema.String, whole: Schema.Boolean }),
  event("FileWritten", {
    actor,
    ...Write.fields,
    /** Absent when no file is there afterwards. */
    content: OptionalString,
    created: OptionalBoolean,
    /** It added to content that the actor had not seen. */
    overUnseen: OptionalBoolean,
    /** Its call ran other code too, and anyone may have saved the file meanwhile. */
    amidOtherCode: OptionalBoolean,
    /** That code was the agent's own, or a formatter. */
    isWatched: OptionalBoolean,
    /** Digest of the content less its layout. */
    wording: OptionalString,
  }),
  /** No call named the file. It changed during a watched `command`, or in `layout` alone just after a write. */
  event("FileRewritten", {
    actor,
    path: Schema.String,
    before: Schema.String,
    content: Schema.String,
    cause: Schema.Literals(["command", "layout"]),
  }),

  // The task.
  event("TaskStarted", {
    contract: Contract,
    baseline: Baseline,
    /** It takes over an earlier task's unverified changes, and with them that task's baseline. */
    inherits: OptionalBoolean,
    /** When it first began, if it was carried over from a damaged chain. */
    carriedSince: OptionalNumber,
    waivers: OptionalStrings,
    /** The argv digest of the consent that this used up. */
    consent: OptionalString,
  }),
  event("TaskAmended", {
    contract: Contract,
    reason: Schema.String,
    /** The person accepted the config as it now is. */
    reloadsConfig: OptionalBoolean,
    waivers: OptionalStrings,
    consent: OptionalString,
  }),
  /** One that was `idle` changed nothing, and gives way to the task before it. */
  event("TaskEnded", { idle: OptionalBoolean }),
  event("TaskPaused", { reason: Schema.String }),
  event("TaskDelegated", { child: ChildTask }),
  event("TaskHandedOff", { child: Schema.String }),
  event("PlanRecorded", { plan: Plan }),
  event("FailureResolved", { fingerprints: Strings, reason: Schema.String }),

  // Evidence.
  event("ValidatorRan", {
    release,
    validator: Schema.String,
    definition: Schema.String,
    ...execution,
    /** `VOID`: it proves nothing, since an input changed during the run or its tests were too few to tell. */
    result: Schema.Literals(["PASS", "FAIL", "VOID"]),
    /** Why, where the exit code does not say. */
    note: OptionalString,
    inputs: Schema.String,
    /** As in the observation before it. */
    checkFiles: OptionalString,
    /** The agent ran the command itself, and its host gave the exit code. */
    byAgent: OptionalBoolean,
    /** It ran in a temporary copy of the tree, without the change. */
    withoutChange: OptionalBoolean,
    byProducts: OptionalStrings,
    /** The same files, as it left them. */
    left: Schema.optional(Schema.Array(ByProduct)),
    /** Files other than by-products that changed during the run. */
    disturbed: OptionalStrings,
    knownFailures: OptionalStrings,
    /** Present when it was not the whole suite. */
    selection: Schema.optional(Selection),
    failures: Schema.optional(Failures),
    /** The digest of its inputs, less prose and comments. */
    code: OptionalString,
    /** It failed for want of a program, a module or a permission. */
    isBlocked: OptionalBoolean,
    /** What has both failed and passed on this content. */
    flaky: Schema.optional(Schema.Array(LineNote)),
    /** The line of the run that this is, judged again once its failures had been accepted as known. */
    carriedFrom: OptionalNumber,
    /** What `result` follows from, with `exitCode`. A receipt leaves it out. */
    facts: Schema.optional(RunFacts),
  }),
  /** `content` is the digest of the change, and of the validators with their inputs. */
  event("TrialsRan", { content: Schema.String, durationMs: Schema.Finite, facts: TrialFacts }),
  event("ReproRan", {
    reproducer: Schema.String,
    definition: Schema.String,
    criteria: Strings,
    ...execution,
    passed: Schema.Boolean,
    tree: Schema.String,
    byProducts: OptionalStrings,
    disturbed: OptionalStrings,
  }),
  event("ProbeRan", { tree: Schema.String, tried: Schema.Int, unnoticed: Strings }),
  event("ReviewRecorded", {
    tree: Schema.String,
    accepted: Schema.Boolean,
    confidence: Schema.Finite,
    members: Strings,
    objections: Strings,
  }),

  // Verdicts.
  event("VerdictReached", {
    release,
    by: Schema.Literals(["prove", "stop", "seal"]),
    verdict: RecordedVerdict,
    observed: Observation,
  }),
  /** `deferred`: the agent waits for a command or a subagent, and another Stop will follow. */
  event("StopAnswered", {
    answer: Schema.Literals(["released", "sent-back", "deferred", "interrupted"]),
    /** What the agent was sent back with. */
    message: OptionalString,
    /** What the person was told. */
    notice: OptionalString,
    /** Digests of the task's changes, and of those among them that need proof. */
    work: Schema.optional(WorkDigests),
    /** Background work was still running, and may wake the agent. */
    busy: OptionalBoolean,
    payload,
  }),

  // Receipts.
  /** A deleted file has no blobs. */
  event("FilesProven", { files: Schema.Array(Schema.Struct({ path: Schema.String, blobs: Strings })) }),
  /** It closes a receipt, so that the last line that says anything is hashed too. */
  event("ReceiptSealed", {}),
]);
export type Event = typeof Event.Type;
export type EventType = Event["type"];
export type EventOf<Type extends EventType> = Extract<Event, { readonly type: Type }>;

type EventSchema = (typeof Event.members)[number];

/** The Schema of one kind of event. */
export const EventOf = <Type extends EventType>(type: Type) =>
  Event.members.find(({ fields }) => fields.type.literal === type) as Extract<EventSchema, { Type: { type: Type } }>;

type WithoutEnvelope<Each> = Each extends Event ? Omit<Each, "seq" | "at" | "prev"> : never;

/** An event before the ledger gives it a place in the chain. */
export type Draft = WithoutEnvelope<Event>;
export type DraftOf<Type extends EventType> = WithoutEnvelope<EventOf<Type>>;
