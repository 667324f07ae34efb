import * as Effect from "effect/Effect";
import * as Predicate from "effect/Predicate";
import * as Struct from "effect/Struct";
import { Config, CONFIG_PATH, type Settings, type ValidatorConfig } from "../domain/config.ts";
import { sha256 } from "../domain/digest.ts";
import { withForwardSlashes } from "../domain/globs.ts";
import { limits } from "../domain/limits.ts";
import { type FileError, InvalidInput } from "../domain/problem.ts";
import { firstRepeated } from "../domain/text.ts";
import { cacheOf } from "../platform/caches.ts";
import { Files, stampOf } from "../platform/files.ts";
import { decodeFile, parseJson } from "../platform/json.ts";

const withPlainProfile = (value: unknown): unknown =>
  Predicate.hasProperty(value, "profile") && Predicate.isString(value.profile)
    ? { ...value, profile: value.profile.trim().toLowerCase() }
    : value;

/** `/src` and `src\\lib` are how .gitignore and Windows spell a path from the root. Taken literally, they would match nothing. */
const fromRoot = (entry: string) => withForwardSlashes(entry.trim()).replace(/^(!?)\/+/, "$1");

const withPlainInputs = (validator: ValidatorConfig): ValidatorConfig =>
  validator.inputs ? { ...validator, inputs: validator.inputs.map(fromRoot) } : validator;

const withPlainPaths = (config: Config): Config => ({
  ...config,
  // A protected path may also be meant as an absolute one.
  ...(config.protected && { protected: [...new Set(config.protected.flatMap((entry) => [entry, fromRoot(entry)]))] }),
  ...(config.untested && { untested: config.untested.map(fromRoot) }),
  ...(config.validators && { validators: config.validators.map(withPlainInputs) }),
});

/** `name` is what an error calls the text. */
export const parseConfig = Effect.fnUntraced(function* (text: string, name: string = CONFIG_PATH) {
  const config = yield* decodeFile(Config, withPlainProfile(yield* parseJson(text, name)), name, "error");
  const repeated = firstRepeated(config.validators?.map(({ id }) => id) ?? []);
  if (repeated === undefined) return withPlainPaths(config);
  return yield* new InvalidInput({
    message: `${name}: two validators have the id "${repeated}".`,
    next: "Rename one.",
  });
});

/** The project's config. A project without one has the empty config. */
export const loadConfig = Effect.fnUntraced(function* (
  root: string,
): Effect.fn.Return<Config, FileError | InvalidInput, Files> {
  const text = yield* (yield* Files).readText(`${root}/${CONFIG_PATH}`);
  return text === undefined ? {} : yield* parseConfig(text);
});

export const settingsOf = (config: Config): Settings => Struct.omit(config, ["$schema", "validators", "panel"]);

/** The config as the `ConfigLoaded` event holds it. */
export interface ConfigFacts {
  /** Of the meaning, so that saving the file another way changes nothing. */
  readonly digest: string;
  readonly settings: Settings;
  readonly problem?: string;
  readonly changedAt?: number;
}

const loadedConfigs = cacheOf<{ readonly stamp: string; readonly facts: ConfigFacts }>(limits.cachedWorkspaces);

/** Costs one stat while the file is unchanged. An unreadable config is a fact and no failure. */
export const configFacts = Effect.fnUntraced(function* (root: string) {
  const files = yield* Files;
  const stats = yield* files.stat(`${root}/${CONFIG_PATH}`);
  const stamp = stampOf(stats);
  const known = yield* loadedConfigs;
  const cached = known.get(root);
  if (stats !== undefined && cached?.stamp === stamp) return cached.facts;

  // A deleted file leaves its time on the folder.
  const changedAt = (stats ?? (yield* files.stat(`${root}/.gravitas`)))?.ctimeMs;
  const facts: ConfigFacts = yield* Effect.match(loadConfig(root), {
    onSuccess: (config) => ({ digest: sha256(JSON.stringify(config)), settings: settingsOf(config), changedAt }),
    onFailure: ({ message }) => ({ digest: sha256(message), settings: {}, problem: message, changedAt }),
  });
  known.set(root, { stamp, facts });
  return facts;
});
