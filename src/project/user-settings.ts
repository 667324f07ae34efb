// Choices that only this user may make. They lie in the user's state folder, which no project ships and no agent may write.
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { sha256 } from "../domain/digest.ts";
import { OptionalBoolean, OptionalString } from "../domain/primitives.ts";
import { PRIVATE_FILE } from "../ledger/layout.ts";
import { Environment, userFolders } from "../platform/environment.ts";
import { Files, orIfUnreadable, textAt } from "../platform/files.ts";

const UserSettings = Schema.Struct({
  /** The project that they are for, since the file's name is only a digest of it. */
  root: OptionalString,
  proveAtStop: OptionalBoolean,
});
type UserSettings = typeof UserSettings.Type;

const decodeSettings = Schema.decodeUnknownOption(Schema.fromJsonString(UserSettings));

/** One workspace, or with `global` all of this user's. */
export interface SettingsScope {
  readonly root: string;
  readonly global?: boolean;
}

export const userSettingsPath = ({ root, global }: SettingsScope) =>
  Effect.map(Environment, (variables) => {
    const name = global ? "global" : sha256(root).slice(0, 32);
    return `${userFolders(variables).state}/settings/${name}.json`;
  });

/** A file that is missing or damaged sets nothing. */
export const readUserSettings = Effect.fnUntraced(function* (scope: SettingsScope) {
  const text = yield* textAt(yield* userSettingsPath(scope)).pipe(orIfUnreadable(""));
  return Option.getOrElse(decodeSettings(text), (): UserSettings => ({}));
});

/** Whether the Stop hook may run this project's checks itself. The choice for the project goes before the global one. */
export const provesAtStop = Effect.fnUntraced(function* (
  root: string,
): Effect.fn.Return<boolean, never, Files | Environment> {
  const { proveAtStop } = yield* readUserSettings({ root });
  return proveAtStop ?? (yield* readUserSettings({ root, global: true })).proveAtStop ?? false;
});

export const setProveAtStop = Effect.fnUntraced(function* (scope: SettingsScope, proveAtStop: boolean) {
  const settings: UserSettings = { root: scope.global ? undefined : scope.root, proveAtStop };
  yield* (yield* Files).write(yield* userSettingsPath(scope), `${JSON.stringify(settings)}\n`, { mode: PRIVATE_FILE });
});
