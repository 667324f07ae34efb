import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { parse } from "yaml";
import rule from "../../../plugin/rules/AGENTS.md?raw";
import impactAuditor from "../../../skills/agents/impact-auditor.md?raw";
import investigator from "../../../skills/agents/investigator.md?raw";
import reviewer from "../../../skills/agents/reviewer.md?raw";
import testAdversary from "../../../skills/agents/test-adversary.md?raw";
import verifier from "../../../skills/agents/verifier.md?raw";
import highStakes from "../../../skills/gravitas-highstakes/SKILL.md?raw";
import byHand from "../../../skills/gravitas/references/by-hand.md?raw";
import delegation from "../../../skills/gravitas/references/delegation.md?raw";
import proof from "../../../skills/gravitas/references/proof.md?raw";
import recovery from "../../../skills/gravitas/references/recovery.md?raw";
import tasks from "../../../skills/gravitas/references/tasks.md?raw";
import gravitas from "../../../skills/gravitas/SKILL.md?raw";
import { Files, namesIn } from "../../platform/files.ts";
import type { InstallSite } from "../installer.ts";
import { exemptMarkdown } from "../../managed-files/in-style.ts";
import type { ManagedFile, Part } from "../../managed-files/managed-file.ts";
import { isMarked, markdownBlock, markedFile, OWNER_NOTE, retired } from "../../managed-files/managed-file.ts";

/** What a host shows the model in every conversation. */
export const ALWAYS_ON_RULE = rule;

/** A skill's files, by their path in its folder. */
type SkillTexts = Readonly<Record<string, string>>;

export const SKILLS: Readonly<Record<string, SkillTexts>> = {
  gravitas: {
    "SKILL.md": gravitas,
    "references/by-hand.md": byHand,
    "references/delegation.md": delegation,
    "references/proof.md": proof,
    "references/recovery.md": recovery,
    "references/tasks.md": tasks,
  },
  "gravitas-highstakes": { "SKILL.md": highStakes },
};

const AgentHeader = Schema.Struct({ name: Schema.String, description: Schema.String });
export type Subagent = typeof AgentHeader.Type & { readonly prompt: string };

const agentOf = (source: string): Subagent => {
  const [, header = "", prompt = ""] = source.split(/^---$/m);
  return { ...Schema.decodeUnknownSync(AgentHeader)(parse(header)), prompt: prompt.trim() };
};

export const AGENTS = [investigator, impactAuditor, verifier, reviewer, testAdversary].map(agentOf);

/** JSON is YAML too. With a space around each member, it is also as a formatter leaves it. */
const yamlValue = (value: unknown): string =>
  JSON.stringify(value, undefined, 1)
    .replace(/(?<=\[)\n *|\n *(?=\])/g, "")
    .replace(/\n */g, " ");

/** An agent as Markdown, with the host's own front matter. */
export const agentMarkdown = ({ name, description, prompt }: Subagent, settings: object): string => {
  const fields = Object.entries({ name, description, ...settings });
  return `---\n${fields.map(([key, value]) => `${key}: ${yamlValue(value)}\n`).join("")}---\n\n${prompt}\n`;
};

const markdownFile = (site: InstallSite, path: string, part: Part, markdown: string) =>
  markedFile(path, part, exemptMarkdown(`${markdown}\n<!-- ${OWNER_NOTE} -->\n`, site.style));

export const agentFiles = (site: InstallSite, folder: string, settings: object): Array<ManagedFile> =>
  AGENTS.map((agent) => markdownFile(site, `${folder}/${agent.name}.md`, "agents", agentMarkdown(agent, settings)));

export const ruleBlock = (site: InstallSite, path: string, text = ALWAYS_ON_RULE): ManagedFile =>
  markdownBlock(path, exemptMarkdown(text, site.style));

const oneSkill = Effect.fnUntraced(function* (site: InstallSite, folder: string, texts: SkillTexts) {
  const fileOf = (name: string) => markdownFile(site, `${folder}/${name}`, "skills", texts[name] ?? "");
  const present = (yield* namesIn(`${folder}/references`)).map((name) => `references/${name}`);
  const others = present.filter((name) => name.endsWith(".md") && !(name in texts));
  const fromOlderVersions = others.map((name) => retired({ ...fileOf(name), isTheirs: () => false }));

  // A skill of this name that came from elsewhere gets none of our references either.
  const main = yield* (yield* Files).readText(`${folder}/SKILL.md`);
  const references = Object.keys(texts)
    .filter((name) => name !== "SKILL.md")
    .map(fileOf);
  const isTheirs = main !== undefined && !isMarked(main);
  return [fileOf("SKILL.md"), ...(isTheirs ? references.map(retired) : references), ...fromOlderVersions];
});

export const skillFiles = (site: InstallSite, folder: string) =>
  Effect.forEach(Object.entries(SKILLS), ([name, texts]) => oneSkill(site, `${folder}/${name}`, texts)).pipe(
    Effect.map((skills) => skills.flat()),
  );

/** What most hosts read: the skills in a folder that they share, their own `agents`, and the AGENTS.md in `folder`. */
export const sharedGuidance = Effect.fnUntraced(function* (
  site: InstallSite,
  agents: Array<ManagedFile>,
  folder: string,
) {
  const skills = yield* skillFiles(site, `${site.global ? site.home : site.root}/.agents/skills`);
  return [...skills, ...agents, ruleBlock(site, `${folder}/AGENTS.md`)];
});
