import * as Effect from "effect/Effect";
import * as Predicate from "effect/Predicate";
import * as Record from "effect/Record";
import * as Schema from "effect/Schema";
import { parse } from "jsonc-parser";
import { isDeepStrictEqual } from "node:util";
import type { Profile } from "../../domain/config.ts";
import { decodeFile } from "../../platform/json.ts";
import { type JsonObject, rewriteJson } from "../../managed-files/json-file.ts";
import type { ManagedFile } from "../../managed-files/managed-file.ts";

type Patterns = ReadonlyArray<string>;

// These rules still hold when OpenCode skips its plugins. Every one is a denial: the last matching
// rule wins, so an `ask` could override a `deny` in a config that we cannot see, and `opencode run` rejects every ask.
const ECO = ["git push --force *", "git push * --force *", "git push -f *", "git push * -f *"];
const BALANCED = [...ECO, "git push --mirror *", "npm publish"];
const TEAM = [...BALANCED, "git push * --delete *", "gh pr merge *"];
const DEEP = [...TEAM, "git push *", "git reset --hard *", "git clean *", "sudo *", "curl *", "wget *"];

const DENIED: Readonly<Record<Profile, Patterns>> = { eco: ECO, balanced: BALANCED, team: TEAM, deep: DEEP };

/**
 * OpenCode matches permission names as wildcards, so this key applies to `bash` without being it. Rules under `bash`
 * itself would replace a plain `"bash": "ask"` in the user's global config.
 */
const OUR_KEY = "bash*";

const Rules = Schema.Record(Schema.String, Schema.String);
const Permission = Schema.Union([Schema.String, Schema.Record(Schema.String, Schema.Union([Schema.String, Rules]))]);
const OpenCodeConfig = Schema.Struct({ permission: Schema.optional(Permission) });

/** A bare action is short for that action on every pattern. */
const spelledOut = <A>(value: string | Readonly<Record<string, A>> | undefined): Record<string, A | string> =>
  Predicate.isString(value) ? { "*": value } : { ...value };

/** Only a profile's whole set counts as ours, so that a rule of the person's is never taken for one. */
const profileIn = (rules: JsonObject) =>
  [DEEP, TEAM, BALANCED, ECO].find((patterns) => patterns.every((pattern) => pattern in rules));

/** `choose` gets the patterns of the profile that is installed, and gives those that should be. */
const withRules = (path: string, choose: (installed: Patterns | undefined) => Patterns) =>
  rewriteJson(
    path,
    Effect.fnUntraced(function* (config) {
      const permission = spelledOut((yield* decodeFile(OpenCodeConfig, config, path)).permission);
      const present = spelledOut(permission[OUR_KEY]);
      const installed = profileIn(present);
      const theirs = Record.filter(present, (action, pattern) => action !== "deny" || !installed?.includes(pattern));
      const rules = { ...Object.fromEntries(choose(installed).map((pattern) => [pattern, "deny"])), ...theirs };
      if (isDeepStrictEqual(rules, present)) return config;

      if (!Record.isEmptyRecord(rules)) return { ...config, permission: { ...permission, [OUR_KEY]: rules } };
      const rest = Record.remove(permission, OUR_KEY);
      return Record.isEmptyRecord(rest) ? Record.remove(config, "permission") : { ...config, permission: rest };
    }),
  );

/** OpenCode would add it at its first start, and dirty the tree. When it follows our rules, it shows that we made the file. */
const SCHEMA = { $schema: "https://opencode.ai/config.json" };

/** With no profile named, the file keeps the one that it has. */
export const permissionsFile = (path: string, profile: Profile | undefined): ManagedFile => {
  const add = withRules(path, (installed) => (profile ? DENIED[profile] : (installed ?? BALANCED)));
  const addSchema = rewriteJson(path, (config) => Effect.succeed({ ...config, ...SCHEMA }));
  const remove = Effect.fnUntraced(function* (text: string) {
    const rest = yield* withRules(path, () => [])(text);
    const weMadeIt = text.indexOf(OUR_KEY) < text.indexOf("$schema") && isDeepStrictEqual(parse(rest), SCHEMA);
    return weMadeIt ? "" : rest;
  });
  return {
    path,
    part: "permissions",
    withOurs: (text) => (text === "" ? Effect.flatMap(add(text), addSchema) : add(text)),
    withoutOurs: (text) => (text.includes(`"${OUR_KEY}"`) ? remove(text) : Effect.succeed(text)),
  };
};
