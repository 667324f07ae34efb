import * as Effect from "effect/Effect";
import { readObject } from "../../managed-files/json-file.ts";
import { holdsOurs, retired } from "../../managed-files/managed-file.ts";
import { textAt } from "../../platform/files.ts";
import { agentFiles, ruleBlock, skillFiles } from "../common/guidance.ts";
import { hookEntries, hooksIn, protocolHookFile } from "../common/hook-file.ts";
import type { HostInstaller, InstallSite } from "../installer.ts";
import { fail } from "../../domain/doctor-finding.ts";

const userFolder = ({ variables, home }: InstallSite) => variables.CLAUDE_CONFIG_DIR || `${home}/.claude`;
const folderOf = (site: InstallSite) => (site.global ? userFolder(site) : `${site.root}/.claude`);

const sharedSettings = (site: InstallSite) => `${folderOf(site)}/settings.json`;
const localSettings = (site: InstallSite) => `${site.root}/.claude/settings.local.json`;

const hooks = Effect.fnUntraced(function* (site: InstallSite) {
  const entriesIn = (path: string) => hookEntries(protocolHookFile(path, site), site);
  const [shared, local] = [entriesIn(sharedSettings(site)), entriesIn(localSettings(site))];
  if (site.global) return [shared];
  // Someone who moved the entries to the uncommitted file meant them to stay there.
  const wereMoved = (yield* holdsOurs(local)) && !(yield* holdsOurs(shared));
  return wereMoved ? [local] : [shared, retired(local)];
});

const IMPORT = "@AGENTS.md";

/** Claude Code reads CLAUDE.md. A new one imports AGENTS.md, and the person's own gets the rule unless it does too. */
const projectInstructions = Effect.fnUntraced(function* (site: InstallSite) {
  const path = `${site.root}/CLAUDE.md`;
  const rule = ruleBlock(site, path);
  const theirs = yield* rule.withoutOurs(yield* textAt(path));
  if (theirs.trim() === "") return ruleBlock(site, path, IMPORT);
  return /(^|\s)@(\.\/)?AGENTS\.md\b/.test(theirs) ? retired(rule) : rule;
});

const guidance = Effect.fnUntraced(function* (site: InstallSite) {
  const folder = folderOf(site);
  const instructions = site.global
    ? [ruleBlock(site, `${folder}/CLAUDE.md`)]
    : [ruleBlock(site, `${site.root}/AGENTS.md`), yield* projectInstructions(site)];
  const agents = agentFiles(site, `${folder}/agents`, { disallowedTools: "Edit, Write, NotebookEdit" });
  return [...(yield* skillFiles(site, `${folder}/skills`)), ...agents, ...instructions];
});

const installedHooks = Effect.fnUntraced(function* (site: InstallSite, event: string) {
  const paths = site.global ? [sharedSettings(site)] : [sharedSettings(site), localSettings(site)];
  // It uses `sh` on Windows too.
  const hooksAt = (path: string) => hooksIn(protocolHookFile(path, site), event, { cwd: site.root, shell: "sh" });
  return (yield* Effect.forEach(paths, hooksAt)).flat();
});

const faults = Effect.fnUntraced(function* (site: InstallSite) {
  // The most specific file that has the setting decides.
  for (const path of [localSettings(site), `${site.root}/.claude/settings.json`, `${userFolder(site)}/settings.json`]) {
    const { disableAllHooks } = yield* readObject(path);
    if (disableAllHooks === undefined) continue;
    return disableAllHooks ? [fail("enabled", `${path} turns every hook off.`, 'Remove "disableAllHooks".')] : [];
  }
  return [];
});

export const installer: HostInstaller = {
  signs: (site) => [`${site.root}/.claude`, `${site.root}/CLAUDE.md`, userFolder(site)],
  hooks,
  guidance,
  installedHooks,
  faults,
  nextStep: "Start a new session. No hook runs until you trust the folder.",
};
