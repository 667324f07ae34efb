import * as Effect from "effect/Effect";
import * as Record from "effect/Record";
import shim from "../../../shim/gravitas.ts?bundle";
import { Refusal } from "../../domain/problem.ts";
import { exemptScript } from "../../managed-files/in-style.ts";
import { rewriteJson } from "../../managed-files/json-file.ts";
import type { ManagedFile } from "../../managed-files/managed-file.ts";
import { holdsOurs, isMarked, OWNER_NOTE, retired, wholeFile } from "../../managed-files/managed-file.ts";
import { exists } from "../../platform/files.ts";
import { agentFiles, sharedGuidance } from "../common/guidance.ts";
import type { HostInstaller, InstallSite } from "../installer.ts";
import { permissionsFile } from "./permissions.ts";

/** OpenCode loads this by itself. */
const PLUGIN = "plugins/gravitas.js";

/** No linter takes up a file with no extension. OpenCode loads it only when its config lists it. */
const UNLINTED_PLUGIN = "plugins/gravitas";

/** Unlike a skill, the shim cannot be left out when the person has a file of its name. */
const shimFile = (path: string): ManagedFile => {
  const taken = new Refusal({ message: `${path} is another plugin.`, next: "Rename or delete it, then try again." });
  const content = exemptScript(`// ${OWNER_NOTE}\n${shim}`);
  return {
    ...wholeFile(path, "hooks", content),
    withOurs: (text) => (text === "" || isMarked(text) ? Effect.succeed(content) : Effect.fail(taken)),
    withoutOurs: (text) => Effect.succeed(isMarked(text) ? "" : text),
  };
};

const ENTRY = `./.opencode/${UNLINTED_PLUGIN}`;

const withEntries = (path: string, ours: ReadonlyArray<string>) =>
  rewriteJson(path, (config) => {
    const plugin = [...[config.plugin ?? []].flat().filter((entry) => entry !== ENTRY), ...ours];
    return Effect.succeed(plugin.length > 0 ? { ...config, plugin } : Record.remove(config, "plugin"));
  });

/** A project's OpenCode config, which also lists the unlinted plugin or does not. */
const listingPlugin = (config: ManagedFile, isListed: boolean): ManagedFile => {
  const list = (text: string) =>
    text.includes(ENTRY) ? Effect.succeed(text) : withEntries(config.path, [ENTRY])(text);
  const unlist = (text: string) => (text.includes(ENTRY) ? withEntries(config.path, [])(text) : Effect.succeed(text));
  return {
    ...config,
    // Without its entry the plugin does not run.
    part: isListed ? "hooks" : config.part,
    withOurs: (text) => Effect.flatMap(config.withOurs(text), isListed ? list : unlist),
    withoutOurs: (text) => Effect.flatMap(unlist(text), config.withoutOurs),
  };
};

const userFolder = ({ variables, home }: InstallSite) => `${variables.XDG_CONFIG_HOME || `${home}/.config`}/opencode`;
const folderOf = (site: InstallSite) => (site.global ? userFolder(site) : `${site.root}/.opencode`);
/** Where `opencode.json` and `AGENTS.md` go. */
const baseOf = (site: InstallSite) => (site.global ? userFolder(site) : site.root);

const shimAt = (site: InstallSite, name: string) => shimFile(`${folderOf(site)}/${name}`);

const hooks = Effect.fnUntraced(function* (site: InstallSite) {
  const inFile = (name: string) => permissionsFile(`${baseOf(site)}/${name}`, site.profile);
  const [json, jsonc] = [inFile("opencode.json"), inFile("opencode.jsonc")];
  const useJsonc = (yield* exists(jsonc.path)) && !(yield* holdsOurs(json));
  const isUnlinted = site.style?.lintsEveryScript === true;
  const [wanted, other] = isUnlinted ? [UNLINTED_PLUGIN, PLUGIN] : [PLUGIN, UNLINTED_PLUGIN];
  return [shimAt(site, wanted), listingPlugin(useJsonc ? jsonc : json, isUnlinted), retired(shimAt(site, other))];
});

const guidance = (site: InstallSite) => {
  const agents = agentFiles(site, `${folderOf(site)}/agents`, { mode: "subagent", permission: { edit: "deny" } });
  return sharedGuidance(site, agents, baseOf(site));
};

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
