// Runs `gravitas prove` for the agent, from its Stop hook. It only gathers evidence: the gate judges afterwards, so a
// run that fails or is cut short leaves the agent to be sent back as usual.
import * as Effect from "effect/Effect";
import { join } from "node:path";
import type { Call } from "../domain/call.ts";
import { digested } from "../domain/digest.ts";
import { HOOK_TIMEOUT_SECONDS } from "../domain/hook.ts";
import { besideAnchor } from "../ledger/anchor.ts";
import { bundleFolder, CLI_FILE } from "../platform/bundle.ts";
import { Environment } from "../platform/environment.ts";
import { exists, Files } from "../platform/files.ts";
import { nodeProcesses, Processes } from "../platform/processes.ts";
import { after } from "./after.ts";
import { before } from "./before.ts";
import { createEmpty } from "./reminders.ts";
import { openSession, type SessionHook } from "./session-hook.ts";

/** A host lets the turn end when its hook times out, so this leaves room for a slow start and for the answer. */
const MOST_SECONDS = HOOK_TIMEOUT_SECONDS - 20;
const POLL_MILLISECONDS = 100;

/** The second judgement is taken to last as long as all that the hook has done so far. */
const secondsLeft = Effect.fnUntraced(function* ({ receivedAt }: SessionHook) {
  const spent = (performance.now() - receivedAt) / 1000;
  const chosen = Number((yield* Environment).GRAVITAS_STOP_SECONDS);
  return Math.min(MOST_SECONDS - 2 * spent, chosen > 0 ? chosen : Infinity);
});

/** A hook that is registered twice gives both copies of one Stop the same id. */
const callFor = ({ session, payload, state: { stops } }: SessionHook): Call => {
  const { sha256 } = digested(JSON.stringify([payload.sha256, stops.promptDigest, stops.last?.seq]));
  const id = `stop-${sha256.slice(0, 16)}`;
  return { id, tool: "prove-at-stop", kind: "shell", command: "gravitas prove", cwd: session.root, identity: { id } };
};

/** A process of its own keeps the code of `prove` out of the hook's bundle, and can be ended at any moment. */
const runProve = Effect.fnUntraced(function* ({ session }: SessionHook, timeoutSeconds: number) {
  const command = [process.execPath, join(bundleFolder, CLI_FILE), "prove", `--session=${session.id}`];
  const env = { ...(yield* Environment), PWD: session.root };
  return yield* (yield* Processes).execute({ command, cwd: session.root, env, timeoutSeconds });
});

/**
 * The run is recorded as a call. So the rules apply to it, and what the checks do to files is not taken for the
 * person's doing. Gives false if it did not reach its end.
 */
const proveAsCall = Effect.fnUntraced(function* (inSession: SessionHook, call: Call, seconds: number) {
  const reply = yield* before(inSession, call);
  if (reply.type === "deny" || reply.type === "ask") return true;
  const { exitCode } = yield* runProve(inSession, seconds);
  const outcome = exitCode === null ? "cancelled" : "ok";
  yield* after(yield* openSession(inSession, inSession.session), { type: "after", call, outcome });
  return exitCode !== null;
});

const untilRemoved = Effect.fnUntraced(function* (path: string) {
  while (yield* exists(path)) yield* Effect.sleep(POLL_MILLISECONDS);
});

const proveOnce = Effect.fnUntraced(function* (inSession: SessionHook) {
  const call = callFor(inSession);
  const marks = yield* besideAnchor(inSession.session, "stops");
  // Checks that ran out of time once would hold up each later Stop of the session for nothing.
  const outlasted = `${marks}-outlasted`;
  const seconds = yield* secondsLeft(inSession);
  if (seconds <= 0 || (yield* exists(outlasted))) return;

  const claim = `${marks}-${call.id}`;
  const isTaken = yield* Effect.isFailure(createEmpty(claim));
  if (isTaken) return void (yield* Effect.timeoutOption(untilRemoved(claim), seconds * 1000));

  const release = Effect.ignore((yield* Files).remove(claim));
  const hasEnded = yield* Effect.ensuring(proveAsCall(inSession, call, seconds), release);
  if (!hasEnded) yield* createEmpty(outlasted);
});

/** Call it outside the ledger's lock. It gives the session as it stands afterwards, to be judged again. */
export const proveAtStop = (inSession: SessionHook) =>
  proveOnce(inSession).pipe(
    Effect.provideService(Processes, nodeProcesses),
    Effect.ignore,
    Effect.andThen(openSession(inSession, inSession.session)),
    // What was read before the run has no pass in it, so judging on that lets nothing through.
    Effect.orElseSucceed(() => inSession),
  );
