import * as Effect from "effect/Effect";
import * as fs from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { ExternalError, Refusal } from "../domain/problem.ts";
import { commandLine } from "../domain/text.ts";
import type { Build } from "../platform/bundle.ts";
import { Environment } from "../platform/environment.ts";
import { attempt, Files, statOf, textAt } from "../platform/files.ts";
import { hasReader } from "./fifo.ts";
import { installedRuntime, type Runtime, type RuntimeLayout, serviceFiles } from "./layout.ts";

/** Exists while a service is starting, and for a while after one could not. */
export const startMarker = (link: string) => `${link}.starting`;

const START_MILLISECONDS = 10_000;

const hasHadTimeToStart = (path: string) =>
  Math.abs(Date.now() - (statOf(path)?.mtimeMs ?? Date.now())) > START_MILLISECONDS;

/** The folder of every service, of any build, that is running or was killed. */
export const instanceFolders = ({ services }: RuntimeLayout): ReadonlyArray<string> => {
  const entries = fs.existsSync(services) ? fs.readdirSync(services, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map((entry) => join(services, entry.name));
};

const isAlive = (folder: string) => hasReader(join(folder, serviceFiles.alive));

/** Whether a folder's service has died. One that is still starting is not alive yet either, so it is given its time. */
export const isAbandoned = (folder: string): boolean => {
  const hadStarted = [serviceFiles.owner, serviceFiles.silent].some((file) => fs.existsSync(join(folder, file)));
  return (hadStarted || hasHadTimeToStart(folder)) && !isAlive(folder);
};

/** The pid of the service in this folder, if it has this file, is alive, and is not in another container. */
const pidIn = Effect.fnUntraced(function* (folder: string, file: string = serviceFiles.owner) {
  const owner = yield* textAt(join(folder, file));
  const [, pid, machine] = /^([1-9]\d*) (.*)\n$/.exec(owner) ?? [];
  return machine === hostname() && isAlive(folder) ? Number(pid) : undefined;
});

/** The pid of the service that answers for this build. */
export const servicePid = (layout: RuntimeLayout, build: Build) => pidIn(layout.service(build));

const send = (pid: number, signal: string) => Effect.ignore(Effect.try(() => process.kill(pid, signal)));

/** A suspended service may be halfway through an append, which it must not finish after others have gone on. */
const killSilentServices = Effect.fnUntraced(function* (layout: RuntimeLayout) {
  for (const folder of yield* attempt("list", layout.services, () => instanceFolders(layout))) {
    const pid = yield* pidIn(folder, serviceFiles.silent);
    if (pid !== undefined) yield* send(pid, "SIGKILL");
  }
});

/** Of many hooks that find no service, one gets the turn to start it. A start that fails is not tried at every hook. */
const takeTurn = (layout: RuntimeLayout, marker: string) =>
  attempt("write", marker, () => {
    if (!fs.existsSync(layout.services)) fs.mkdirSync(layout.services, { mode: 0o700 });
    if (hasHadTimeToStart(marker)) fs.rmSync(marker, { force: true });
    fs.writeFileSync(marker, "", { flag: "wx" });
  });

/** The service outlives its starter, so it inherits none of that one's secrets. Each request brings its variables. */
const spawnService = Effect.fnUntraced(function* (layout: RuntimeLayout, runtime: Runtime, { detached = false } = {}) {
  const { HOME, PATH, XDG_DATA_HOME } = yield* Environment;
  const options = { env: { HOME, PATH, XDG_DATA_HOME }, cwd: "/", detached, stdio: "ignore" } as const;
  const { spawn } = yield* Effect.promise(() => import("node:child_process"));
  return spawn(runtime.node, [layout.cli(runtime), "--serve"], options).on("error", () => {});
});

/** Starts the service unless it is running or starting, and does not wait for it. Windows has none. */
const startService = Effect.fnUntraced(function* (layout: RuntimeLayout, runtime: Runtime) {
  if (process.platform === "win32" || (yield* servicePid(layout, runtime)) !== undefined) return;
  if (yield* Effect.isFailure(takeTurn(layout, startMarker(layout.service(runtime))))) return;
  (yield* spawnService(layout, runtime, { detached: true })).unref();
});

/** Runs a hook that the service did not answer. A failure to end or start a service does not fail the hook. */
export const inPlaceOfService = Effect.fnUntraced(function* <E, R>(
  layout: RuntimeLayout,
  hook: Effect.Effect<void, E, R>,
) {
  yield* Effect.exit(killSilentServices(layout));
  yield* hook;
  const runtime = installedRuntime(layout);
  if (runtime !== undefined) yield* Effect.exit(startService(layout, runtime));
});

const POLL_MILLISECONDS = 20;

/** Whether the condition came true in time. */
const comesTrue = Effect.fnUntraced(function* <E, R>(condition: Effect.Effect<boolean, E, R>, milliseconds: number) {
  for (let waited = 0; waited < milliseconds; waited += POLL_MILLISECONDS) {
    if (yield* condition) return true;
    yield* Effect.sleep(POLL_MILLISECONDS);
  }
  return false;
});

export const startAndWait = Effect.fnUntraced(function* (layout: RuntimeLayout, runtime: Runtime) {
  if (process.platform === "win32") {
    return yield* new Refusal({ message: "Windows has no resident service.", next: "Hooks work without it." });
  }
  const isRunning = Effect.map(servicePid(layout, runtime), (pid) => pid !== undefined);
  // A hook may have taken the turn and been killed before it used it. That turn runs out halfway through this wait.
  if (yield* comesTrue(Effect.andThen(startService(layout, runtime), isRunning), 2 * START_MILLISECONDS)) return;
  const inForeground = commandLine([runtime.node, layout.cli(runtime), "--serve"]);
  const next = `Hooks work without it. To see the cause, run: ${inForeground}`;
  return yield* new ExternalError({ message: "The service did not start.", next });
});

/** SIGTERM lets a service finish what it is answering. One that is suspended or hung needs SIGKILL. */
const STOP_SIGNALS = ["SIGTERM", "SIGKILL"];

const stopIn = Effect.fnUntraced(function* (folder: string) {
  const pid = yield* pidIn(folder);
  if (pid === undefined) return undefined;
  const hasEnded = Effect.sync(() => !isAlive(folder));
  for (const signal of STOP_SIGNALS) {
    yield* send(pid, signal);
    if (yield* comesTrue(hasEnded, 2000)) break;
  }
  return pid;
});

/** Stops the services of every build, and gives their pids. One that was already retired ends by itself. */
export const stopServices = Effect.fnUntraced(function* (layout: RuntimeLayout) {
  const folders = yield* attempt("list", layout.services, () => instanceFolders(layout));
  const pids = yield* Effect.forEach(folders, stopIn, { concurrency: "unbounded" });
  yield* (yield* Files).remove(layout.services);
  return pids.filter((pid) => pid !== undefined);
});

/** Gives the pid of a running service, or `undefined` if none can start. One that it starts ends with the scope. */
export const serviceForTrial = Effect.fnUntraced(function* (layout: RuntimeLayout, runtime: Runtime) {
  const running = yield* servicePid(layout, runtime);
  if (running !== undefined) return running;

  yield* attempt("make", layout.services, () => fs.mkdirSync(layout.services, { recursive: true, mode: 0o700 }));
  const child = yield* Effect.acquireRelease(spawnService(layout, runtime), (own) =>
    Effect.map(Effect.ignore(stopServices(layout)), () => own.kill("SIGKILL")),
  );
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
  const isSettled = Effect.map(servicePid(layout, runtime), (pid) => pid !== undefined || hasEnded());
  yield* comesTrue(isSettled, START_MILLISECONDS);
  const pid = yield* servicePid(layout, runtime);

  // A hook that gives up on this service starts another, which has to be up before it can be stopped.
  const noneIsStarting = Effect.sync(() => !fs.existsSync(startMarker(layout.service(runtime))));
  if (pid !== undefined) yield* Effect.addFinalizer(() => comesTrue(noneIsStarting, START_MILLISECONDS));
  return pid;
});
