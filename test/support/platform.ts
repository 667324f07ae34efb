import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import { nodePlatform } from "../../src/platform/node.ts";
import { nodeProcesses, Processes } from "../../src/platform/processes.ts";

/** The real services, for source that a test calls directly. A test provides its own in place of any of them. */
const services = Context.add(nodePlatform(process.env), Processes, nodeProcesses);

export const runSync = Effect.runSyncWith(services);
export const runPromise = Effect.runPromiseWith(services);
export const runFork = Effect.runForkWith(services);
