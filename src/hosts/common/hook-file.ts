import * as Effect from "effect/Effect";
import * as Predicate from "effect/Predicate";
import * as Record from "effect/Record";
import * as Schema from "effect/Schema";
import { isDeepStrictEqual } from "node:util";
import { HOOK_TIMEOUT_SECONDS } from "../../domain/hook.ts";
import { type JsonObject, readObject, requireStrictJson, rewriteJson } from "../../managed-files/json-file.ts";
import type { ManagedFile } from "../../managed-files/managed-file.ts";
import { decodeFile } from "../../platform/json.ts";
import type { InstalledHook, InstallSite } from "../installer.ts";

/** A JSON file of the form `{section: {event: [entry]}}`, where an entry is a handler or `{hooks: [handler]}`. */
export interface HookFile {
  readonly path: string;
  readonly section: string;
  /** Whether every top-level key is a section of hooks, so that ours may stray into another. */
  readonly allSections?: boolean;
  /** Tells our commands from others when they are read, where `isHookEntry` does not know them all. */
  readonly isOurs?: (command: string) => boolean;
  readonly entryFor: (event: string) => object;
}

/** Whether a command in a host's settings runs Gravitas's hook: an entry for any system, or one written by hand. */
export const isHookEntry = (command: string): boolean => /\/gravitas\/hook\b|\bgravitas(\.c?js)?"? hook /.test(command);

const commandOf = (value: unknown): string =>
  Predicate.hasProperty(value, "command") && Predicate.isString(value.command) ? value.command : "";

/** The commands of ours in an entry, an event's list or a whole section. */
export const ourCommands = (value: unknown, isOurs = isHookEntry): Array<string> => {
  const command = commandOf(value);
  if (isOurs(command)) return [command];
  return Predicate.isObjectOrArray(value) ? Object.values(value).flatMap((inner) => ourCommands(inner, isOurs)) : [];
};

/** Other tools' handlers stay, even in a group that they share with ours. */
const theirEntries = (entries: ReadonlyArray<unknown>): Array<unknown> =>
  entries.flatMap((entry) => {
    if (isHookEntry(commandOf(entry))) return [];
    if (!Predicate.hasProperty(entry, "hooks") || !Array.isArray(entry.hooks)) return [entry];
    const hooks = theirEntries(entry.hooks);
    return hooks.length === 0 && entry.hooks.length > 0 ? [] : [{ ...entry, hooks }];
  });

/** Ours keeps its place in the list, since Codex ties a review to a position. */
const withEntry = (entries: ReadonlyArray<unknown>, entry: object | undefined) => {
  const theirs = theirEntries(entries);
  if (entry === undefined) return theirs;
  const place = entries.findIndex((each) => theirEntries([each]).length === 0);
  return place < 0 ? [...theirs, entry] : [...theirs.slice(0, place), entry, ...theirs.slice(place)];
};

/** The section with exactly these entries of ours. An event that only ours filled goes. */
const withEntries = (section: JsonObject, wanted: Readonly<Record<string, object>>): JsonObject => {
  const merged = Object.entries({ ...Record.map(wanted, () => []), ...section }).flatMap(([event, entries]) => {
    if (!Array.isArray(entries)) return [[event, entries]];
    const next = withEntry(entries, Object.hasOwn(wanted, event) ? wanted[event] : undefined);
    return next.length === 0 && entries.length > 0 ? [] : [[event, next]];
  });
  return Object.fromEntries(merged);
};

const sectionSchema = (name: string, events: ReadonlyArray<string>) => {
  const lists = Record.fromIterableWith(events, (event) => [event, Schema.optional(Schema.Array(Schema.Unknown))]);
  return Schema.Struct({ [name]: Schema.optional(Schema.Struct(lists)) });
};

const merge = (file: HookFile, events: ReadonlyArray<string>) =>
  rewriteJson(file.path, (settings) => {
    const ours = Record.fromIterableWith(events, (event) => [event, file.entryFor(event)]);
    const withSection = events.length > 0 ? { ...settings, [file.section]: settings[file.section] ?? {} } : settings;
    const sections = Object.entries(withSection).flatMap(([name, section]) => {
      if (!Predicate.isObject(section) || (name !== file.section && !file.allSections)) return [[name, section]];
      const next = withEntries(section, name === file.section ? ours : {});
      return Record.isEmptyRecord(next) && !isDeepStrictEqual(next, section) ? [] : [[name, next]];
    });
    const checked = decodeFile(sectionSchema(file.section, events), settings, file.path);
    return Effect.as(checked, Object.fromEntries(sections));
  });

/** Leaves one entry of ours for each event: outdated ones are rewritten, and repeated or misplaced ones removed. */
export const hookEntries = (file: HookFile, { events }: InstallSite): ManagedFile => ({
  path: file.path,
  part: "hooks",
  withOurs: (text) => Effect.tap(merge(file, events)(text), (merged) => requireStrictJson(merged, file.path)),
  withoutOurs: (text) => (isHookEntry(text.replaceAll('\\"', '"')) ? merge(file, [])(text) : Effect.succeed(text)),
});

/** Our hooks for one event, in the file as it is now. `launch` is how their host runs them. */
export const hooksIn = Effect.fnUntraced(function* (
  file: HookFile,
  event: string,
  launch: Omit<InstalledHook, "command">,
) {
  const settings = yield* readObject(file.path);
  const sections = file.allSections ? Object.values(settings) : [settings[file.section]];
  const commands = sections.filter(Predicate.isObject).flatMap((section) => ourCommands(section[event], file.isOurs));
  return commands.map((command) => ({ command, ...launch }));
});

/** Only a failed PreToolUse blocks: on Stop that would loop for ever, and Codex rejects it on some other events. */
export const handlerFor = (site: InstallSite, event: string) => ({
  type: "command",
  command: site.hookCommand(event),
  timeout: HOOK_TIMEOUT_SECONDS,
  ...(event === "PreToolUse" && { onFailure: "block" }),
});

/** Claude Code and Codex register hooks the same way. With no matcher, a hook sees every tool. */
export const protocolHookFile = (path: string, site: InstallSite): HookFile => ({
  path,
  section: "hooks",
  entryFor: (event) => ({ hooks: [handlerFor(site, event)] }),
});
