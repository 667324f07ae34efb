import * as Effect from "effect/Effect";
import { Refusal } from "../../domain/problem.ts";
import { exemptMarkdown } from "../../managed-files/in-style.ts";
import { readStyle } from "../../managed-files/style.ts";
import { Environment } from "../../platform/environment.ts";
import { Files } from "../../platform/files.ts";
import { loadConfig, settingsOf } from "../config.ts";
import { loadTeamPolicy } from "./load.ts";
import { enforcesRails, wardPlaces } from "./places.ts";
import { findWard, parseWardFile } from "./read.ts";
import STARTER from "./starter.md?raw";

/** The policy that a hook in this workspace and environment would enforce. */
export const currentPolicy = Effect.fnUntraced(function* (root: string) {
  return (yield* loadTeamPolicy(root, settingsOf(yield* loadConfig(root))))?.policy;
});

export const describePolicy = Effect.fnUntraced(function* (root: string) {
  const variables = yield* Environment;
  const [file, policy] = [yield* findWard(root), yield* currentPolicy(root)];
  // A file that cannot even be read is `broken`, and has no sections to show.
  const parsed = file
    ? yield* Effect.catchTag(parseWardFile(file), ["FileError", "InvalidInput"], () => Effect.undefined)
    : undefined;
  return {
    file,
    tried: wardPlaces(root, variables),
    name: parsed?.name,
    agent: parsed?.agent,
    version: parsed?.version,
    sections: parsed?.sections ?? [],
    unseenLimits: parsed?.unseenLimits ?? [],
    findings: parsed?.findings ?? [],
    enforcesRails: enforcesRails(variables),
    rails: policy?.rails,
    broken: policy?.broken,
  };
});

/** Writes a starter WARD.md, unless that would replace or hide the one that applies. Then it gives that one's path. */
export const writeStarter = Effect.fnUntraced(function* (root: string) {
  const existing = yield* findWard(root);
  if (existing !== undefined) return existing;
  const style = yield* readStyle(root);
  yield* (yield* Files).write(`${root}/WARD.md`, exemptMarkdown(STARTER, style).replaceAll("\n", style.lineEnd));
  return undefined;
});

export const requireWard = Effect.fnUntraced(function* (root: string) {
  const missing = new Refusal({ message: "There is no WARD.md.", next: "Write one with: gravitas ward init" });
  return (yield* findWard(root)) ?? (yield* missing);
});
