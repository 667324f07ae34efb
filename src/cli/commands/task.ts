import * as Effect from "effect/Effect";
import { InvalidInput } from "../../domain/problem.ts";
import { commandLine, someOf } from "../../domain/text.ts";
import { advice } from "../../policy/planning.ts";
import { scopeName } from "../../policy/scope.ts";
import { delegate, handOff } from "../../task/delegation.ts";
import { startTask } from "../../task/start.ts";
import { amendTask, pauseTask } from "../../task/tasks.ts";
import { handler } from "../handler.ts";
import { notBlank } from "../input.ts";
import { exitWith, printJson, printLines } from "../output.ts";
import { useSession } from "../session.ts";
import { taskRequest, typedAdditions, typedScope } from "../task-request.ts";

type Changed = Effect.Success<ReturnType<typeof amendTask>>;

const contractLines = (headline: string, { contract }: Changed): Array<string> => {
  const { objective, mode, scope, criteria, validators } = contract;
  const checks = validators.map(({ id, command }) => `${id} (${commandLine(command)})`);
  return [
    `${headline}: ${objective}`,
    `Mode: ${mode}. Scope: ${someOf(scope.map(scopeName), 20) || "none, so it may run commands but change no file"}.`,
    ...criteria.filter(({ statement }) => statement !== objective).map(({ id, statement }) => `${id}: ${statement}`),
    `Validators: ${someOf(checks, 10) || "none. Without one (see --check), a change ends unverified"}.`,
  ];
};

const adviceFor = ({ plan, profile }: Changed) => advice(plan, profile ?? "balanced");

export const start = handler("task start", function* (flags) {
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
    ...adviceFor(started),
    ...inherited,
    ...(session.how === "new" ? [`Its session is new: ${session.id}`] : []),
    "When the work is done, run: gravitas prove",
  ]);
});

export const amend = handler("task amend", function* (flags) {
  const { reason, drop, reloadConfig } = flags;
  yield* notBlank("--reason", reason);
  const lists = [flags.scope, flags.criterion, flags.check, flags.allowTestChange, flags.allowUntested, drop];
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
    allowUntested: yield* typedScope(flags.allowUntested, session.root),
  });
  // A waiver comes when the work is done, which is too late for advice on planning it.
  const addsWork = flags.mode !== undefined || flags.scope.length + flags.criterion.length > 0;
  yield* flags.json
    ? printJson({ session: session.id, ...amended })
    : printLines([...contractLines("Task amended", amended), ...(addsWork ? adviceFor(amended) : [])]);
});

export const pause = handler("task pause", function* ({ reason, session }) {
  yield* notBlank("--reason", reason);
  yield* pauseTask(yield* useSession({ id: session, writes: true }), reason);
  yield* printLines(["Paused until the person's next prompt. Tell them why, and that the work is not verified."]);
});

export const delegateCommand = handler(
  "task delegate",
  function* ({ objective, scope, criterion, mode, actor, session: id, json }) {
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
  },
);

export const handoff = handler("task handoff", function* ({ id, session: sessionId, json }) {
  const session = yield* useSession({ id: sessionId, writes: true }, json);
  const { child, unproven } = yield* handOff(session, id);
  const handedOff = unproven.length === 0;
  const lacking = someOf(unproven.map((criterion) => `${criterion.id} is ${criterion.status}`));
  const line = handedOff
    ? `${child.id} is handed off.`
    : `${child.id} lacks fresh evidence: ${lacking}. Run: gravitas prove`;
  yield* json ? printJson({ session: session.id, child: child.id, handedOff, unproven }) : printLines([line]);
  yield* exitWith(handedOff ? 0 : 1);
});
