import * as Effect from "effect/Effect";
import * as Result from "effect/Result";
import { fail, ok, orFinding, warn } from "../../domain/doctor-finding.ts";
import { unwritableAnchors } from "../../ledger/anchor.ts";
import type { Build } from "../../platform/bundle.ts";
import { Environment } from "../../platform/environment.ts";
import { realHome } from "../../platform/files.ts";
import { loadConfig } from "../../project/config.ts";
import { inspectRuntime } from "../runtime.ts";
import { findProgram } from "../targets.ts";
import { checkHosts } from "./hosts.ts";
import { checkProject, type RunCheck } from "./project.ts";

const named = (build: Build | undefined) => `${build?.version} (${build?.build})`;

const checkRuntime = Effect.map(inspectRuntime, ({ state, installed, cli, folder }) => {
  const fix = "Run `gravitas init --runtime-only`.";
  switch (state) {
    case "current":
      return [ok("runtime", `${named(cli)} in ${folder}`)];
    case "missing":
      return [fail("runtime", `It is missing from ${folder}, so installed hooks deny every call.`, fix)];
    case "newer": {
      const detail = `Hooks run ${named(installed)}, which is newer than this command, ${named(cli)}.`;
      return [warn("runtime", detail, "Upgrade this command, or use the newer one.")];
    }
    case "damaged":
      return [fail("runtime", `Some of its files in ${folder} are missing or changed.`, fix)];
    case "node-moved":
      return [warn("runtime", `Its Node, ${installed?.node}, is gone. Hooks fall back on the one on PATH.`, fix)];
    case "other-build": {
      const detail = `It is outdated: hooks run ${named(installed)}, and this command is ${named(cli)}.`;
      return [fail("runtime", detail, "Run `gravitas init`.")];
    }
  }
});

/** Every finding about one workspace and its user. It changes neither, and runs the checks only if given `run`. */
export const examine = Effect.fnUntraced(function* (root: string, run?: RunCheck) {
  const isProject = root !== (yield* realHome);
  const config = yield* Effect.result(loadConfig(root));
  const profile = Result.getOrUndefined(config)?.profile;
  const git = yield* findProgram("git", root, yield* Environment);
  const unwritable = yield* unwritableAnchors(root);
  const inProject = Effect.flatMap(Effect.fromResult(config), (loaded) => checkProject(root, loaded, run));
  return [
    ...(git === undefined ? [fail("git", "It is not on PATH.", "Install git.")] : []),
    ...(yield* orFinding("runtime", checkRuntime)),
    ...(unwritable ? [fail("state folder", unwritable.message, unwritable.next)] : []),
    ...(yield* orFinding("hooks", checkHosts({ root, profile }, isProject))),
    ...(isProject ? yield* orFinding("config", inProject) : []),
  ];
});
