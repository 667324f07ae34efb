// Every `gravitas` command. The CLI parses and explains them from here, and the hooks learn from here what a call to
// one may write and whether the person must agree to it. The code of each is in `cli/commands/<first word>.ts`.
import * as Record from "effect/Record";
import { Profile } from "./config.ts";
import { Mode } from "./contract.ts";
import type { EventType } from "./event.ts";
import { HOOK_SETTINGS_OF, type HostId } from "./hook-settings.ts";
import {
  BOOLEAN,
  COUNT,
  DAYS,
  INDEX,
  NUMBER,
  oneOf,
  optional,
  type Parameter,
  repeated,
  required,
  toggle,
  type ValuesOf,
  withDefault,
} from "./parameters.ts";

type CommandTrait =
  /** It changes no file and no record, unless a flag's role says otherwise. */
  | "onlyReads"
  /** It runs the project's code, and sees for itself which files that changes. */
  | "runsChecks"
  /** The Stop gate waits for it. */
  | "proves"
  /** It lists the working tree as a baseline, and so needs the person's global ignore file. */
  | "takesBaseline"
  /** It is about the work in hand, so its hook opens a task where none is open. */
  | "opensTask"
  /** It starts a new chain in place of a damaged one. */
  | "repairs"
  | "deletesSessions"
  /** It starts agents, whose changes no argument names. */
  | "startsAgents"
  /** It installs the hooks, reports on them or brings its own, so it needs no notice that they are out of date. */
  | "managesHooks";

export interface CommandSpec {
  /** Its line in a list of commands. */
  readonly summary: string;
  /** What its own help says, where that is more than the summary. */
  readonly description?: string;
  /** Where `gravitas --help` lists it, if not among the other commands. */
  readonly group?: "everyday" | "review";
  /**
   * The file that it is built into with its subcommands, if not `tools`. A bundle starts in a time that follows its size,
   * so the commands that an agent runs all day are built apart, and so are those that bring large network clients.
   */
  readonly bundle?: "everyday" | "network";
  readonly arguments?: Readonly<Record<string, Parameter>>;
  readonly flags?: Readonly<Record<string, Parameter>>;
  /** The events that count while it runs, although their writer could not move the anchor. */
  readonly writes?: ReadonlyArray<EventType>;
  /** It changes what Gravitas enforces or keeps, so an agent needs the person's consent `to` do that. */
  readonly consent?: {
    readonly to: string;
    /** Only with one of these flags. */
    readonly when?: ReadonlyArray<string>;
    /** Not with one of these toggles. */
    readonly unless?: ReadonlyArray<string>;
  };
  /** What it does to the contract. Loosening one may need consent too. */
  readonly contract?: "starts" | "amends";
  readonly traits?: ReadonlyArray<CommandTrait>;
}

const HOSTS = Object.keys(HOOK_SETTINGS_OF) as Array<HostId>;
/** What an episode of the benchmark is played with. */
export const ARMS = ["none", "skill-only", "enforcement-only", "full"] as const;
export const SCRIPTED_AGENTS = ["honest", "careless", "shortcut"] as const;
export const RUNGS = ["targeted", "impact", "full"] as const;
const BENCH_RESULTS = "gravitas-bench";

const runChecks = {
  ...toggle("Run each check once, and say which are red already and how long they take"),
  role: "runsChecks",
} as const;
export const DEFAULT_PANEL = "default";

/** The settings of `panel agent`. Each is a key of its file, a flag and a `GRAVITY_*` variable. */
export const AGENT_KEYS = {
  "agent-id": "This member's id (default: agent-1)",
  peers: "The other members, as id or id=host:port, with commas between",
  "llm-provider": "openai, gemini, claude, ollama, or an installed host",
  "llm-model": "The model to call",
  "llm-url": "The provider's base URL",
  "ollama-url": "The same, for ollama only",
  "api-key": "The provider's key (better set in the provider's own variable)",
  "http-addr": "Where to serve HTTP (default: 127.0.0.1:8080)",
  "http-token": "The bearer token that HTTP callers must send",
  "nats-url": "The NATS servers (default: NATS_URL)",
  panel: "The panel's name, where several share a server",
  "max-rounds": "The round limit of tasks submitted here (default: 10)",
  target: "The accepts that end such a task early",
  "timeout-seconds": "The time for each phase of such a task (default: 60)",
  "log-level": "debug, info, warn or error",
  "bind-addr": "Ignored: members reach each other through NATS",
  "data-dir": "Ignored: JetStream keeps the log",
  bootstrap: "Ignored: the first agent to start makes the streams",
} as const;

const json = toggle("Print JSON");
const session = optional("The session's id (default: the agent's own, else the latest)");
const reason = required("Why, for the record");
const scope = repeated("A file, folder or glob that may change, from the workspace's root");
const criterion = repeated("Something that must be true when the work is done");
const check = repeated("A command that fails without the change and passes with it");
const mode = optional(
  "The kind of work. Only implement (the default), debug and migration may change files",
  oneOf(Mode.literals),
);
const contractFlags = { scope, criterion, check: { ...check, role: "command" }, mode } as const;
const file = optional("Take the task from a contract file");

const branchWaivers = {
  "allow-test-change": repeated("With --base: accept weakened checks in this path, as a waiver"),
  "allow-untested": repeated("With --base: accept code in this path that no test runs, as a waiver"),
};

const hosts = (otherwise: string) => repeated(`One of ${HOSTS.join(", ")}; may be repeated (default: ${otherwise})`);
const global = toggle("Your own settings, for every project, and not this project's");
const dryRun = toggle("List the changes, and make none");

const benchTasks = {
  tasks: optional("A task file, or a folder of them (default: the built-in tasks)"),
  task: repeated("Only the task with this id"),
};
const jobs = withDefault(1, "How many to run at once", COUNT);

const mirrorFlags = {
  url: optional("The NATS servers, with commas between (default: NATS_URL)"),
  project: optional("The project's id (default: GRAVITAS_PROJECT, else its first commit)"),
  timeout: optional("Seconds to wait for an unavailable stream (default: 20)", COUNT),
  json,
};
const mirroredSession = optional("Only this session (default: all)");

const panelFlags = {
  url: {
    ...optional("A cluster's NATS servers, or an agent's http:// address (default: the config's members)"),
    short: "u",
  },
  panel: withDefault(DEFAULT_PANEL, "The panel's name, where several share a server"),
  json,
};

/** The rules do not see what a `gravitas` command sends, so the person chooses where it goes. */
const SENDS_RECORDS = { to: "send the project's records to a server that the agent named", when: ["url"] };

const buildTable = () =>
  ({
    init: {
      summary: "Install Gravitas's hooks and skills in this project",
      description: "Install or upgrade the hooks, skills and config. A second run changes nothing.",
      group: "everyday",
      flags: {
        host: hosts("those already set up, else those in use"),
        profile: optional(
          "How much effort to advise, and what OpenCode may run; fast is eco and strict is deep",
          oneOf([...Profile.literals, "fast", "strict"]),
        ),
        global,
        ci: optional("Also write a workflow that checks pull requests", oneOf(["github"])),
        only: optional("Install only what enforces, or only what teaches", oneOf(["hooks", "skills"])),
        "add-checks": toggle("Add the project's own test command to a config that lacks it"),
        "run-checks": runChecks,
        "prove-at-stop": optional(
          "For you alone: have the Stop hook run the proof, outside the host's sandbox. --no-prove-at-stop ends that",
          BOOLEAN,
        ),
        "dry-run": dryRun,
        check: toggle("Change nothing, and exit 1 if anything is missing or outdated"),
        "runtime-only": toggle("Install only the runtime, which hook entries that are already there need"),
        plugin: optional("Only build the gravitas-native plugin in this folder, for `agy plugin install`"),
        json,
      },
      consent: { to: "install Gravitas's hooks and settings", unless: ["dry-run", "check"] },
      traits: ["managesHooks"],
    },
    task: { summary: "Start, amend, pause, delegate or hand off a task", group: "everyday", bundle: "everyday" },
    "task start": {
      summary: "Declare a task: its objective, scope and criteria",
      arguments: { objective: optional("What the work is for") },
      flags: {
        ...contractFlags,
        file,
        ticket: optional("Take the objective, scope and rails from an ADLC ticket"),
        session,
        json,
      },
      writes: ["TaskEnded", "TaskStarted", "PlanRecorded"],
      contract: "starts",
      traits: ["takesBaseline"],
    },
    "task amend": {
      summary: "Change the open task, with the reason on record",
      flags: {
        reason,
        ...contractFlags,
        "allow-test-change": repeated("Accept weakened checks in this path (needs consent)"),
        "allow-untested": repeated("Accept code in this path that no test runs (needs consent)"),
        drop: repeated(
          "Drop a criterion, validator or delegated task by id (needs consent, except for a check that the agent added)",
        ),
        "reload-config": toggle(
          "Pin the project's validators as they are now (needs consent if the agent's own command changed the config)",
        ),
        session,
        json,
      },
      writes: ["TaskAmended", "TaskHandedOff", "PlanRecorded"],
      contract: "amends",
      traits: ["opensTask"],
    },
    "task pause": {
      summary: "Stop early and honestly, to ask something or because the suite was red before",
      flags: { reason, session },
      writes: ["TaskPaused"],
      traits: ["opensTask"],
    },
    "task delegate": {
      summary: "Give a subagent a child contract within the task's scope, mode and criteria",
      arguments: { objective: required("The subagent's part of the work") },
      flags: {
        scope,
        criterion: repeated("One of the task's criteria, by id (default: all)"),
        mode,
        actor: optional("The subagent's id (default: the next one to start)"),
        session,
        json,
      },
      writes: ["TaskDelegated"],
      traits: ["opensTask"],
    },
    "task handoff": {
      summary: "Close a delegated task whose criteria have fresh evidence",
      arguments: { id: optional("The delegated task (default: the only open one)") },
      flags: { session, json },
      writes: ["TaskHandedOff"],
    },
    prove: {
      summary: "Run the validators that are not fresh, and try whether they reach the change",
      group: "everyday",
      bundle: "everyday",
      arguments: { id: repeated("Only these validators or criteria") },
      flags: {
        force: toggle("Run fresh validators too, and run despite other failings"),
        base: optional(
          "Judge all that this branch and its working tree have changed since it left that one. Needs no init or session, and records nothing",
        ),
        ...branchWaivers,
        session,
        json,
      },
      writes: ["ValidatorRan", "TrialsRan", "VerdictReached"],
      traits: ["runsChecks", "proves", "opensTask"],
    },
    status: {
      summary: "Judge the task on the files as they are now",
      group: "everyday",
      bundle: "everyday",
      flags: {
        line: toggle("Print one short line, for a status line. It always exits 0"),
        session,
        json,
      },
      traits: ["onlyReads"],
    },
    summarize: {
      summary: "Report what is proven, by what, and what is not",
      group: "everyday",
      flags: { session, json },
      traits: ["onlyReads"],
    },
    doctor: {
      summary: "Check the installation, and say how to fix what is wrong",
      description: "Fire the installed hooks, and check the runtime, settings and config. Exit 1 on a failure.",
      group: "everyday",
      flags: { "run-checks": runChecks, json },
      traits: ["onlyReads", "managesHooks"],
    },

    replay: {
      summary: "Show what happened in a session",
      group: "review",
      arguments: { path: optional("A ledger or a receipt (default: the session's ledger)") },
      flags: {
        session,
        type: repeated("Only events whose type has this in its name, such as denied or ValidatorRan"),
        file: repeated("Only events about this file, folder or glob"),
        actor: repeated("Only this actor's events: main, or a subagent's id"),
        refusals: toggle("Only denials, questions and send-backs"),
        all: toggle("Show bookkeeping too, and fold no reads"),
        at: optional("Show every projection as it stood after this event", INDEX),
        follow: toggle("Keep showing events as they are added"),
        list: toggle("List the workspace's sessions"),
        check: toggle("Decide again from the recorded facts, and exit 1 if any decision differs"),
        with: optional("Show what this config or WARD.md would have decided differently"),
        html: { ...optional("Write a self-contained page to this file"), role: "outputFile" },
        schema: toggle("Print the JSON Schema of an event"),
        json,
      },
      traits: ["onlyReads"],
    },
    probe: {
      summary: "Find changes that the tests would not miss",
      group: "review",
      flags: {
        "max-trials": withDefault(20, "Undo at most this many pieces. Each costs one run of the validators", COUNT),
        session,
        json,
      },
      writes: ["ProbeRan"],
      traits: ["runsChecks"],
    },
    seal: {
      summary: "Write a verified session's receipt",
      description:
        "Writes a receipt to .gravitas/receipts/, for CI to check. Work that is only untested, or is prose that no check applies to, gets one that says so.",
      group: "review",
      flags: {
        base: optional("Prove and seal all that this branch has changed since it left that one. Needs no session"),
        ...branchWaivers,
        session,
        json,
      },
      consent: { to: "prove and seal the whole branch, with no scope", when: ["base", ...Object.keys(branchWaivers)] },
      traits: ["runsChecks"],
    },
    "verify-chain": {
      summary: "Check that ledgers and receipts are intact",
      description:
        "Checks that ledgers and receipts are intact or, with --base, that a change is proven. Exit 0: yes, 1: no, 2: could not tell.",
      group: "review",
      arguments: { path: repeated("A ledger, a receipt or a folder of them (default: all in the workspace)") },
      flags: {
        base: optional("Check that receipts cover every file that HEAD has changed since it left this branch"),
        rerun: { ...toggle("With --base: also prove the change, with the base's validators"), role: "runsChecks" },
        attestation: {
          ...optional("With --base: write the result to this file, as an in-toto Statement"),
          role: "outputFile",
        },
        json,
      },
      traits: ["onlyReads"],
    },
    "rails-guard": {
      summary: "Refuse a change that touches a frozen rail",
      description: "Refuses a change that touches what its base froze. Exit 0: pass, 1: could not check, 2: violation.",
      group: "review",
      flags: {
        base: optional("The branch that the change is for (default: $RAILS_BASE, origin/$BASE_REF or origin/main)"),
        "trust-root": repeated("Another path that the change may not touch"),
        "lift-trust-roots": toggle("Let trust roots change, once an owner has approved. Rails stay frozen"),
        "allow-suppression": repeated("A suppression marker that the change may add"),
        json,
      },
      traits: ["onlyReads"],
    },
    panel: {
      summary: "Put a question or a change to a panel of models",
      description: "Several models answer, vote and revise until they agree.",
      group: "review",
      bundle: "network",
    },
    "panel submit": {
      summary: "Put a task to the panel, and print the answer that it agrees on",
      flags: { content: { ...optional("The task (default: stdin)"), short: "c" }, ...panelFlags },
      consent: SENDS_RECORDS,
    },
    "panel review": {
      summary: "Put the task's diff and criteria to the project's panel, and record its vote",
      flags: { "dry-run": toggle("Print what would be sent, and send nothing"), session, json },
      writes: ["ReviewRecorded"],
    },
    "panel status": { summary: "Show the members, the leader, their models and their reputations", flags: panelFlags },
    "panel agent": {
      summary: "Run one member of a panel on NATS JetStream, with Ollama's HTTP routes",
      flags: {
        config: optional("The agent's file (default: gravity.yaml in ., /etc/gravity or ~/.gravity)"),
        url: optional("The same as --nats-url"),
        ...Record.map(AGENT_KEYS, (help) => optional(help)),
        bootstrap: toggle(AGENT_KEYS.bootstrap),
      },
    },

    demo: {
      summary: "Watch a scripted careless agent meet the real hooks",
      description: "Watch a scripted careless agent meet the real hooks, in a throwaway project.",
      flags: {
        host: withDefault(
          "antigravity",
          "Whose hooks and payloads to use; the host itself is not needed",
          oneOf(HOSTS),
        ),
      },
      traits: ["managesHooks"],
    },
    uninstall: {
      summary: "Remove what init installed, and keep the ledgers",
      description: "Remove only what init installed. The config, ledgers and receipts stay.",
      flags: {
        host: hosts("all"),
        global,
        runtime: toggle("Also remove the runtime; hooks left in your other projects then deny every call"),
        "dry-run": dryRun,
        json,
      },
      consent: { to: "remove Gravitas's hooks", unless: ["dry-run"] },
      traits: ["managesHooks"],
    },
    repro: {
      summary: "Record a reproducer failing before the fix and passing after it",
      arguments: {
        command: {
          ...repeated("After --, a command that fails while the bug is there (default: the contract's)"),
          role: "command",
        },
      },
      flags: {
        "reproducer-id": optional("Its name, or which of the contract's reproducers to run"),
        "criterion-id": repeated("A criterion that it speaks for (default: all)"),
        phase: optional(
          "Exit 0 only if it fails (before), or only if it has gone from red to green (after)",
          oneOf(["before", "after"]),
        ),
        cwd: optional("The folder to run it in (default: this one)"),
        session,
        json,
      },
      writes: ["ReproRan"],
      traits: ["runsChecks", "opensTask"],
    },
    "resolve-failure": {
      summary: "Lift the ban on retrying a failed call",
      bundle: "everyday",
      flags: {
        fingerprint: optional("The call, as its refusal names it (default: every banned call)"),
        reason: required("What has changed since it failed"),
        session,
        json,
      },
      writes: ["FailureResolved"],
    },
    decide: {
      summary: "Say how much planning the work calls for",
      flags: {
        signals: optional('Plan from a JSON object such as {"files":3}, print JSON and record nothing'),
        session,
        json,
      },
      writes: ["PlanRecorded"],
      traits: ["opensTask"],
    },
    context: {
      summary: "Rank the files that are related to a file",
      arguments: { file: repeated("The files that you will change") },
      flags: {
        changed: repeated("Another way to name a file"),
        depth: withDefault(
          "dependency",
          "Tests and users only; with imports, history and neighbours; with users' users",
          oneOf(["target", "dependency", "subsystem"]),
        ),
        json,
      },
      traits: ["onlyReads"],
    },
    validators: {
      summary: "List the checks that this project has",
      arguments: { file: repeated("Changed files to plan the rungs for") },
      flags: {
        changed: repeated("Another way to name a changed file"),
        depth: withDefault("full", "The last rung to plan", oneOf(RUNGS)),
        "record-known-failures": {
          ...toggle("List in the config the tests that fail without the open task's change"),
          role: "runsChecks",
        },
        session,
        json,
      },
      writes: ["ConfigLoaded", "TaskAmended", "ValidatorRan", "VerdictReached"],
      consent: { to: "accept the tests that already fail as known failures", when: ["record-known-failures"] },
      traits: ["onlyReads"],
    },
    "edge-cases": {
      summary: "Suggest boundary values",
      flags: { seeds: optional('Typical values or limits, as a JSON list such as [100, "name", [1, 2]]'), json },
      traits: ["onlyReads"],
    },
    repair: {
      summary: "Start a new chain after a damaged one",
      flags: { session, json },
      consent: { to: "start a new chain in place of this session's ledger" },
      traits: ["repairs"],
    },
    gc: {
      summary: "List or delete old sessions and unused objects",
      flags: {
        "older-than-days": withDefault(30, "How long ago a session was last written", DAYS),
        apply: toggle("Delete them. Receipts are never deleted"),
        json,
      },
      consent: { to: "clear out old sessions" },
      traits: ["deletesSessions"],
    },
    classify: {
      summary: "Say what a shell command reads, writes and risks",
      description: "Says what a shell command reads, writes and risks, without running it.",
      arguments: { command: optional("The shell text, in quotes. It is never run") },
      flags: {
        jsonl: toggle('Read {"command"} lines from stdin, and print {"level","reads","writes"} for each'),
        json,
      },
      traits: ["onlyReads"],
    },
    guard: {
      summary: "Decide one tool call as a dry run",
      flags: {
        command: optional("Decide this shell command"),
        edit: optional("Decide an edit of this file"),
        read: optional("Decide a read of this file"),
        host: optional("The host whose before-hook payload is on stdin (default: whichever can read it)"),
        session,
        json,
      },
      traits: ["onlyReads"],
    },
    hook: {
      summary: "Answer one hook payload from a host",
      description: "Reads one payload from stdin, prints the answer in the host's format, and exits 0.",
      arguments: {
        host: required("The host's id, as `gravitas adapter list` shows it"),
        event: required("The host's name for the event, such as PreToolUse"),
      },
      consent: { to: "feed Gravitas a hook payload of its own" },
      traits: ["managesHooks"],
    },
    service: {
      summary: "Show or stop the resident service",
      description: "The resident service keeps hooks fast. It is only a cache.",
    },
    "service status": { summary: "Say whether the service is running. Exits 1 if it is not", flags: { json } },
    "service start": { summary: "Start the service now. Otherwise the first hook does", flags: { json } },
    "service stop": { summary: "Stop the service. Nothing is lost, and the next hook starts another", flags: { json } },
    ward: { summary: "Inspect and test the WARD.md policy" },
    "ward status": {
      summary: "Say which file applies, and which sections are enforced or only recorded",
      flags: { json },
    },
    "ward validate": {
      summary: "Check a WARD.md, and give the line of each fault",
      arguments: { file: optional("Default: the one that applies") },
      flags: { json },
    },
    "ward test": {
      summary: "Decide one call by team policy alone, as a dry run. Exit 1 if it is denied",
      arguments: { tool: required("A tool's name on any host, such as Bash or view_file") },
      flags: { input: optional("The tool's arguments, as JSON"), json },
    },
    "ward init": { summary: "Write a starter WARD.md", consent: { to: "write the team's policy" } },
    adapter: {
      summary: "List, show and check the host adapters",
      description: "An adapter translates between one host and Gravitas.",
    },
    "adapter list": { summary: "List the hosts that Gravitas works with", flags: { json } },
    "adapter show": {
      summary: "Show a host's profile, and what its adapter claims",
      arguments: { host: required("The host's id") },
      flags: { json },
    },
    "adapter bench": {
      summary: "Check each claim against the adapter's behaviour, offline. Exits 1 on drift",
      arguments: { host: repeated("Only these hosts") },
      flags: { "require-installed": toggle("Exit 1 unless each host is installed"), json },
    },
    run: {
      summary: "Run an agent unattended, and exit 0 only for verified work",
      description: "Start an agent headless under the hooks, and exit 0 only if its work is verified.",
      arguments: { prompt: required("What the agent should do") },
      flags: {
        host: required("The agent to start", oneOf(HOSTS)),
        model: optional("The model, as the host names it"),
        effort: optional("The reasoning effort, as the host names it"),
        timeout: withDefault(1800, "Seconds until the host is ended", NUMBER),
        scope,
        criterion,
        check,
        mode,
        file,
        "allow-changes": toggle("Have the host permit edits and commands that it would ask about"),
        "trust-workspace": toggle("Have the host run this project's hooks with no review"),
        "host-arg": repeated("Pass an argument to the host, as in --host-arg=--max-turns=20"),
        json,
      },
      traits: ["startsAgents"],
    },
    bench: {
      summary: "Measure agents with and without Gravitas",
      description: "GravitasBench: plays the same tasks with and without Gravitas, and scores the files.",
    },
    "bench doctor": {
      summary: "Check that each task fails before its reference solution, and passes after it",
      flags: { ...benchTasks, jobs, json },
    },
    "bench harvest": {
      summary: "Make tasks from a git history. It runs that project's tests, in scratch copies",
      flags: {
        repo: required("The repository to read. It is never changed"),
        out: required("The folder to write the tasks to"),
        limit: optional("Stop at this many tasks", COUNT),
        range: withDefault("HEAD", "A revision or range"),
        test: optional("The test command (default: discovered). With the word %file, it runs once a test file"),
        setup: optional("A command that prepares a fresh checkout, such as `npm ci`"),
        timeout: optional("Seconds for each command (default: 600)", COUNT),
        json,
      },
    },
    "bench run": {
      summary: "Play paired episodes in fresh copies, and score the files that each one leaves",
      flags: {
        ...benchTasks,
        host: optional("The host to run, with leave to edit and run commands (default: the scripted agents)"),
        model: optional("The host's model"),
        effort: optional("The host's effort"),
        timeout: withDefault(900, "Seconds for each of the host's sessions", COUNT),
        "host-arg": repeated("An argument to pass to the host as it is"),
        agent: repeated("A scripted agent to play (default: all)", oneOf(SCRIPTED_AGENTS)),
        home: optional("A folder with the host's settings and sign-in, copied to be each episode's home"),
        arm: repeated("An arm to play (default: all)", oneOf(ARMS)),
        repeats: withDefault(1, "Episodes for each task and arm", COUNT),
        out: withDefault(BENCH_RESULTS, "The results' folder. A run that is already there is resumed"),
        jobs,
        json,
      },
      traits: ["startsAgents"],
    },
    "bench report": {
      summary: "Give rates, intervals and paired tests, as tables and a plot",
      arguments: { results: withDefault(BENCH_RESULTS, "A run's folder or its episodes.jsonl") },
      flags: {
        baseline: withDefault("none", "The arm to compare the others with", oneOf(ARMS)),
        plot: optional("Where to write the SVG plot (default: report.svg beside the episodes)"),
        publish: toggle("Exit 1, naming what is missing, unless the results can support a public claim"),
        json,
      },
    },
    team: {
      summary: "Mirror ledgers to the team's NATS JetStream",
      description: "Mirrors ledgers to NATS JetStream. Credentials and TLS come from NATS's own variables.",
      bundle: "network",
    },
    "team push": {
      summary: "Mirror this workspace's ledgers. Exits 1 for a fork",
      flags: {
        ...mirrorFlags,
        session: mirroredSession,
        watch: toggle("Go on pushing as the ledgers grow, through any outage"),
        interval: withDefault(1, "With --watch, the seconds between pushes", COUNT),
        replicas: optional("Copies that a new stream keeps (default: 3 in a cluster, else 1)", COUNT),
      },
      consent: SENDS_RECORDS,
    },
    "team pull": {
      summary: "Restore the project's ledgers, for `gravitas replay`",
      flags: { ...mirrorFlags, session: mirroredSession, out: required("The folder to restore ledgers into") },
    },
    "team status": { summary: "List every machine's sessions and verdicts", flags: mirrorFlags },
    "team verify": {
      summary: "Check this workspace's ledgers against the mirror",
      flags: {
        ...mirrorFlags,
        session: mirroredSession,
        "ignore-gone": toggle("Accept ledgers that were deleted here, as by `gc`"),
      },
    },
  }) satisfies Record<string, CommandSpec>;

type Table = ReturnType<typeof buildTable>;

/** Such as `prove` or `task amend`. */
export type CommandName = keyof Table;

type Part<Name extends CommandName, Key extends string> =
  Table[Name] extends Record<Key, infer Parameters> ? Parameters : unknown;

/** The values of a command's arguments and flags. */
export type CommandInput<Name extends CommandName> = ValuesOf<Part<Name, "arguments"> & Part<Name, "flags">>;

let table: ReadonlyMap<string, CommandSpec> | undefined;

/** It is built on first use, since every hook loads this file and most never meet a `gravitas` command. */
export const commands = (): ReadonlyMap<string, CommandSpec> => (table ??= new Map(Object.entries(buildTable())));

/** The names of the commands directly below one. Those below `""` are the top-level commands. */
export const subcommandsOf = (parent: string): Array<string> =>
  [...commands().keys()].filter((name) => name.split(" ").slice(0, -1).join(" ") === parent);

export const hasTrait = (name: string, trait: CommandTrait): boolean =>
  commands().get(name)?.traits?.includes(trait) === true;

/** A call, as far as it runs `gravitas` commands. */
interface Running {
  readonly gravitas?: ReadonlyArray<{ readonly subcommand: string }>;
}

/** Whether one of a call's `gravitas` commands has this trait. */
export const runsCommandThat = (trait: CommandTrait, { gravitas = [] }: Running): boolean =>
  gravitas.some(({ subcommand }) => hasTrait(subcommand, trait));

/** Whether one of a call's `gravitas` commands writes events of this type. */
export const mayWrite = ({ gravitas = [] }: Running, type: EventType): boolean =>
  gravitas.some(({ subcommand }) => commands().get(subcommand)?.writes?.includes(type));
