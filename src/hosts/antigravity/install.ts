import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { dirname } from "node:path";
import { fail } from "../../domain/doctor-finding.ts";
import { readObject } from "../../managed-files/json-file.ts";
import { retired } from "../../managed-files/managed-file.ts";
import { agentFiles, ruleBlock, sharedSkills } from "../common/guidance.ts";
import { commandsIn, hookEntries, type HookFile, isHookEntry } from "../common/hook-file.ts";
import type { HostInstaller, InstallSite } from "../installer.ts";
import { AGENT_SETTINGS, entryFor, HOOK_NAME, isPluginCommand, PLUGIN_NAME, pluginFiles } from "./plugin.ts";

const userFolder = ({ home }: InstallSite) => `${home}/.gemini/config`;

const hookFile = (folder: string, site: InstallSite): HookFile => ({
  path: `${folder}/hooks.json`,
  section: HOOK_NAME,
  allSections: true,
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

const guidance = Effect.fnUntraced(function* (site: InstallSite) {
  // The plugin has its own.
  if (site.global) return [];
  const agents = agentFiles(site, `${site.root}/.agents/agents`, AGENT_SETTINGS);
  return [...(yield* sharedSkills(site)), ...agents, ruleBlock(site, `${site.root}/AGENTS.md`)];
});

const installedHooks = Effect.fnUntraced(function* (site: InstallSite, event: string) {
  const file = ourHookFile(site);
  const isOurs = (command: string) => isHookEntry(command) || (site.global && isPluginCommand(command));
  const commands = yield* commandsIn(file, event, isOurs);
  return commands.map((command) => ({ command, cwd: dirname(file.path) }));
});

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
