import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { type DoctorFinding, fail, ok, orFinding, warn } from "../../domain/doctor-finding.ts";
import { recordedPath } from "../../domain/paths.ts";
import { someOf } from "../../domain/text.ts";
import { isEnforcing, type ManagedFile } from "../../managed-files/managed-file.ts";
import { isPending, planFiles } from "../plan.ts";
import type { InstallScope, InstallTarget } from "../targets.ts";
import { allTargets, filesOf, hasProgram, isInstalled, isInUse } from "../targets.ts";
import { tryHook } from "./live-hook.ts";

const nameOf = ({ adapter, site }: InstallTarget, check: string) =>
  `${adapter.id}${site.global ? " (global)" : ""} ${check}`;

const runInit = ({ site }: InstallTarget) => `Run \`gravitas init${site.global ? " --global" : ""}\`.`;

/** The chosen files that `init` would change, as a phrase. It is empty when there are none. */
const staleFiles = Effect.fnUntraced(function* (target: InstallTarget, isChosen: (file: ManagedFile) => boolean) {
  const changes = yield* planFiles((yield* filesOf([target])).filter(isChosen), "withOurs");
  const paths = changes.filter(isPending).map(({ path }) => recordedPath(path, target.site));
  return someOf(paths, 3);
});

const checkEntries = Effect.fnUntraced(function* (target: InstallTarget) {
  const { installer, site } = target;
  const name = nameOf(target, "hooks");
  const countOf = (event: string) => Effect.map(installer.installedHooks(site, event), (hooks) => hooks.length);
  const stale = yield* staleFiles(target, isEnforcing);
  const repeated = yield* Effect.filter(site.events, (event) => Effect.map(countOf(event), (count) => count > 1));
  const missing = yield* Effect.filter(site.events, (event) => Effect.map(countOf(event), (count) => count === 0));

  if (stale === "") return [ok(name, "Installed and current.")];
  const faults = [
    ...(missing.length > 0 ? [`No entry for ${missing.join(", ")}.`] : []),
    ...(repeated.length > 0 ? [`Duplicate entries for ${repeated.join(", ")}.`] : []),
    `Stale: ${stale}.`,
  ];
  return [fail(name, faults.join(" "), runInit(target))];
});

const checkGuidance = Effect.fnUntraced(function* (target: InstallTarget) {
  const name = nameOf(target, "skills");
  const stale = yield* staleFiles(target, (file) => !isEnforcing(file));
  return stale !== "" ? [warn(name, `Missing or outdated: ${stale}.`, runInit(target))] : [];
});

/** A project's settings may come from anyone, and `doctor` must not run a command that only resembles ours. */
const hasAlteredCommand = Effect.fnUntraced(function* ({ installer, site }: InstallTarget) {
  for (const event of site.global ? [] : site.events) {
    const hooks = yield* installer.installedHooks(site, event);
    if (hooks.some(({ command }) => command !== site.hookCommand(event))) return true;
  }
  return false;
});

const checkLive = Effect.fnUntraced(function* (target: InstallTarget) {
  const name = nameOf(target, "test call");
  if (yield* hasAlteredCommand(target)) {
    return [warn(name, "Not made, because a hook's command is not the one that `init` writes.", runInit(target))];
  }
  return [yield* tryHook(target, name, runInit(target))];
});

const checkSettings = Effect.fnUntraced(function* (target: InstallTarget) {
  const faults = target.installer.faults ? yield* target.installer.faults(target.site) : [];
  return faults.map((fault): DoctorFinding => ({ ...fault, name: nameOf(target, fault.name) }));
});

const checkProgram = Effect.fnUntraced(function* (target: InstallTarget) {
  const { binary, installHint } = target.profile;
  const fix = `${installHint} If you use its desktop app or IDE, ignore this.`;
  return (yield* hasProgram(target)) ? [] : [warn(nameOf(target, "program"), `\`${binary}\` is not on PATH.`, fix)];
});

const checkHost = Effect.fnUntraced(function* (target: InstallTarget) {
  const checks = [checkEntries, checkLive, checkSettings, checkGuidance, checkProgram];
  const findings = yield* Effect.forEach(checks, (check) => orFinding(nameOf(target, "settings"), check(target)));
  // One broken file stops several checks.
  return Arr.dedupeWith(findings.flat(), (one, other) => one.detail === other.detail);
});

const sameHost = (one: InstallTarget) => (other: InstallTarget) => one.adapter === other.adapter;

const setUpTwice = (target: InstallTarget) =>
  warn(
    nameOf(target, "duplicates"),
    "It is set up in this project and in your own settings, so each hook runs twice. Calls are recorded once.",
    `To save that time, run \`gravitas uninstall --host ${target.adapter.id}\`, with or without --global.`,
  );

const unguarded = (target: InstallTarget) =>
  warn(
    nameOf(target, "hooks"),
    `${target.profile.displayName} seems to be in use, and has no hooks.`,
    `Run \`gravitas init --host ${target.adapter.id}\`.`,
  );

/** Every host that is set up for this project or this user, and those that are in use without. */
export const checkHosts = Effect.fnUntraced(function* (place: InstallScope, isProject: boolean) {
  const inProject = yield* allTargets(place);
  const forProject = isProject ? yield* Effect.filter(inProject, isInstalled) : [];
  const forUser = yield* Effect.filter(yield* allTargets({ root: place.root, global: true }), isInstalled);
  const installed = [...forProject, ...forUser];
  if (installed.length === 0) return [fail("hooks", "No host has Gravitas's hooks here.", "Run `gravitas init`.")];

  const others = inProject.filter((target) => !installed.some(sameHost(target)));
  return [
    ...(yield* Effect.forEach(installed, checkHost)).flat(),
    ...forProject.filter((target) => forUser.some(sameHost(target))).map(setUpTwice),
    ...(yield* Effect.filter(others, isInUse)).map(unguarded),
  ];
});
