import * as Effect from "effect/Effect";
import { serviceForTrial, servicePid } from "../../daemon/control.ts";
import { installedRuntime, runtimeLayout } from "../../daemon/layout.ts";
import { CONFIG_PATH } from "../../domain/config.ts";
import { fail, ok, warn } from "../../domain/doctor-finding.ts";
import { lockLedger } from "../../ledger/append.ts";
import { listSessions } from "../../ledger/layout.ts";
import { Environment } from "../../platform/environment.ts";
import { Files, orIfUnreadable } from "../../platform/files.ts";
import { scratchFolder } from "../../platform/scratch.ts";
import { openSession } from "../driver.ts";
import type { InstallTarget } from "../targets.ts";

const SESSION = "doctor";

/**
 * Fires the installed hook about a throwaway workspace, so the project's ledgers stay as they are. It gives what went
 * wrong, if anything.
 */
const fire = Effect.fnUntraced(function* (target: InstallTarget, service: "on" | "off") {
  const scratch = yield* scratchFolder("doctor");
  const root = `${scratch}/workspace`;
  const files = yield* Files;
  yield* files.write(`${root}/.git/HEAD`, "ref: refs/heads/main\n");
  yield* files.write(`${root}/note.txt`, "A file to read.\n");

  // The service holds the lock while it finishes an append after its answer, and would bring the folder back.
  const settled = Effect.flatMap(lockLedger({ root, id: SESSION }), (lock) => lock.release);
  yield* Effect.addFinalizer(() => Effect.ignore(settled));

  const variables = {
    ...(yield* Environment),
    XDG_STATE_HOME: `${scratch}/state`,
    GRAVITAS_SERVICE: service === "off" ? "off" : undefined,
  };
  const conversation = { session: SESSION, root, hostFolder: `${scratch}/host` };
  const session = yield* Effect.provideService(openSession(target, conversation), Environment, variables);
  const read = yield* session.act({ type: "read", path: "note.txt" });
  if (read.refusal !== undefined) return `It refused a read: ${read.refusal}`;
  const write = yield* session.act({ type: "write", path: CONFIG_PATH, content: "{}\n" });
  if (write.refusal === undefined) return "It let a write through to Gravitas's own config.";
  return (yield* listSessions(root)).length > 0 ? undefined : "It recorded nothing.";
}, Effect.scoped);

const PASSED = "The installed hook allowed a read, and denied a write to a protected file";

const SERVICE_FIX =
  "Run `gravitas init`. If that does not help, set GRAVITAS_SERVICE=off for the host, and report it as a bug.";

const tryWithService = Effect.fnUntraced(function* (target: InstallTarget, name: string) {
  const layout = runtimeLayout(yield* Environment);
  const runtime = installedRuntime(layout);
  const pid = runtime && (yield* serviceForTrial(layout, runtime).pipe(orIfUnreadable(undefined)));
  if (runtime === undefined || pid === undefined) {
    const detail = `${PASSED}. The service did not start, so hooks are slow and were not tried with it.`;
    return warn(name, detail, "Run `gravitas service start` to see why.");
  }
  const fault = yield* Effect.catch(fire(target, "on"), ({ message }) => Effect.succeed(message));
  if (fault !== undefined) return fail(name, `It fails while the service is running. ${fault}`, SERVICE_FIX);
  // A hook that waits in vain ends the service.
  return (yield* servicePid(layout, runtime)) === pid
    ? ok(name, `${PASSED}, with and without the service.`)
    : warn(name, `${PASSED}, but only after it gave up on the service.`, SERVICE_FIX);
}, Effect.scoped);

/** The launcher takes another path while the service runs, so both are tried. Windows has no service. */
export const tryHook = Effect.fnUntraced(function* (target: InstallTarget, name: string, fix: string) {
  const fault = yield* fire(target, "off");
  if (fault !== undefined) return fail(name, fault, fix);
  return process.platform === "win32" ? ok(name, `${PASSED}.`) : yield* tryWithService(target, name);
});
