import * as Effect from "effect/Effect";
import { Files } from "../../platform/files.ts";
import type { HostInstaller, Site } from "../installer.ts";
import { agentFiles, ruleBlock, sharedSkills } from "../common/guidance.ts";
import { holdsOurs, retired } from "../../managed-files/managed-file.ts";
import { permissionsFile } from "./permissions.ts";
import { listingPlugin, PLUGIN, shimFile, UNLINTED_PLUGIN } from "./plugin-file.ts";

const userFolder = ({ variables, home }: Site) => `${variables.XDG_CONFIG_HOME || `${home}/.config`}/opencode`;
const folderOf = (site: Site) => (site.global ? userFolder(site) : `${site.root}/.opencode`);
/** Where `opencode.json` and `AGENTS.md` go. */
const baseOf = (site: Site) => (site.global ? userFolder(site) : site.root);

const shimAt = (site: Site, name: string) => shimFile(`${folderOf(site)}/${name}`);

const hooks = Effect.fnUntraced(function* (site: Site) {
  const inFile = (name: string) => permissionsFile(`${baseOf(site)}/${name}`, site.profile);
  const [json, jsonc] = [inFile("opencode.json"), inFile("opencode.jsonc")];
  const useJsonc = (yield* (yield* Files).stat(jsonc.path)) !== undefined && !(yield* holdsOurs(json));
  const isUnlinted = site.style?.lintsEveryScript === true;
  const [wanted, other] = isUnlinted ? [UNLINTED_PLUGIN, PLUGIN] : [PLUGIN, UNLINTED_PLUGIN];
  return [shimAt(site, wanted), listingPlugin(useJsonc ? jsonc : json, isUnlinted), retired(shimAt(site, other))];
});

const guidance = Effect.fnUntraced(function* (site: Site) {
  const agents = agentFiles(site, `${folderOf(site)}/agents`, { mode: "subagent", permission: { edit: "deny" } });
  return [...(yield* sharedSkills(site)), ...agents, ruleBlock(site, `${baseOf(site)}/AGENTS.md`)];
});

export const installer: HostInstaller = {
  signs: (site) => [
    ...[".opencode", "opencode.json", "opencode.jsonc"].map((name) => `${site.root}/${name}`),
    userFolder(site),
  ],
  hooks,
  guidance,
  // The shim runs only inside OpenCode. This is the launcher that it calls.
  installedHooks: (site, event) =>
    Effect.map(
      Effect.filter([PLUGIN, UNLINTED_PLUGIN], (name) => holdsOurs(shimAt(site, name))),
      (held) => held.map(() => ({ command: site.hookCommand(event), cwd: site.root })),
    ),
  nextStep: "Restart it, so that it loads the plugin.",
};
