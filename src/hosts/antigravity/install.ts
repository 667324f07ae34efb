import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { dirname } from "node:path";
import { fail } from "../../domain/doctor-finding.ts";
import { readObject } from "../../managed-files/json-file.ts";
import { retired } from "../../managed-files/managed-file.ts";
import { agentFiles, sharedGuidance } from "../common/guidance.ts";
import { hookEntries, type HookFile, hooksIn, isHookEntry } from "../common/hook-file.ts";
import type { HostInstaller, InstallSite } from "../installer.ts";
import { AGENT_SETTINGS, entryFor, HOOK_NAME, isPluginCommand, PLUGIN_NAME, pluginFiles } from "./plugin.ts";

const userFolder = ({ home }: InstallSite) => `${home}/.gemini/config`;

const hookFile = (folder: string, site: InstallSite): HookFile => ({
  path: `${folder}/hooks.json`,
  section: HOOK_NAME,
  allSections: true,
  isOurs: (command) => isHookEntry(command) || (site.global && isPluginCommand(command)),
  entryFor: (event) => entryFor(event, site.hookCommand(event)),
});

/** The hooks file that `init` writes: the project's own, or the one in the user's plugin. */
const ourHookFile = (site: InstallSite) =>
  hookFile(site.global ? `${userFolder(site)}/plugins/${PLUGIN_NAME}` : `${site.root}/.agents`, site);

const hooks = Effect.fnUntraced(function* (site: InstallSite) {
  if (!site.global) return [hookEntries(ourHookFile(site), site)];
  // Entries in the user's own file would run beside the plugin's.
  const byHand = retired(hookEntries(hookFile(userFolder(site), site), site));
  return [...(yield* pluginFiles(`${userFolder(site)}/plugins`, site)), byHand];
});

const guidance = (site: InstallSite) => {
  // The plugin has its own.
  if (site.global) return Effect.succeed([]);
  return sharedGuidance(site, agentFiles(site, `${site.root}/.agents/agents`, AGENT_SETTINGS), site.root);
};

const installedHooks = (site: InstallSite, event: string) => {
  const file = ourHookFile(site);
  return hooksIn(file, event, { cwd: dirname(file.path) });
};

const Off = Schema.Struct({ enabled: Schema.Literal(false) });
const HookOff = Schema.Struct({ [HOOK_NAME]: Off });
const PluginOff = Schema.Struct({ plugins: Schema.Struct({ [PLUGIN_NAME]: Off }) });

const faults = Effect.fnUntraced(function* (site: InstallSite) {
  const path = site.global ? `${userFolder(site)}/config.json` : ourHookFile(site).path;
  const settings = yield* readObject(path);
  const isOff = site.global ? Schema.is(PluginOff)(settings) : Schema.is(HookOff)(settings);
  return isOff ? [fail("enabled", `${path} turns Gravitas off.`, 'Remove its "enabled": false.')] : [];
});

export const installer: HostInstaller = {
  signs: ({ root, home }) => [
    ...[".agents/hooks.json", ".agents/rules", "GEMINI.md"].map((name) => `${root}/${name}`),
    ...["antigravity", "antigravity-cli", "antigravity-ide"].map((name) => `${home}/.gemini/${name}`),
  ],
  hooks,
  guidance,
  installedHooks,
  faults,
  nextStep: "Trust the folder. `agy -p /hooks` lists the hooks that it loaded.",
};
