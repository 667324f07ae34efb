import * as Effect from "effect/Effect";
import { unwritableAnchors } from "../../ledger/anchor.ts";
import type { Build } from "../../platform/bundle.ts";
import { Environment } from "../../platform/environment.ts";
import { realHome } from "../../platform/files.ts";
import { loadConfig } from "../../project/config.ts";
import { inspectRuntime } from "../runtime.ts";
import { findProgram } from "../targets.ts";
import { fail, ok, orFinding, warn } from "./finding.ts";
import { checkHosts } from "./hosts.ts";
import { checkCoverage, checkProject } from "./project.ts";

const checkAnchors = Effect.fnUntraced(function* (root: string) {
  const problem = yield* unwritableAnchors(root);
  return problem ? [fail("state folder", problem.message, problem.next)] : [];
});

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
    case "newer-damaged":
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

const checkGit = Effect.fnUntraced(function* (root: string) {
  const git = yield* findProgram("git", root, yield* Environment);
  return git === undefined ? [fail("git", "It is not on PATH.", "Install git.")] : [];
});

/** Every finding about one workspace and its user. It changes neither. */
export const examine = Effect.fnUntraced(function* (root: string) {
  const isProject = root !== (yield* realHome);
  // `checkProject` reports a broken config.
  const profile = (yield* Effect.orElseSucceed(loadConfig(root), () => undefined))?.profile;
  return [
    ...(yield* checkGit(root)),
    ...(yield* orFinding("runtime", checkRuntime)),
    ...(yield* checkAnchors(root)),
    ...(yield* orFinding("hooks", checkHosts({ root, profile }, isProject))),
    ...(isProject ? yield* orFinding("config", checkProject(root)) : []),
    ...(isProject ? yield* orFinding("own tests", checkCoverage(root)) : []),
  ];
});
