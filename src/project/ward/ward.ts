import * as Effect from "effect/Effect";
import { InvalidInput } from "../../domain/problem.ts";
import type { PathRule, Ward } from "../../domain/team-policy.ts";
import { Environment } from "../../platform/environment.ts";
import { Files, realHome, realPath } from "../../platform/files.ts";
import { baseOf } from "../../analysis/ward/glob.ts";
import { absolutePattern, recordedGlobs } from "../../analysis/ward/paths.ts";
import { type ParsedWard, parseWard } from "../../analysis/ward/parser.ts";
import { isInside, type Places, recordedPath, withSlashes } from "../../domain/paths.ts";
import { wardPlaces } from "./places.ts";

/** The path of the WARD.md that applies. */
export const findWard = Effect.fnUntraced(function* (root: string) {
  const files = yield* Files;
  for (const path of wardPlaces(root, yield* Environment)) {
    if (yield* files.stat(path)) return path;
  }
  return undefined;
});

export const parseWardFile = Effect.fnUntraced(function* (path: string) {
  const text = yield* (yield* Files).readText(path);
  if (text === undefined) return yield* new InvalidInput({ message: `There is no ${path}.`, next: "Check the path." });
  return parseWard(text);
});

/**
 * Calls are judged by their real paths, so a rule also covers where its own folder really is. An allow rule does not
 * follow a link in the workspace, which the agent could have made.
 */
const anchored = Effect.fnUntraced(function* (rule: Omit<PathRule, "globs">, places: Places, list: "allow" | "deny") {
  const pattern = absolutePattern(rule.pattern, places);
  const base = baseOf(pattern, "ward");
  const patterns = [pattern];
  if (base !== "" && (list === "deny" || !isInside(places.root, base))) {
    // A rule may well name a folder that this user cannot enter.
    const real = yield* Effect.orElseSucceed(realPath(base), () => base);
    patterns.push(real + pattern.slice(base.length));
  }
  return { ...rule, globs: [...new Set(patterns.flatMap((each) => recordedGlobs(each, places)))] };
});

/** Makes a parsed WARD.md ready to enforce in a workspace. Fails on its first error. */
export const wardFor = Effect.fnUntraced(function* (root: string, path: string, { rules, findings }: ParsedWard) {
  const places = { root, home: yield* realHome };
  const file = recordedPath(withSlashes(path), places);
  const error = findings.find(({ severity }) => severity === "error");
  if (error)
    return yield* new InvalidInput({ message: `${file}:${error.line}: ${error.message}`, next: "Fix that line." });
  const filesystem = rules.filesystem && {
    ...rules.filesystem,
    allow: yield* Effect.forEach(rules.filesystem.allow, (rule) => anchored(rule, places, "allow")),
    deny: yield* Effect.forEach(rules.filesystem.deny, (rule) => anchored(rule, places, "deny")),
  };
  return { file, ...rules, filesystem } satisfies Ward;
});
