// Takes the bundle's place in the transport tests. Its answer says who gave it and what arrived.
import * as Effect from "effect/Effect";
import { appendFileSync, readFileSync } from "node:fs";
import { sha256 } from "../../src/domain/digest.ts";
import { inPlaceOfService } from "../../src/daemon/control.ts";
import type { HookHandler } from "../../src/daemon/requests.ts";
import { installedRuntime, runtimeLayout } from "../../src/daemon/layout.ts";
import type { HookRequest } from "../../src/daemon/protocol.ts";
import { serve } from "../../src/daemon/server.ts";
import { runFork, runPromise } from "../support/platform.ts";

const [command, host, event, flag] = process.argv.slice(2);
const layout = runtimeLayout(process.env);
const runtime = installedRuntime(layout);

const echo = (by: string, request: HookRequest) =>
  Effect.gen(function* () {
    const { event, payload, variables } = request;
    appendFileSync(`${variables.HOME}/handled`, `${by} ${event}\n`);
    if (event === "Slow" && by === "service") yield* Effect.sleep(Number(payload));
    if (event === "Declined" && by === "service") return undefined;
    if (event === "Say") return JSON.parse(payload);
    return JSON.stringify({ by, host: request.host, event, digest: sha256(payload), temp: variables.TMPDIR });
  });

const answerOne = Effect.gen(function* () {
  process.stdout.write(yield* echo("node", { host, event, payload: readFileSync(0, "utf8"), variables: process.env }));
  if (event === "Crash") process.exit(1);
});

if (command === "--serve") {
  const handle: HookHandler = (request, reply) => Effect.map(echo("service", request), reply);
  const served = serve({ layout, build: runtime, handle, idleSeconds: Number(process.env.IDLE_SECONDS ?? 600) });
  runPromise(served)
    .catch((error) => console.error(error.message))
    .finally(() => process.exit());
} else {
  runFork(flag === "--start-service" ? inPlaceOfService(layout, answerOne) : answerOne);
}
