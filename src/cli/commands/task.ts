import * as Argument from "effect/cli/Argument";
import * as Command from "effect/cli/Command";
import * as Flag from "effect/cli/Flag";
import * as Effect from "effect/Effect";
import { InvalidInput } from "../../domain/problem.ts";
import { commandLine, someOf } from "../../domain/text.ts";
import { advice } from "../../policy/planning.ts";
import { delegate, handOff } from "../../task/delegation.ts";
import { amendTask, pauseTask, startTask } from "../../task/tasks.ts";
import {
  exitWith,
  jsonFlag,
  notBlank,
  printJson,
  printLines,
  repeatedFlag,
  sessionFlag,
  switchFlag,
  textFlag,
} from "../output.ts";
import { useSession } from "../session.ts";
import {
  checkFlag,
  criterionFlag,
  modeFlag,
  scopeFlag,
  taskRequest,
  typedAdditions,
  typedScope,
} from "../task-request.ts";
import { withInvocation } from "../terminal-consent.ts";

const common = { session: sessionFlag, json: jsonFlag };
const reasonFlag = Flag.String("reason").pipe(Flag.withDescription("Why, for the record"));
const optionalArgument = (name: string, description: string) =>
  Argument.String(name).pipe(Argument.withDescription(description), Argument.withDefault(undefined));

type Changed = Effect.Success<ReturnType<typeof amendTask>>;

const contractLines = (headline: string, { contract, plan, profile }: Changed): Array<string> => {
  const { objective, mode, scope, criteria, validators } = contract;
  const checks = validators.map(({ id, command }) => `${id} (${commandLine(command)})`);
  return [
    `${headline}: ${objective}`,
    `Mode: ${mode}. Scope: ${someOf(scope, 20) || "none, so it may run commands but change no file"}.`,
    ...criteria.filter(({ statement }) => statement !== objective).map(({ id, statement }) => `${id}: ${statement}`),
    `Validators: ${someOf(checks, 10) || "none. Without one (see --check), a change ends unverified"}.`,
    ...advice(plan, profile ?? "balanced"),
  ];
};

const start = Command.make(
  "start",
  {
    objective: optionalArgument("objective", "What the work is for"),
    scope: scopeFlag,
    criterion: criterionFlag,
    check: checkFlag,
    mode: modeFlag,
    file: textFlag("file", "Take the task from a contract file"),
    ticket: textFlag("ticket", "Take the objective, scope and rails from an ADLC ticket"),
    ...common,
  },
  Effect.fnUntraced(function* (flags) {
    const session = yield* useSession({ id: flags.session, writes: true, purpose: "open" }, flags.json);
    const started = yield* startTask(session, yield* taskRequest(flags, session.root));
    if (flags.json) return yield* printJson({ session: session.id, enabled: started !== undefined, ...started });
    if (started === undefined)
      return yield* printLines(["This project's config switches Gravitas off, so no task is needed."]);
    const inherited = started.inherits
      ? ["It takes over the earlier task's baseline, scope, criteria and validators."]
      : [];
    yield* printLines([
      ...contractLines("Task started", started),
      ...inherited,
      ...(session.how === "new" ? [`Its session is new: ${session.id}`] : []),
      "When the work is done, run: gravitas prove",
    ]);
  }, withInvocation),
).pipe(Command.withDescription("Open a task, with the working tree as its baseline"));

const amend = Command.make(
  "amend",
  {
    reason: reasonFlag,
    scope: scopeFlag,
    criterion: criterionFlag,
    check: checkFlag,
    mode: modeFlag,
    allowTestChange: repeatedFlag("allow-test-change", "Accept weakened checks in this path (needs consent)"),
    drop: repeatedFlag("drop", "Drop a criterion, validator or delegated task by id (needs consent)"),
    reloadConfig: switchFlag("reload-config", "Pin the project's validators as they are now (needs consent)"),
    ...common,
  },
  Effect.fnUntraced(function* (flags) {
    const { reason, drop, reloadConfig } = flags;
    yield* notBlank("--reason", reason);
    const lists = [flags.scope, flags.criterion, flags.check, flags.allowTestChange, drop];
    if (lists.flat().length === 0 && flags.mode === undefined && !reloadConfig) {
      return yield* new InvalidInput({
        message: "That changes nothing.",
        next: "Add --scope, --check or another flag: see --help.",
      });
    }
    const session = yield* useSession({ id: flags.session, writes: true }, flags.json);
    const allowTestChange = yield* typedScope(flags.allowTestChange, session.root);
    const amended = yield* amendTask(session, {
      ...(yield* typedAdditions(flags, session.root)),
      reason,
      drop,
      reloadConfig,
      allowTestChange,
    });
    yield* flags.json
      ? printJson({ session: session.id, ...amended })
      : printLines(contractLines("Task amended", amended));
  }, withInvocation),
).pipe(Command.withDescription("Change the open task, with the reason on record"));

const pause = Command.make(
  "pause",
  { reason: reasonFlag, session: sessionFlag },
  Effect.fnUntraced(function* ({ reason, session }) {
    yield* notBlank("--reason", reason);
    yield* pauseTask(yield* useSession({ id: session, writes: true }), reason);
    yield* printLines(["Paused until the person's next prompt. Tell them why, and that the work is not verified."]);
  }),
).pipe(Command.withDescription("Stop early and honestly, to ask something or because the suite was red before"));

const delegateCommand = Command.make(
  "delegate",
  {
    objective: Argument.String("objective").pipe(Argument.withDescription("The subagent's part of the work")),
    scope: scopeFlag,
    criterion: repeatedFlag("criterion", "One of the task's criteria, by id (default: all)"),
    mode: modeFlag,
    actor: textFlag("actor", "The subagent's id (default: the next one to start)"),
    ...common,
  },
  Effect.fnUntraced(function* ({ objective, scope, criterion, mode, actor, session: id, json }) {
    yield* notBlank("The objective", objective);
    const session = yield* useSession({ id, writes: true }, json);
    const child = yield* delegate(session, {
      objective,
      scope: yield* typedScope(scope, session.root),
      criteria: criterion,
      mode,
      actor,
    });
    const binds = actor === undefined ? "the next subagent that starts" : actor;
    yield* json
      ? printJson({ session: session.id, ...child })
      : printLines([
          `Delegated ${child.id}: ${child.objective}`,
          `It binds ${binds}. To close it, run: gravitas task handoff ${child.id}`,
        ]);
  }),
).pipe(Command.withDescription("Give a subagent a child contract within the task's scope, mode and criteria"));

const handoff = Command.make(
  "handoff",
  { child: optionalArgument("id", "The delegated task (default: the only open one)"), ...common },
  Effect.fnUntraced(function* ({ child: id, session: sessionId, json }) {
    const session = yield* useSession({ id: sessionId, writes: true }, json);
    const { child, unproven } = yield* handOff(session, id);
    const handedOff = unproven.length === 0;
    const lacking = someOf(unproven.map((criterion) => `${criterion.id} is ${criterion.status}`));
    const line = handedOff
      ? `${child.id} is handed off.`
      : `${child.id} lacks fresh evidence: ${lacking}. Run: gravitas prove`;
    yield* json ? printJson({ session: session.id, child: child.id, handedOff, unproven }) : printLines([line]);
    yield* exitWith(handedOff ? 0 : 1);
  }),
).pipe(Command.withDescription("Close a delegated task whose criteria have fresh evidence"));

export const command = Command.make("task").pipe(
  Command.withSubcommands([start, amend, pause, delegateCommand, handoff]),
);
