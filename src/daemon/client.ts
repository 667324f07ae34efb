// Asks Gravitas about one hook from inside a host's own process. It runs on Node and on Bun, and uses no library.
import { execFile, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { installedRuntime, runtimeLayout, serviceFiles } from "./layout.ts";
import { decodeAnswer, encodeRequest, type HookRequest, PATIENCE_SECONDS } from "./protocol.ts";
import { HOOK_TIMEOUT_SECONDS, UNAVAILABLE } from "../domain/hook.ts";

/** macOS's limit. A longer path would be cut short without an error. */
const MOST_SOCKET_PATH_BYTES = 103;
const PROCESS_MILLISECONDS = HOOK_TIMEOUT_SECONDS * 1000;

/** The service's socket, if it can be used. */
const socketFor = ({ variables }: HookRequest): string | undefined => {
  if (process.platform === "win32" || variables.GRAVITAS_SERVICE === "off") return undefined;
  const layout = runtimeLayout(variables);
  const runtime = installedRuntime(layout);
  const path = runtime && join(layout.service(runtime), serviceFiles.socket);
  return path !== undefined && Buffer.byteLength(path) <= MOST_SOCKET_PATH_BYTES ? path : undefined;
};

/** The commands to try, in order: the installed runtime, which also starts the service, and a `gravitas` on PATH. */
const commandsFor = ({ host, event, variables }: HookRequest): ReadonlyArray<[string, Array<string>]> => {
  const layout = runtimeLayout(variables);
  const runtime = installedRuntime(layout);
  const onPath: [string, Array<string>] = ["gravitas", ["hook", host, event]];
  if (runtime === undefined) return [onPath];
  if (process.platform !== "win32") return [["/bin/sh", [layout.launcher, host, event]], onPath];
  return [[existsSync(runtime.node) ? runtime.node : "node", [layout.cli(runtime), "hook", host, event]], onPath];
};

const processOptions = ({ variables }: HookRequest) =>
  ({ env: variables, timeout: PROCESS_MILLISECONDS, killSignal: "SIGKILL", windowsHide: true }) as const;

/** `undefined` says that no service answered. */
const askService = (path: string, request: HookRequest) =>
  new Promise<string | undefined>((resolve) => {
    const caller = String(process.pid);
    let received = "";
    const socket = connect(path, () => socket.write(encodeRequest({ ...request, caller })));
    const finish = () => {
      clearTimeout(patience);
      socket.destroy();
      resolve(decodeAnswer(caller, received));
    };
    const patience = setTimeout(finish, PATIENCE_SECONDS * 1000);
    socket.on("error", finish).on("close", finish);
    socket.on("data", (chunk) => {
      received += chunk.toString();
      if (decodeAnswer(caller, received) === undefined) patience.refresh();
      else finish();
    });
  });

/** `undefined` says that the program is missing, crashed or hung. */
const askProgram = (program: string, args: ReadonlyArray<string>, request: HookRequest) =>
  new Promise<string | undefined>((resolve) => {
    const child = execFile(program, args, processOptions(request), (error, stdout) =>
      resolve(error === null ? stdout : undefined),
    );
    child.stdin?.on("error", () => {}).end(request.payload);
  });

/** Gives what `gravitas hook HOST EVENT` would print. Where Gravitas cannot run, the error says what to do. */
export const askGravitas = async (request: HookRequest): Promise<string> => {
  const socket = socketFor(request);
  let stdout = socket === undefined ? undefined : await askService(socket, request);
  if (stdout !== undefined) return stdout;
  for (const [program, args] of commandsFor(request)) {
    stdout = await askProgram(program, args, request);
    if (stdout !== undefined) return stdout;
  }
  throw new Error(UNAVAILABLE);
};

/** The same, holding the caller's event loop until the answer is there. It costs a process. */
export const askGravitasBlocking = (request: HookRequest): string => {
  for (const [program, args] of commandsFor(request)) {
    const options = { ...processOptions(request), input: request.payload, encoding: "utf8" } as const;
    const { status, stdout } = spawnSync(program, args, options);
    if (status === 0) return stdout;
  }
  throw new Error(UNAVAILABLE);
};
