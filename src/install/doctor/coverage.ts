import * as Effect from "effect/Effect";
import { loadConfig } from "../../project/config.ts";
import { discoverChecks } from "../../discovery/discover.ts";
import { ADD_CHECKS, describeMissing, missingSuites } from "../../discovery/missing.ts";
import { warn } from "./finding.ts";

/** Warns when the config proves less than the project's own test command. */
export const checkCoverage = Effect.fnUntraced(function* (root: string) {
  // `checkProject` reports a broken config.
  const validators = (yield* Effect.orElseSucceed(loadConfig(root), () => undefined))?.validators;
  const missing = validators ? missingSuites(yield* discoverChecks(root), validators) : [];
  return missing.length > 0 ? [warn("own tests", describeMissing(missing), ADD_CHECKS)] : [];
});
