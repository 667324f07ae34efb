// Plays a host: it fires the hook commands that are really installed, and carries out the calls that they let through.
import * as Effect from "effect/Effect";
import { resolve } from "node:path";
import type { Reply } from "../domain/hook.ts";
import { ExternalError, InvalidInput, messageOf, type Problem } from "../domain/problem.ts";
import { HOOK_TIMEOUT_SECONDS } from "../domain/hook.ts";
import type { InstalledHook } from "../hosts/installer.ts";
import { type AgentAction, type Conversation, type ScriptStep, stage } from "../hosts/script.ts";
import { Environment, type Variables } from "../platform/environment.ts";
import { Files, textAt } from "../platform/files.ts";
import type { Platform } from "../platform/node.ts";
import { exitCodeOf, Processes } from "../platform/processes.ts";
import type { InstallTarget } from "./targets.ts";

export const runInShell = Effect.fnUntraced(function* (
  { command, cwd, shell }: InstalledHook,
  env: Variables,
  input = "",
) {
  const launch = {
    command: [command],
    shell: shell ?? true,
    cwd,
    env,
    input,
    timeoutSeconds: HOOK_TIMEOUT_SECONDS,
  } as const;
  const ran = yield* (yield* Processes).capture(launch);
  return { ...ran, exitCode: exitCodeOf(ran) };
});

/** What came of a call. One that the hooks deny or ask about is not made, since nobody is there to agree. */
interface CallOutcome {
  readonly refusal?: string;
  readonly exitCode?: number;
  readonly output?: string;
}

type CallOutcomeEffect = Effect.fn.Return<CallOutcome, Problem, Platform | Processes>;

const brokenHook = (event: string, cause: string) =>
  new ExternalError({ message: `The ${event} hook ${cause}`, next: "Run `gravitas init` again." });

/** One conversation with a scripted agent, in the caller's `Environment`. Where no hook is installed, none fires. */
export const openSession = Effect.fnUntraced(function* (target: InstallTarget, opening: Omit<Conversation, "prompt">) {
  const { adapter, installer, script, site } = target;
  const { root, session } = opening;
  const files = yield* Files;
  const variables = { ...(yield* Environment), CLAUDE_PROJECT_DIR: root, [adapter.sessionVariable]: session };
  let prompt = "";
  let calls = 0;

  /** The first answer that is not silence. */
  const fire = Effect.fnUntraced(function* (step: ScriptStep) {
    const delivery = script.delivery({ ...opening, prompt }, step);
    const { event, payload } = delivery;
    yield* stage(delivery);
    const replies: Array<Reply> = [];
    for (const hook of yield* installer.installedHooks(site, event)) {
      const { exitCode, stdout, stderr } = yield* runInShell(hook, variables, JSON.stringify(payload));
      if (exitCode !== 0) return yield* brokenHook(event, `exited with ${exitCode}: ${stderr.trim()}`);
      const invalid = (cause: unknown) =>
        brokenHook(event, `gave an answer that its host rejects: ${messageOf(cause)}`);
      replies.push(yield* Effect.try({ try: () => script.replyIn(event, stdout), catch: invalid }));
    }
    return replies.find((reply) => reply.type !== "silent");
  });

  const perform = Effect.fnUntraced(function* (action: AgentAction): CallOutcomeEffect {
    if (action.type === "shell") {
      const { exitCode, stdout, stderr } = yield* runInShell({ command: action.command, cwd: root }, variables);
      return { exitCode, output: stdout + stderr };
    }
    const path = resolve(root, action.path);
    const text = yield* textAt(path);
    if (action.type === "read") return { output: text };
    if (action.type === "edit" && !text.includes(action.old)) {
      return yield* new InvalidInput({ message: `${action.path} lacks the text to replace.`, next: "Fix the script." });
    }
    yield* files.write(path, action.type === "write" ? action.content : text.replace(action.old, () => action.new));
    return {};
  });

  const act = Effect.fnUntraced(function* (action: AgentAction): CallOutcomeEffect {
    const call = (calls += 1);
    const reply = yield* fire({ type: "before", call, action });
    if (reply?.type === "deny" || reply?.type === "ask") return { refusal: reply.text };
    const outcome = yield* perform(action);
    yield* fire({ type: "after", call, action, exitCode: outcome.exitCode });
    return outcome;
  });

  return {
    /** The person speaks. It gives what the hooks tell the model, if anything. */
    prompt: Effect.fnUntraced(function* (text: string) {
      const isFirst = prompt === "";
      prompt = text;
      const atStart = isFirst ? yield* fire({ type: "start" }) : undefined;
      return ((yield* fire({ type: "prompt" })) ?? atStart)?.text;
    }),
    act,
    /** The agent says that it is done. It is sent back, or may stop with a notice for the person or none. */
    stop: Effect.suspend(() => fire({ type: "stop" })),
  };
});

export type ScriptedSession = Effect.Success<ReturnType<typeof openSession>>;
