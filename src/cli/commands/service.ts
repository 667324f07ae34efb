import * as Effect from "effect/Effect";
import { Refusal } from "../../domain/problem.ts";
import { Environment } from "../../platform/environment.ts";
import { servicePid, startAndWait, stopServices } from "../../daemon/control.ts";
import { installedRuntime, runtimeLayout } from "../../daemon/layout.ts";
import { handler } from "../handler.ts";
import { exitWith, printJson, printLines } from "../output.ts";

const installation = Effect.map(Effect.service(Environment), (variables) => {
  const layout = runtimeLayout(variables);
  return { layout, runtime: installedRuntime(layout), isOff: variables.GRAVITAS_SERVICE === "off" };
});

const showStatus = function* ({ json }: { readonly json: boolean }) {
  const { layout, runtime, isOff } = yield* installation;
  const pid = runtime && (yield* servicePid(layout, runtime));
  yield* exitWith(pid === undefined ? 1 : 0);
  if (json) return yield* printJson({ running: pid !== undefined, pid, version: runtime?.version, off: isOff });
  if (runtime === undefined) return yield* printLines(["Not running: no hooks are installed. Run `gravitas init`."]);
  const state = pid === undefined ? "Not running." : `Running: Gravitas ${runtime.version}, pid ${pid}.`;
  if (isOff) return yield* printLines([state, "GRAVITAS_SERVICE is off here, so hooks do without it."]);
  yield* printLines(pid === undefined ? [`${state} The next hook starts it.`] : [state]);
};

export const status = handler("service status", showStatus);

export const start = handler("service start", function* (flags) {
  const { layout, runtime } = yield* installation;
  if (runtime === undefined) {
    return yield* new Refusal({ message: "No hooks are installed.", next: "Run `gravitas init`." });
  }
  yield* startAndWait(layout, runtime);
  yield* showStatus(flags);
});

export const stop = handler("service stop", function* ({ json }) {
  const stopped = yield* stopServices((yield* installation).layout);
  if (json) return yield* printJson({ stopped });
  yield* printLines([stopped.length === 0 ? "The service was not running." : `Stopped pid ${stopped.join(", ")}.`]);
});
