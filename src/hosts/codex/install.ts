import * as Effect from "effect/Effect";
import { protocolHookFile, protocolHooksIn } from "../common/protocol-install.ts";
import type { HostInstaller, Site } from "../installer.ts";
import { type Agent, AGENTS, ruleBlock, sharedSkills } from "../common/guidance.ts";
import { hookEntries } from "../common/hook-file.ts";
import { markedFile, OWNER_NOTE } from "../../managed-files/managed-file.ts";
import { trustFaults } from "./trust.ts";

const userFolder = ({ variables, home }: Site) => variables.CODEX_HOME || `${home}/.codex`;
const folderOf = (site: Site) => (site.global ? userFolder(site) : `${site.root}/.codex`);
const hooksPath = (site: Site) => `${folderOf(site)}/hooks.json`;

/** A JSON string is a TOML string too. */
const agentToml = ({ name, description, prompt }: Agent) => {
  const fields = Object.entries({ name, description, developer_instructions: prompt });
  return `# ${OWNER_NOTE}\n${fields.map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`).join("")}`;
};

const guidance = Effect.fnUntraced(function* (site: Site) {
  const folder = folderOf(site);
  const agents = AGENTS.map((agent) => markedFile(`${folder}/agents/${agent.name}.toml`, "agents", agentToml(agent)));
  return [...(yield* sharedSkills(site)), ...agents, ruleBlock(site, `${site.global ? folder : site.root}/AGENTS.md`)];
});

export const installer: HostInstaller = {
  signs: (site) => [`${site.root}/.codex`, userFolder(site)],
  hooks: (site) => Effect.succeed([hookEntries(protocolHookFile(hooksPath(site), site), site)]),
  guidance,
  installedHooks: (site, event) => protocolHooksIn(hooksPath(site), site, event),
  faults: (site) => trustFaults(site, hooksPath(site), `${userFolder(site)}/config.toml`),
  nextStep: "Start `codex`, trust the folder, and approve the hooks in /hooks. Until then it skips them in silence.",
};
